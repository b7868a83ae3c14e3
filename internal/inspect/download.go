package inspect

import (
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// RowsOnHost is driver.RowsOnHost by [OnHost].
func RowsOnHost[T elem.Float](c *driver.Call, team sparse.Team, a driver.Rows[T]) sparse.CSR[T] {
	if c.Err() != nil || c.Device().Info().Host {
		return driver.RowsOnHost(c, a)
	}
	return sparse.CSR[T]{Rows: a.Rows, Cols: a.Cols, Start: OnHost(c, team, a.Start), Column: OnHost(c, team, a.Column), Values: OnHost(c, team, a.Values)}
}

// OnHost is driver.OnHost, but the team touches a copy's pages first. Left to the one thread
// that downloads, their faults would take longer than the transfer.
func OnHost[E elem.Element](c *driver.Call, team sparse.Team, src driver.Span[E]) []E {
	if c.Err() != nil || c.Device().Info().Host {
		return driver.OnHost(c, src)
	}
	dst, err := hostmem.Make[E](src.Len)
	c.Note(err)
	hostmem.PreferHugePages(elem.Bytes(dst))
	touch(team, elem.Bytes(dst))
	driver.Download(c, dst, src)
	return dst
}

func touch(team sparse.Team, memory []byte) {
	const page, chunk = 4096, 2 << 20
	team.Each((len(memory)+chunk-1)/chunk, len(memory), func(_, k int) {
		for at := k * chunk; at < min((k+1)*chunk, len(memory)); at += page {
			memory[at] = 0
		}
	})
}
