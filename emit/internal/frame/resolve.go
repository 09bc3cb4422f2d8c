package frame

import (
	"go/token"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/expand"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A resolver makes the Frame of one file.
type resolver struct {
	reader
	*shaders
	file  *File
	frame *Frame

	declared  map[string]*Resource
	implied   map[string][]*Resource // inputs that are named after what they feed
	keys      map[string]bool        // those that the implied inputs have
	variables map[string]*Variable   // those in scope
	indices   []*Variable
	alone     bool     // see Alone
	measured  []string // the textures whose sizes have been used so far, in order
}

// Resolve returns the frames of some files, checked by the planner, with their warnings and faults.
// The package is that of the folder, built with the files' Pairs.
func Resolve(files []*File, folder *model.Folder, pkg *model.Package) ([]*Frame, diag.List) {
	if len(files) == 0 {
		return nil, nil
	}
	var frames []*Frame
	var faults diag.List
	index := indexShaders(folder, pkg)
	for _, file := range files {
		r := index.resolve(file, false)
		frames, faults = append(frames, r.frame), append(faults, r.reported()...)
	}
	for _, f := range frames {
		f.askForNames(pkg.Names)
	}
	return frames, append(faults, pkg.SettleNames()...)
}

// Alone resolves a frame that no program will go with, so what its functions would supply becomes inputs. It has no names in Go.
func Alone(file *File, folder *model.Folder, pkg *model.Package) (*Frame, diag.List) {
	r := indexShaders(folder, pkg).resolve(file, true)
	return r.frame, r.frame.inWrittenFiles(r.reported())
}

func (s *shaders) resolve(file *File, alone bool) *resolver {
	r := &resolver{
		shaders: s, file: file, alone: alone,
		frame: &Frame{
			Path: file.Path, Doc: file.heading(), Desc: &desc.Frame{},
			start: file.root.At, places: map[any]diag.Location{}, locate: s.locate, shown: file.shown,
		},
		declared: map[string]*Resource{}, implied: map[string][]*Resource{}, keys: map[string]bool{}, variables: map[string]*Variable{},
	}
	r.resolve()
	if !r.faults.HasErrors() {
		r.check()
	}
	return r
}

var fileKeys = []string{"srgb", "parameters", "targets", "buffers", "samplers", "pass"}

func (r *resolver) resolve() {
	root := r.file.root
	r.table(root, "a frame file", fileKeys...)
	r.frame.Desc.SRGB = r.boolean(root.Get("srgb"))
	r.declareScreen()
	for _, section := range []struct {
		key     string
		declare func(*node)
	}{{"parameters", r.parameter}, {"targets", r.target}, {"buffers", r.buffer}, {"samplers", r.sampler}} {
		for _, entry := range r.entries(root.Get(section.key)) {
			section.declare(entry)
		}
	}
	if root.Get("pass") == nil {
		r.faults.Errorf(root.At, "the frame has no pass").Helpf("add a [[pass]]")
		return
	}
	r.frame.Desc.Steps = r.steps(root.Get("pass"))
	if !r.faults.HasErrors() {
		r.checkLeaders()
		r.describeResources()
	}
}

// check runs the planner, and warns of what has no effect.
func (r *resolver) check() {
	planned, origins, faults := r.frame.plan(plan.Nominal)
	r.faults = append(r.faults, faults...)
	if planned == nil {
		return
	}
	runs := map[*desc.FramePass]bool{}
	for _, step := range planned.Steps {
		if step.Pass != plan.Derived {
			runs[origins[step.Pass]] = true
		}
	}
	for _, d := range planned.Dropped {
		if p := origins[d.Pass]; !runs[p] {
			runs[p] = true // once is enough
			r.faults.Warnf(r.frame.places[p], "the pass `%s` never runs: %s", p.Name, d.Why)
		}
	}
	for _, resource := range r.frame.Resources {
		if !resource.used {
			r.faults.Warnf(resource.at, "no pass uses `%s`", resource.Name)
		}
	}
	for _, entry := range r.entries(r.file.root.Get("parameters")) {
		if !r.variables[entry.Key].Used {
			r.faults.Warnf(entry.KeyAt, "nothing uses the parameter `%s`", entry.Key)
		}
	}
}

func (r *resolver) parameter(n *node) {
	v := &Variable{Name: n.Key, Doc: comment(n.KeyAt), Default: &desc.Expr{Value: r.number(n), Float: n.Kind == unstable.Float}}
	r.folded(n.At, v.Default)
	r.introduce(n.KeyAt, v)
	r.frame.Parameters = append(r.frame.Parameters, v)
	r.frame.Desc.Parameters = append(r.frame.Desc.Parameters, desc.Parameter{Name: v.Name, Default: v.Default.Value, Whole: !v.Default.Float})
}

func (r *resolver) introduce(at diag.Location, v *Variable) {
	switch {
	case !token.IsIdentifier(v.Name):
		r.faults.Errorf(at, "arithmetic could not name `%s`", v.Name).Helpf("use letters, digits and underscores, and no keyword of Go")
	case r.variables[v.Name] != nil:
		r.faults.Errorf(at, "`%s` is a parameter, or the index of an outer repeat", v.Name).Helpf("name this repeat's with `index`")
	}
	r.variables[v.Name] = v
}

var repeatKeys = []string{"repeat", "index", "reverse"}

func (r *resolver) steps(list *node) (steps []desc.FrameStep) {
	if list.Kind != unstable.Array || len(list.Items) == 0 {
		r.wrong(list, "a list of tables: write [[pass]], with two pairs of brackets")
		return nil
	}
	for _, n := range list.Items {
		if r.is(n, unstable.Table, "a list of tables") {
			measured, first := len(r.measured), len(r.frame.Passes)
			step := r.step(n)
			step.Measures = slices.Compact(slices.Sorted(slices.Values(r.measured[measured:])))
			steps = append(steps, step)
			for _, p := range r.frame.Passes[first:] {
				p.Switched = step.Measures != nil || step.Pass == nil
			}
		}
	}
	return steps
}

func (r *resolver) step(n *node) desc.FrameStep {
	count := n.Get("repeat")
	if count == nil {
		r.refuse(n, "there is no `repeat`", "index", "reverse", "pass")
		return desc.FrameStep{Pass: r.pass(n)}
	}
	s := desc.FrameStep{Count: r.expr(count, expand.Rounds), Index: "i", Reverse: r.boolean(n.Get("reverse"))}
	at := count.KeyAt
	if index := n.Get("index"); r.is(index, unstable.String, "a string") {
		s.Index, at = index.Text, index.At
	}
	index, hidden := &Variable{Name: s.Index}, r.variables[s.Index]
	r.introduce(at, index)
	r.indices = append(r.indices, index)
	if n.Get("pass") == nil {
		s.Steps = []desc.FrameStep{{Pass: r.pass(n)}}
	} else {
		r.table(n, "a run of passes", append([]string{"pass"}, repeatKeys...)...)
		s.Steps = r.steps(n.Get("pass"))
	}
	r.indices = r.indices[:len(r.indices)-1]
	delete(r.variables, s.Index)
	if hidden != nil {
		r.variables[s.Index] = hidden
	}
	return s
}
