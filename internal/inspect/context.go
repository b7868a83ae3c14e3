package inspect

import (
	"context"

	"github.com/basalt-go/basalt/internal/fault"
)

// Context returns why no work may start under a user's context: it is nil, or has ended.
func Context(ctx context.Context) error {
	if ctx == nil {
		return fault.New(fault.ErrInvalid, "the context is nil")
	}
	return context.Cause(ctx)
}
