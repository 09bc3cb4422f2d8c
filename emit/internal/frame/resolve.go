package frame

import (
	"go/token"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/plan"
)

// A resolver makes the Frame of one file.
type resolver struct {
	reader
	*shaders
	file  *File
	frame *Frame

	declared  map[string]*Resource
	implied   map[string][]*Resource // inputs that are named after what they feed
	variables map[string]*Variable   // those in scope
	indices   []*Variable
	sized     bool // the step that is being read depends on the screen's size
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
		r := &resolver{
			shaders: index, file: file,
			frame:    &Frame{Path: file.Path, Doc: file.heading(), start: file.root.at, locate: index.locate},
			declared: map[string]*Resource{}, implied: map[string][]*Resource{}, variables: map[string]*Variable{},
		}
		if r.resolve(); !r.faults.HasErrors() {
			r.check()
		}
		frames, faults = append(frames, r.frame), append(faults, r.reported()...)
	}
	for _, f := range frames {
		f.askForNames(pkg.Names)
	}
	return frames, append(faults, pkg.SettleNames()...)
}

func (r *resolver) resolve() {
	root := r.file.root
	r.table(root, "a frame file", "srgb", "parameters", "targets", "buffers", "samplers", "pass")
	r.frame.SRGB = r.boolean(root.get("srgb"))
	r.declareScreen()
	for _, section := range []struct {
		key     string
		declare func(*node)
	}{{"parameters", r.parameter}, {"targets", r.target}, {"buffers", r.buffer}, {"samplers", r.sampler}} {
		for _, entry := range r.entries(root.get(section.key)) {
			section.declare(entry)
		}
	}
	if root.get("pass") == nil {
		r.faults.Errorf(root.at, "the frame has no pass").Helpf("add a [[pass]]")
		return
	}
	if r.frame.Steps = r.steps(root.get("pass")); !r.faults.HasErrors() {
		r.checkLeaders()
	}
}

// check runs the planner, and warns of what has no effect.
func (r *resolver) check() {
	planned, origins, faults := r.frame.plan(plan.Nominal)
	if r.faults = append(r.faults, faults...); planned == nil {
		return
	}
	runs := map[*Pass]bool{}
	for _, step := range planned.Steps {
		if step.Pass != plan.Derived {
			runs[origins[step.Pass]] = true
		}
	}
	for _, d := range planned.Dropped {
		if p := origins[d.Pass]; !runs[p] {
			runs[p] = true // once is enough
			r.faults.Warnf(p.at, "the pass `%s` never runs: %s", p.Name, d.Why)
		}
	}
	for _, resource := range r.frame.Resources {
		if !resource.used {
			r.faults.Warnf(resource.at, "no pass uses `%s`", resource.Name)
		}
	}
	for _, entry := range r.entries(r.file.root.get("parameters")) {
		if !r.variables[entry.key].Used {
			r.faults.Warnf(entry.keyAt, "nothing uses the parameter `%s`", entry.key)
		}
	}
}

func (r *resolver) parameter(n *node) {
	v := &Variable{Name: n.key, Doc: comment(n.keyAt), Default: &Expr{Number: r.number(n), Float: n.kind == unstable.Float}}
	r.folded(n.at, v.Default)
	r.introduce(n.keyAt, v)
	r.frame.Parameters = append(r.frame.Parameters, v)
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

func (r *resolver) steps(list *node) (steps []*Step) {
	if list.kind != unstable.Array || len(list.items) == 0 {
		r.wrong(list, "a list of tables: write [[pass]], with two pairs of brackets")
		return nil
	}
	for _, n := range list.items {
		if r.is(n, unstable.Table, "a list of tables") {
			outer := r.sized
			r.sized = false
			step := r.step(n)
			step.Sized, r.sized = r.sized, r.sized || outer
			steps = append(steps, step)
		}
	}
	return steps
}

func (r *resolver) step(n *node) *Step {
	count := n.get("repeat")
	if count == nil {
		r.refuse(n, "there is no `repeat`", "index", "reverse", "pass")
		return &Step{Pass: r.pass(n)}
	}
	s := &Step{Count: r.expr(count, "int"), Index: &Variable{Name: "i"}, Reverse: r.boolean(n.get("reverse"))}
	at := count.keyAt
	if index := n.get("index"); r.is(index, unstable.String, "a string") {
		s.Index.Name, at = index.text, index.at
	}
	hidden := r.variables[s.Index.Name]
	r.introduce(at, s.Index)
	r.indices = append(r.indices, s.Index)
	if n.get("pass") == nil {
		s.Steps = []*Step{{Pass: r.pass(n)}}
	} else {
		r.table(n, "a run of passes", append([]string{"pass"}, repeatKeys...)...)
		s.Steps = r.steps(n.get("pass"))
	}
	r.indices = r.indices[:len(r.indices)-1]
	if delete(r.variables, s.Index.Name); hidden != nil {
		r.variables[s.Index.Name] = hidden
	}
	return s
}
