package reload

import (
	"context"
	"fmt"
	"os"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/reflect"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// reloader brings a device's modules up to date with a folder.
type reloader struct {
	dev     *gpu.Device
	dir     string
	report  func(file string, err error)
	shaders map[*desc.Module]*shader
}

// shader is the state of a generated module.
type shader struct {
	generated *desc.Module
	running   string // the source that the device has
	failure   string // why the file is not running, as last reported
}

func newReloader(dev *gpu.Device, dir string, report func(string, error)) *reloader {
	return &reloader{dev, dir, report, map[*desc.Module]*shader{}}
}

// update reloads the modules that are new to the reloader, and after a save all of them, as any may import the file.
func (r *reloader) update(ctx context.Context, saved bool) {
	told := map[string]bool{} // a fault in an imported file is told once
	for _, m := range r.dev.Modules() {
		if r.shaders[m] == nil {
			r.shaders[m] = &shader{generated: m, running: m.Source}
		} else if !saved {
			continue
		}
		s := r.shaders[m]
		replaced, err := r.reload(ctx, s)
		if ctx.Err() != nil || r.dev.Err() != nil {
			return
		}
		failure := ""
		if err != nil {
			failure = err.Error()
		}
		if (replaced || failure != s.failure) && !told[failure] {
			r.report(m.Path, err)
		}
		s.failure, told[failure] = failure, err != nil
	}
}

// reload replaces a shader if its file, with all that it imports, differs from what is running.
func (r *reloader) reload(ctx context.Context, s *shader) (replaced bool, _ error) {
	edited, err := r.load(s.generated)
	if err != nil || edited.Source == s.running {
		return false, err
	}
	if err := checkEdit(s.generated, edited); err != nil {
		return false, err
	}
	if err := r.dev.Replace(ctx, s.generated, edited); err != nil {
		return false, err
	}
	s.running = edited.Source
	return true, nil
}

// load returns what wgslgen would now generate for a module.
func (r *reloader) load(generated *desc.Module) (*desc.Module, error) {
	root, err := os.OpenRoot(r.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if _, err := root.Stat(generated.Path); err != nil {
		return nil, fmt.Errorf("cannot reload %s from %s: %w", generated.Path, r.dir, err)
	}
	features := map[string]bool{}
	for _, feature := range generated.Features {
		features[feature.Name] = feature.On
	}
	module, err := reflect.NewLoader(root.FS(), r.dir, features).Load(generated.Path)
	if err != nil {
		return nil, err
	}
	return emit.Describe(r.dir, generated.Path, module), nil
}
