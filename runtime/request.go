package runtime

import (
	"context"

	"github.com/wgslgen/wgslgen/runtime/internal/readback"
)

// Request is a read that does not stall: ask in one frame, and poll in the later ones.
// Methods whose names end in Later make one. It gives its answer or its error once, and
// is then like its zero value, which polls as false. Copies of it are the same request.
type Request[T any] struct{ r *readback.Request[T] }

// Poll returns the answer and true if that has just come. It never waits for the GPU.
func (r Request[T]) Poll() (answer T, ok bool, err error) { return r.r.Poll() }

// Pending reports whether Poll has yet to return the answer or an error.
func (r Request[T]) Pending() bool { return r.r.Pending() }

// Wait waits for the answer. If the request is about the next frame, render that first.
func (r Request[T]) Wait(ctx context.Context) (T, error) { return r.r.Wait(ctx) }

// Close gives the request up. One that is simply dropped is freed after the garbage collector finds it.
func (r Request[T]) Close() { r.r.Close() }

func failed[T any](err error) Request[T] { return Request[T]{readback.Started[T](nil, err, nil)} }
