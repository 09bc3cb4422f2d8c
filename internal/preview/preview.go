// Package preview runs a frame with no program: it supplies the inputs from a clock,
// a camera, a few meshes and the settings on a command line. It is `wgslgen run`.
package preview

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/expand"
	"github.com/wgslgen/wgslgen/internal/suggest"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A Preview is a frame with all that it needs, ready for a device.
type Preview struct {
	// Notes says what was assumed, and Unused which settings name nothing in the frame.
	Notes  []string
	Unused error

	frame    *desc.Frame
	buffers  []*block // each becomes a buffer
	values   []*block // of dynamic bindings and overrides
	pictures []*pictures
	draws    map[*desc.FramePipeline]*draw

	reversed    bool // a pipeline keeps the greater depth
	drawsScreen bool
}

// A supplier works out a Preview.
type supplier struct {
	*Preview
	*Settings
	pipelines []*desc.FramePipeline
	written   map[string]bool // the resources that passes write
	used      map[*Setting]bool
	known     []string // the names that settings could have had
	lacking   []string // a line for each input that cannot be supplied
	faults    []error
}

// New supplies a frame's inputs, and checks it for a screen size. It changes the frame, and needs no GPU.
func New(f *emit.Frame, settings *Settings, width, height int) (*Preview, error) {
	s := &supplier{
		Preview:  &Preview{frame: f.Frame, draws: map[*desc.FramePipeline]*draw{}},
		Settings: settings, written: map[string]bool{}, used: map[*Setting]bool{},
	}
	for _, p := range desc.Passes(f.Steps) {
		s.pass(p)
	}
	s.parameters()
	for _, input := range f.Inputs {
		s.input(input)
	}
	s.overrides()
	s.Unused, s.drawsScreen = s.unused(), s.written[desc.Screen]
	if s.lacking != nil {
		s.failf("nothing supplies these inputs:\n  %s", strings.Join(s.lacking, "\n  "))
	}
	if s.faults != nil {
		return nil, errors.Join(append([]error{s.Unused}, s.faults...)...)
	}
	if err := f.Check(width, height); err != nil {
		return nil, err
	}
	if !s.drawsScreen { // its targets still follow the screen's size, and Render takes a surface only if a pass draws to it
		f.Steps = append(f.Steps, desc.FrameStep{Pass: &desc.FramePass{
			Name: "empty screen", Kind: desc.RenderPass, Colors: []*desc.View{{Of: desc.Screen}}, Clears: []*desc.FrameClear{{}},
		}})
	}
	return s.Preview, nil
}

func (s *supplier) failf(format string, args ...any) {
	if fault := fmt.Errorf(format, args...); !slices.ContainsFunc(s.faults, func(other error) bool { return other.Error() == fault.Error() }) {
		s.faults = append(s.faults, fault)
	}
}

// lack notes an input that cannot be supplied, with what to do about it.
func (s *supplier) lack(input, advice string, args ...any) {
	if line := input + ": " + fmt.Sprintf(advice, args...); !slices.Contains(s.lacking, line) {
		s.lacking = append(s.lacking, line)
	}
}

// pass notes what a pass writes, and finds what its function would draw.
func (s *supplier) pass(p *desc.FramePass) {
	written := append([]*desc.View{p.Depth, p.To}, p.Colors...)
	for _, pipeline := range p.Pipelines {
		s.pipelines = append(s.pipelines, pipeline)
		for _, b := range pipeline.Bindings {
			if layout, i := pipeline.Find(b); layout.Bindings[i].Writes() {
				written = append(written, b.View)
			}
		}
		switch {
		case !p.Function:
		case p.Kind == desc.ComputePass:
			s.lack(fmt.Sprintf("the dispatches of the pass `%s`", p.Name), "give each of its pipelines a `dispatch`, and no `materials`")
		default:
			s.draws[pipeline] = s.draw(expand.Chosen(pipeline))
		}
	}
	for _, v := range written {
		if v != nil {
			s.written[v.Of] = true
		}
	}
}

func (s *supplier) parameters() {
	for i, p := range s.frame.Parameters {
		scalar := desc.F32
		if p.Whole {
			scalar = desc.I32
		}
		if value, set := s.constant(p.Name, scalar); set {
			s.frame.Parameters[i].Default = value
		}
	}
}

// overrides gives the overrides the values that settings have for them, over those of the shader and the frame file.
func (s *supplier) overrides() {
	for _, p := range s.pipelines {
		for i, o := range p.Overrides {
			if o.Input != "" {
				value, set := s.constant(o.Name, o.Scalar)
				if !set {
					s.lack(fmt.Sprintf("the override %s (%s)", o.Name, o.Scalar), "give -set %s=NUMBER", o.Name)
				}
				p.Overrides[i].Input, p.Overrides[i].Value = "", &desc.Expr{Value: value}
			}
		}
		for _, stage := range expand.Chosen(p).Stages() {
			for _, o := range stage.Overrides {
				if value, set := s.constant(o.Name, o.Scalar); set {
					p.Overrides = append(p.Overrides, desc.FrameOverride{Name: o.Name, Scalar: o.Scalar, Value: &desc.Expr{Value: value}})
				}
			}
		}
	}
}

// constant returns the one number that a setting gives a name, which cannot change while the frame runs.
func (s *supplier) constant(name string, scalar desc.Scalar) (value float64, set bool) {
	m := &member{path: []string{name}, scalar: scalar, columns: 1, rows: 1}
	setting := s.settingFor(m)
	switch {
	case setting == nil:
		return 0, false
	case len(setting.numbers) != 1:
		s.failf("%v: `%s` takes one number", setting, name)
		return 0, true
	}
	s.checkNumbers(setting, m)
	return setting.numbers[0], true
}

func (s *supplier) input(in emit.Input) {
	target := slices.IndexFunc(s.frame.Targets, func(t desc.FrameTarget) bool { return t.Name == in.Key })
	buffer := slices.IndexFunc(s.frame.Buffers, func(b desc.FrameBuffer) bool { return b.Name == in.Key })
	switch {
	case target >= 0:
		s.texture(in, &s.frame.Targets[target])
	case buffer >= 0:
		s.buffers = append(s.buffers, s.buffer(in))
	case in.Type != nil: // a dynamic binding's value; an input with no type is an override's, which overrides supplies
		s.values = append(s.values, s.fill(in))
	}
}

func (s *supplier) buffer(in emit.Input) *block {
	if files := s.filesFor(in.Name); files != nil {
		return s.readBuffer(in, files[len(files)-1])
	}
	if in.Type == nil || in.Type.Kind == reflect.Buffer {
		s.lack(in.Name+" (a buffer of no type)", "give -input %s=FILE", in.Name)
		return nil
	}
	return s.fill(in)
}

// unused returns an error for each setting that names nothing.
func (s *supplier) unused() error {
	var faults []error
	for _, setting := range slices.Concat(s.Values, s.Files, s.Lengths) {
		if s.used[setting] {
			continue
		}
		hint := ""
		if near := suggest.Among(setting.name, s.known); near != "" && near != setting.name {
			hint = "; did you mean `" + near + "`?"
		}
		what := cmp.Or(map[string]string{"input": "texture or buffer", "length": "runtime-sized array"}[setting.flag], "value")
		faults = append(faults, fmt.Errorf("%v: the frame takes no %s `%s`%s", setting, what, setting.name, hint))
	}
	return errors.Join(faults...)
}
