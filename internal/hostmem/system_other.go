//go:build !linux

package hostmem

// readSystem knows no limits here: only the budget given to SetLimit applies.
func readSystem() system { return system{addressable, addressable, addressable, addressable} }

// PreferHugePages does nothing on this system.
func PreferHugePages([]byte) {}
