package runtime

import (
	"context"
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/internal/readback"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

func (u untyped) download(ctx context.Context) (*readback.Download, error) {
	if u.dev == nil {
		return nil, store.ErrUnset
	}
	return u.dev.Reader.Span(ctx, u.span)
}

// Read waits for the submitted work and returns the buffer's value.
func (b Buffer[T]) Read(ctx context.Context) (T, error) { return b.request(ctx).Wait(ctx) }

// ReadLater asks for the buffer's value after the submitted work, and does not wait.
func (b Buffer[T]) ReadLater() Request[T] { return b.request(context.Background()) }

func (b Buffer[T]) request(ctx context.Context) Request[T] {
	pending, err := b.download(ctx)
	return Request[T]{readback.Started(pending, err, func(data []byte) (value T, _ error) {
		copy(store.BytesOf(&value), data)
		return value, nil
	})}
}

// Read waits for the submitted work and returns the array's elements.
func (a Array[E]) Read(ctx context.Context) ([]E, error) { return a.request(ctx, nil).Wait(ctx) }

// ReadInto is Read into a slice that has the array's length. The elements go straight there, with no other copy.
func (a Array[E]) ReadInto(ctx context.Context, into []E) error {
	if into == nil {
		into = []E{}
	}
	_, err := a.request(ctx, into).Wait(ctx)
	return err
}

// ReadLater asks for the array's elements after the submitted work, and does not wait. Unless into is nil, it
// must have the array's length, and is the answer. Only the Poll or Wait that returns it changes it.
func (a Array[E]) ReadLater(into []E) Request[[]E] { return a.request(context.Background(), into) }

func (a Array[E]) request(ctx context.Context, into []E) Request[[]E] {
	pending, err := a.download(ctx)
	if err == nil && into != nil && !pending.Into(store.SliceBytes(into)) {
		err = fmt.Errorf("cannot read the %d elements of %s into a slice of %d: for a part of the array, use Slice", a.Len(), a.span.Quoted(), len(into))
	}
	return Request[[]E]{readback.Started(pending, err, elementsOf[E])}
}

//nolint:unparam // other decoders can fail
func elementsOf[E any](data []byte) ([]E, error) { return store.ElementsOf[E](data), nil }
