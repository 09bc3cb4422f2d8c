package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// future is a shader or a pipeline that is being made in the background.
type future struct {
	done   chan struct{}
	handle driver.Handle
	err    error
}

// Wait returns once the object is made, or could not be.
func (f *future) Wait(ctx context.Context) error {
	select {
	case <-f.done:
		return f.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Done reports whether Wait would return at once.
func (f *future) Done() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}

// made reports whether the object is there, without waiting.
func (f *future) made() bool { return f.Done() && f.err == nil }

// start makes an object on a worker, once those that it needs are made.
func (c *Cache) start(f *future, needs []*future, create func() (driver.Handle, error)) {
	f.done = make(chan struct{})
	go func() {
		defer close(f.done)
		for _, needed := range needs {
			<-needed.done
			if needed.err != nil {
				f.err = needed.err
				return
			}
		}
		c.workers <- struct{}{}
		defer func() { <-c.workers }()
		f.handle, f.err = create()
		if f.err != nil {
			f.err = cmp.Or(c.dev.Err(), f.err) // a driver takes Close for a cancelled context
		}
	}()
}

// discard retires a future's object, now or once it is made.
func (c *Cache) discard(f *future, kind driver.Kind) {
	select {
	case <-f.done:
		if handle := f.handle; f.err == nil {
			c.dev.Retire(func() { c.dev.Release(kind, handle) })
		}
	default:
		go func() {
			<-f.done
			c.discard(f, kind)
		}()
	}
}

// shader returns the shader that stands for a generated module now, in those of some forms that change it. It is called with mu held.
func (c *Cache) shader(generated *desc.Module, forms desc.Forms) *future {
	m := c.current(generated)
	key := shaderKey{generated, forms & m.Forms.Offered()}
	if c.shaders[key] == nil {
		c.shaders[key] = c.startShader(m, forms)
	}
	return c.shaders[key]
}

func (c *Cache) startShader(m *desc.Module, forms desc.Forms) *future {
	shader := new(future)
	c.start(shader, nil, func() (driver.Handle, error) {
		source, err := m.SourceFor(&c.dev.Info.Capabilities, forms)
		if err != nil {
			return 0, err
		}
		handle, err := c.dev.Driver.CreateShader(c.dev.Alive, m.Path, source)
		if refusal, ok := errors.AsType[*driver.ShaderError](err); ok {
			return 0, fmt.Errorf("%v: the driver refused the shader: %s", m.Position(refusal.Line), refusal.Message)
		}
		return handle, err
	})
	return shader
}
