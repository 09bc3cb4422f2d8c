package frame

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// shaders finds what frames name in the folder's shaders.
type shaders struct {
	pipelines map[string][]*model.Pipeline // by each of their names, in snake case
	files     func() map[string]*diag.File // by path
	choices   []*model.Feature
}

func indexShaders(folder *model.Folder, pkg *model.Package) *shaders {
	s := &shaders{pipelines: map[string][]*model.Pipeline{}, choices: pkg.Features}
	for _, p := range pkg.Pipelines {
		if IsFile(p.File) {
			continue
		}
		for _, name := range slices.Compact([]string{naming.Snake(p.Written), naming.Snake(p.Desc.Name)}) {
			s.pipelines[name] = append(s.pipelines[name], p)
		}
	}
	s.files = sync.OnceValue(func() map[string]*diag.File {
		files := map[string]*diag.File{}
		add := func(at diag.Location) { files[folder.Path(at.Filename())] = at.File }
		all := slices.Clip(folder.Shaders)
		for _, special := range folder.Specializations {
			all = append(all, special.Shaders...)
		}
		for _, shader := range all {
			for _, e := range shader.Module.EntryPoints {
				add(e.Pos)
				for _, v := range slices.Concat(e.Inputs, e.Outputs) {
					add(v.Pos)
				}
				for _, b := range e.Bindings {
					add(b.Pos)
				}
				for _, o := range e.Overrides {
					add(o.Pos)
				}
			}
		}
		return files
	})
	return s
}

// locate returns a line of WGSL without its indent, or nowhere.
func (s *shaders) locate(at desc.Position) diag.Location {
	file := s.files()[at.File]
	if file == nil {
		return diag.Location{}
	}
	line := file.At(file.LineSpan(at.Line))
	line.Start = line.End - int32(len(strings.TrimLeft(line.Text(), " \t")))
	return line
}

// namedPipeline resolves "name" or "file:name". Of several, it takes the one that is nearest to the frame file.
func (r *resolver) namedPipeline(n *node) *model.Pipeline {
	colon := strings.LastIndex(n.Text, ":")
	prefix, name, folder := n.Text[:colon+1], n.Text[colon+1:], path.Dir(r.file.Path)
	found := r.pipelines[naming.Snake(name)]
	if file := strings.TrimSuffix(prefix, ":"); colon >= 0 {
		found = those(found, func(p *model.Pipeline) bool { return p.File == path.Join(folder, file) || p.File == path.Clean(file) })
	}
	for _, better := range []func(*model.Pipeline) bool{
		func(p *model.Pipeline) bool { return strings.HasPrefix(p.File, folder+"/") },
		func(p *model.Pipeline) bool { return path.Dir(p.File) == folder },
		func(p *model.Pipeline) bool { return naming.Snake(p.Desc.Name) == naming.Snake(name) },
	} {
		found = preferring(found, better)
	}
	rivals := found
	found = preferring(found, func(p *model.Pipeline) bool { return p.Fragment != nil || p.Compute != nil })
	found = preferring(found, func(p *model.Pipeline) bool { return naming.Snake(naming.Stem(p.File)) == naming.Snake(name) })
	if other := those(rivals, func(p *model.Pipeline) bool { return p.File != found[0].File }); len(found) == 1 && len(other) > 0 {
		r.faults.Errorf(n.At, "`%s` is taken for the pipeline in %s, but %s has one too", n.Text, found[0].File, other[0].File).
			Helpf("put its file first, as in `%s:%s`", found[0].File, name).Severity = diag.Warning
	}
	switch len(found) {
	case 0:
		var known []string
		if !r.flooded() {
			known = slices.Collect(maps.Keys(r.pipelines))
		}
		for i := 0; colon >= 0 && i < len(known); i++ {
			known[i] = r.pipelines[known[i]][0].File + ":" + known[i]
		}
		r.unknown(n.At, n.Text, known, "there is no pipeline `%s`", n.Text)
		return nil
	case 1:
		return found[0]
	}
	r.faults.Errorf(n.At, "`%s` could mean the pipeline in %s or that in %s", n.Text, found[0].File, found[1].File).
		Helpf("put its file first, as in `%s:%s`", found[0].File, name)
	return nil
}

// preferring returns the elements that pass a test, or all if none does.
func preferring[T any](all []T, test func(T) bool) []T {
	if some := those(all, test); len(some) > 0 {
		return some
	}
	return all
}

// those returns the elements that pass a test.
func those[T any](all []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(t T) bool { return !test(t) })
}
