package plan

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/suggest"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Error is a mistake in a graph.
type Error struct {
	Pass     int // its index in the graph, or Derived if no one pass is at fault
	PassName string
	Resource *Resource     // the one concerned, if any
	Binding  string        // the name of the one concerned, if any
	At       desc.Position // the WGSL concerned, if any
	Message  string
}

func (e *Error) Error() string {
	text := e.Message
	if e.Pass != Derived {
		text = fmt.Sprintf("pass %q: %s", e.PassName, text)
	}
	if e.At.File != "" {
		text = e.At.String() + ": " + text
	}
	return text
}

// Errors is all the mistakes in a graph, in the order of its passes.
type Errors []*Error

func (list Errors) Error() string {
	var lines []string
	said := map[string]bool{} // the passes of a loop differ only in their numbers, and share their mistakes
	for _, e := range list {
		line := e.Error()
		if alike := withoutNumbers(line); !said[alike] {
			lines, said[alike] = append(lines, line), true
		}
	}
	return strings.Join(lines, "\n")
}

// NumberedName returns what messages call one of several passes of a name. line is the Go that added it, or "".
func NumberedName(name string, number int, line string) string {
	if line == "" {
		return name + " #" + strconv.Itoa(number)
	}
	return name + " #" + strconv.Itoa(number) + " (" + line + ")"
}

// withoutNumbers takes from a message the numbers of the passes that have a line.
func withoutNumbers(message string) string {
	parts := strings.Split(message, " #")
	for i, part := range parts[1:] {
		if rest := strings.TrimLeft(part, "0123456789"); strings.HasPrefix(rest, " (") {
			parts[i+1] = rest
		}
	}
	return strings.Join(parts, " #")
}

func (p *planner) err() error {
	if p.errors == nil {
		return nil
	}
	return p.errors
}

// site is where a check looks, for its messages.
type site struct {
	*planner
	pass     int
	resource *Resource
	binding  string
	at       desc.Position
	advice   string // what would mend the fault
}

func (s site) on(r *Resource) site {
	s.resource = r
	return s
}

func (s site) near(at desc.Position) site {
	s.at = at
	return s
}

// in returns the site of a pipeline's binding.
func (s site) in(p *desc.Pipeline, b *desc.Binding) site {
	s.binding, s.at = b.Name, Locate(p, b)
	return s
}

func (s site) advise(advice string, args ...any) site {
	s.advice = fmt.Sprintf(advice, args...)
	return s
}

// Locate returns the line to show for a binding of a pipeline. Shaders that declare the same
// group share one layout, whose lines are those of the first, so for any other it is the entry point.
func Locate(p *desc.Pipeline, b *desc.Binding) desc.Position {
	at := b.At
	for _, stage := range [...]*desc.Stage{p.Vertex, p.Fragment, p.Compute} {
		if stage == nil || stage.At.File == "" {
			continue
		}
		if stage.Module.Path == b.At.File {
			return b.At
		}
		for _, run := range stage.Module.Lines {
			if run.From.File == b.At.File {
				return b.At
			}
		}
		at = stage.At
	}
	return at
}

// placeOf returns the entry point that a pipeline is named after.
func placeOf(p *desc.Pipeline) desc.Position {
	stages := p.Stages()
	return stages[len(stages)-1].At
}

func (s site) fail(message string, args ...any) {
	e := &Error{Pass: s.pass, Resource: s.resource, Binding: s.binding, At: s.at, Message: fmt.Sprintf(message, args...)}
	if s.advice != "" {
		e.Message += ": " + s.advice
	}
	if s.pass != Derived {
		e.PassName = s.Passes[s.pass].Name
	}
	s.failed++
	if s.reported == nil {
		s.reported = map[Error]bool{}
	}
	if !s.reported[*e] {
		s.reported[*e] = true
		s.errors = append(s.errors, e)
	}
}

// has reports whether the device has, or could have, a feature.
func (p *planner) has(f desc.Feature) bool {
	return f != format.Never && (p.Device == nil || p.Device.Offers(f))
}

func (p *planner) hasQuirk(q desc.Quirks) bool { return p.Device != nil && p.Device.Quirks.Has(q) }

// takes records that a feature is taken, if the device has it, and reports whether it has.
func (p *planner) takes(f desc.Feature) bool {
	if !p.has(f) {
		return false
	}
	(*Needs)(&p.plan.Needs).Feature(f)
	return true
}

// need records that a feature is taken, or fails.
func (s site) need(f desc.Feature, what string, args ...any) {
	if !s.takes(f) {
		s.lacks(f, what, args...)
	}
}

// lacks fails with "<what> is not possible" or "<what> needs ...".
func (s site) lacks(f desc.Feature, what string, args ...any) {
	if f == format.Never {
		s.fail("%s is not possible in WebGPU", fmt.Sprintf(what, args...))
	} else {
		s.fail("%s needs the feature %q, which this device lacks", fmt.Sprintf(what, args...), f)
	}
}

// limit records that a limit must reach value, or fails. It reports whether the value fits.
func (s site) limit(name desc.Limit, value int, what string, args ...any) bool {
	if !s.isWithin(name, value) {
		s.fail(what+" is %d, over this device's %s of %d", append(args, value, name, s.Device.Limits.Get(name))...)
		return false
	}
	return true
}

// isWithin is limit without the message, whose arguments cost an allocation each.
func (p *planner) isWithin(name desc.Limit, value int) bool {
	if p.Device != nil && int64(value) > p.Device.Limits.Get(name) {
		return false
	}
	(*Needs)(&p.plan.Needs).AtLeast(name, value)
	return true
}

// checkers holds planners for check, which frames call and so must not allocate.
var checkers = sync.Pool{New: func() any { return &planner{Graph: &Graph{}} }}

// check runs one of the planner's checks outside a plan.
func check(device *desc.Capabilities, run func(site)) error {
	p := checkers.Get().(*planner)
	defer checkers.Put(p)
	*p = planner{Graph: p.Graph}
	p.Device = device
	run(site{planner: p, pass: Derived})
	return p.err()
}

func didYouMean[S ~string](wrong S, names []S) string {
	candidates := make([]string, len(names))
	for i, name := range names {
		candidates[i] = string(name)
	}
	if best := suggest.Among(string(wrong), candidates); best != "" {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	return ""
}
