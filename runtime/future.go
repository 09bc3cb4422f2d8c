package runtime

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

func (f *future) wait(ctx context.Context) error {
	select {
	case <-f.done:
		return f.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// made reports whether the object is there, without waiting.
func (f *future) made() bool {
	select {
	case <-f.done:
		return f.err == nil
	default:
		return false
	}
}

// start makes an object on a worker, once those that it needs are made.
func (d *Device) start(f *future, needs []*future, create func() (driver.Handle, error)) {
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
		d.workers <- struct{}{}
		defer func() { <-d.workers }()
		f.handle, f.err = create()
		if f.err != nil {
			f.err = cmp.Or(d.usable(), f.err) // a driver takes Close for a cancelled context
		}
	}()
}

// discard releases a future's object, now or once it is made. It is called from whenIdle.
func (d *Device) discard(f *future, kind driver.Kind) {
	select {
	case <-f.done:
		if f.err == nil {
			d.release(kind, f.handle)
		}
	default:
		go func() {
			<-f.done
			d.whenIdle(func() { d.discard(f, kind) })
		}()
	}
}

// shader returns the shader that stands for a module now. It is called with mu held.
func (d *Device) shader(m *desc.Module) *future {
	if d.shaders[m] == nil {
		d.shaders[m] = d.startShader(m)
	}
	return d.shaders[m]
}

func (d *Device) startShader(m *desc.Module) *future {
	shader := new(future)
	d.start(shader, nil, func() (driver.Handle, error) {
		handle, err := d.driver.CreateShader(d.alive, m.Path, m.Source)
		if refusal, ok := errors.AsType[*driver.ShaderError](err); ok {
			return 0, fmt.Errorf("%v: the driver refused the shader: %s", m.Position(refusal.Line), refusal.Message)
		}
		return handle, err
	})
	return shader
}
