//go:build !wasm

package store

import (
	"bytes"
	"sync/atomic"
)

// Flag is a bool that any goroutine may use. Each draw reads some.
type Flag = atomic.Bool

// Equal is bytes.Equal, for the long values and lists of commands that frames compare.
func Equal(a, b []byte) bool { return bytes.Equal(a, b) }
