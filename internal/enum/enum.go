// Package enum gives the public enumerations their String methods.
package enum

import "strconv"

// Name returns the name of a value that counts from 0, or for any other a text such as "Mode(7)".
func Name(typ string, value int, names ...string) string {
	if value >= 0 && value < len(names) {
		return names[value]
	}
	return typ + "(" + strconv.Itoa(value) + ")"
}
