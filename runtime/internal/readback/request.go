package readback

import (
	"context"
	"errors"
	"sync"
)

// Request is an answer of the type T that the GPU has been asked for. It gives that once. Any goroutine may use it.
type Request[T any] struct {
	mu      sync.Mutex
	ended   bool
	claimed bool // by Wait, which has the download
	err     error
	pending *Download // nil while the request waits for a frame, and once it is claimed
	decode  Decoder[T]
}

// Decoder turns the bytes of a download into an answer.
type Decoder[T any] func([]byte) (T, error)

// Started returns a request for a download, or for the error in starting one.
func Started[T any](pending *Download, err error, decode Decoder[T]) *Request[T] {
	r := &Request[T]{}
	r.Start(pending, err, decode)
	return r
}

// Start is Started for a request that has waited for a frame.
func (r *Request[T]) Start(pending *Download, err error, decode Decoder[T]) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.err, r.decode = err, decode
	if err == nil {
		r.pending = pending
	}
	if r.ended {
		r.end()
	}
}

// Fail gives an error to a request that has waited for a frame.
func (r *Request[T]) Fail(err error) { r.Start(nil, err, nil) }

func (r *Request[T]) end() {
	if r.pending != nil {
		r.pending.cancel()
	}
	r.ended, r.pending, r.decode = true, nil, nil
}

// Pending reports whether the request has yet to give its answer or its error. It may be nil, here and below.
func (r *Request[T]) Pending() bool {
	if r == nil {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return !r.ended
}

// Close gives the request up.
func (r *Request[T]) Close() {
	if r != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.end()
	}
}

// Poll returns the answer if it has come.
func (r *Request[T]) Poll() (answer T, ok bool, err error) {
	if r == nil {
		return answer, false, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return answer, false, nil
	}
	var data []byte
	err = r.err
	if r.pending != nil {
		data, ok, err = r.pending.poll()
	}
	if ok {
		answer, err = r.decode(data)
	}
	if ok || err != nil {
		r.end()
	}
	return answer, ok && err == nil, err
}

// Wait waits for the answer. It holds no lock meanwhile, so that no other method waits with it.
func (r *Request[T]) Wait(ctx context.Context) (answer T, err error) {
	pending, decode, err := r.claim()
	if err != nil {
		return answer, err
	}
	defer r.Close()
	data, err := pending.Bytes(ctx)
	if err != nil {
		return answer, err
	}
	return decode(data)
}

// claim takes the download out of the request, for Wait alone.
func (r *Request[T]) claim() (pending *Download, decode Decoder[T], err error) {
	if r == nil {
		return nil, nil, errors.New("the request is not pending, as it is not set: take one from a call such as ReadLater")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.ended:
		return nil, nil, errors.New("the request is not pending any more: it gives one answer, and none after Close, so make a new one")
	case r.err != nil:
		r.end()
		return nil, nil, r.err
	case r.claimed:
		return nil, nil, errors.New("the request gives its answer once, and another goroutine is waiting for that")
	case r.pending == nil:
		return nil, nil, errors.New("the request is for the next frame: render that before you wait")
	}
	pending, r.pending, r.claimed = r.pending, nil, true
	return pending, r.decode, nil
}
