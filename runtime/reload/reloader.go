package reload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	same "reflect"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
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
	running   *desc.Module // what the device has
	failure   string       // why the file is not running, as last reported
}

func newReloader(dev *gpu.Device, dir string, report func(string, error)) *reloader {
	return &reloader{dev, dir, report, map[*desc.Module]*shader{}}
}

// update reloads the modules that are new to the reloader, and after a save all of them, as any may import the file.
func (r *reloader) update(ctx context.Context, saved bool) {
	var due []*shader
	for _, m := range sealed.Of(r.dev).Pipelines.Modules() {
		if r.shaders[m] == nil {
			r.shaders[m] = &shader{generated: m, running: m}
		} else if !saved {
			continue
		}
		due = append(due, r.shaders[m])
	}
	if due == nil {
		return
	}
	told := map[string]bool{} // a fault in an imported file is told once
	for i, e := range r.load(due) {
		s := due[i]
		replaced, err := r.reload(ctx, s, e)
		if ctx.Err() != nil || r.dev.Err() != nil {
			return
		}
		failure := ""
		if err != nil {
			failure = err.Error()
		}
		if (replaced || failure != s.failure) && !told[failure] {
			r.report(s.generated.Path, err)
		}
		s.failure, told[failure] = failure, err != nil
		sealed.Of(r.dev).ReloadFailures.Store(s.generated.Path, failure)
	}
}

// reload replaces a shader if its file, with all that it imports, differs from what is running.
func (r *reloader) reload(ctx context.Context, s *shader, e edit) (replaced bool, _ error) {
	edited := e.module
	if e.err != nil || edited.Source == s.running.Source && same.DeepEqual(edited.Prints, s.running.Prints) {
		return false, e.err
	}
	entries, err := checkEdit(s.generated, edited)
	if err != nil {
		return false, err
	}
	if err := sealed.Of(r.dev).Pipelines.Replace(ctx, s.generated, edited, entries...); errors.Is(err, pipeline.ErrNotInLayout) {
		return false, fmt.Errorf("%w: %w", err, ErrRestart)
	} else if err != nil {
		return false, err
	}
	s.running = edited
	return true, nil
}

// edit is what wgslgen would now generate for a module, or why it would not.
type edit struct {
	module *desc.Module
	err    error
}

// load reads shaders before any is replaced, and each file once, so that they
// agree on the files that they share even if a save comes meanwhile.
func (r *reloader) load(shaders []*shader) []edit {
	p, err := project.Open(r.dir, project.Flags{})
	if err == nil {
		defer p.Close()
		err = p.Faults.Err()
	}
	if err != nil {
		return slices.Repeat([]edit{{err: err}}, len(shaders))
	}
	edits := make([]edit, len(shaders))
	loaders := map[string]*reflect.Loader{} // by their values
	for i, s := range shaders {
		m := s.generated
		values, err := valuesOf(m, p)
		if err := cmp.Or(err, checkCompiled(m, p)); err != nil {
			edits[i].err = err
			continue
		}
		key := fmt.Sprint(m.Features, m.Linking.Constants, m.Linking.Pipeline)
		if loaders[key] == nil {
			loaders[key] = reflect.LoaderOf(p.With(values))
		}
		edits[i].module, edits[i].err = r.loadFile(p.FS(), loaders[key], m.Path)
	}
	return edits
}

func (r *reloader) loadFile(files fs.FS, loader *reflect.Loader, path string) (*desc.Module, error) {
	if _, err := fs.Stat(files, path); err != nil {
		return nil, fmt.Errorf("cannot reload %s from %s: %w", path, r.dir, err)
	}
	module, err := loader.Load(path)
	if err != nil {
		return nil, err
	}
	lowered, err := module.Lower(path)
	if err != nil {
		return nil, err
	}
	return &lowered.Module, nil
}

// valuesOf returns the features and the constants that a module has over those of its project.
func valuesOf(m *desc.Module, p *project.Project) (project.Values, error) {
	given := project.Flags{Features: map[string]bool{}, Constants: map[string]string{}}
	for _, feature := range m.Features {
		given.Features[feature.Name] = feature.On
	}
	for _, constant := range m.Linking.Constants {
		given.Constants[constant.Name] = constant.Value
	}
	if m.Linking.Pipeline == "" {
		return given.Values(), nil
	}
	listed := p.Pipeline(m.Linking.Pipeline)
	if listed == nil {
		return project.Values{}, fmt.Errorf("%s: %s no longer has the pipeline `%s`: %w", m.Path, project.FileName, m.Linking.Pipeline, ErrRestart)
	}
	return given.Values().With(listed.Values), nil
}

// checkCompiled refuses a change to a setting of the project file that is in a module's Go.
func checkCompiled(m *desc.Module, p *project.Project) error {
	var choices []string
	if m.Choices != nil {
		choices = m.Choices.Features
	}
	before, now := m.Linking.Compiled, p.Compiled(m.Linking.Pipeline, choices)
	for _, setting := range slices.Concat(now, before) {
		if !slices.Contains(before, setting) || !slices.Contains(now, setting) {
			key, _, _ := strings.Cut(setting, "=")
			return fmt.Errorf("%s: `%s` has changed, and is compiled into Go: %w", p.File, key, ErrRestart)
		}
	}
	return nil
}
