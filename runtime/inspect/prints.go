package inspect

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/printout"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
)

// printed is a line that a directive printed, or an assertion that failed.
type printed struct {
	Pass   int    `json:"pass"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Failed bool   `json:"failed"`
	// Source is the directive's line of WGSL, after those just before it.
	Source []string `json:"source"`
}

// prints returns what one pixel or invocation prints in the passes up to some one. Given a texture,
// it takes the pixel as one of that, and finds the same spot in the targets of other sizes.
func (s *Server) prints(q *query) ([]printed, error) {
	name, mip, after := q.text("name", ""), q.count("mip", 0), q.text("after", "")
	pixel := [3]int{q.count("x", 0), q.count("y", 0), q.count("z", 0)}
	if err := q.err(); err != nil {
		return nil, err
	}
	return withSurvey(q.ctx, s, func(known *survey) ([]printed, error) {
		last, err := known.pass(after)
		if err != nil {
			return nil, err
		}
		l := &listener{known: known, pixel: pixel, lines: []printed{}}
		if name != "" {
			texture, err := known.resource(name, true)
			if err != nil {
				return nil, err
			}
			l.size = texture.sizeAt(mip)
		}
		if _, err := s.render(q.ctx, &request{listener: l}); err != nil {
			return nil, err
		}
		return slices.DeleteFunc(l.lines, func(p printed) bool { return last != nil && p.Pass > last.Number }), l.err
	})
}

func (r *resource) sizeAt(mip int) plan.Size {
	return plan.Size{Width: r.Width, Height: r.Height}.Mip(mip)
}

// listener gathers what one pixel prints in one rendering. A failed assertion is a line like any other, and no error of the frame.
type listener struct {
	known *survey
	pixel [3]int
	size  plan.Size // of the image that the pixel is of, or zero

	lines []printed
	err   error
}

func (l *listener) printerOn(dev *frame.Device) *record.Printer {
	return new(record.Printer(func(step *plan.Step, m *desc.Module) (record.Printout, error) {
		p := cmp.Or(l.known.passAt(step.Pass), &pass{})
		heard := &heardPrintout{listener: l, pass: p, module: m}
		options := &printout.Options{Output: &heard.text, Only: l.pixelIn(p), OnlyAsserts: true, Limit: printout.DefaultLimit}
		var err error
		heard.Printout, err = printout.New(dev, options, step, m.Prints.Directives)
		return heard, err
	}))
}

// pixelIn returns the listener's pixel in the first texture that a pass writes.
func (l *listener) pixelIn(p *pass) []int {
	at := slices.IndexFunc(p.Writes, func(u use) bool { return u.of.Kind == "texture" })
	if at < 0 || l.size == (plan.Size{}) {
		return l.pixel[:]
	}
	size := p.Writes[at].of.sizeAt(p.Writes[at].Mip)
	scale := func(n, from, to int) int { return int((float64(n) + 0.5) * float64(to) / float64(from)) }
	return []int{scale(l.pixel[0], l.size.Width, size.Width), scale(l.pixel[1], l.size.Height, size.Height), l.pixel[2]}
}

type heardPrintout struct {
	record.Printout
	*listener
	pass   *pass
	module *desc.Module
	text   strings.Builder
}

func (h *heardPrintout) End(read bool) error {
	err := h.Printout.End(read)
	h.add(h.text.String(), false)
	if errors.Is(err, printout.ErrAssertion) {
		h.add(err.Error(), true)
	} else if err != nil {
		h.err = unavailable(err)
	}
	return nil
}

// add notes some lines of the printout, each of which starts with the place of its directive.
func (h *heardPrintout) add(text string, failed bool) {
	for line := range strings.Lines(text) {
		for _, d := range h.module.Prints.Directives {
			if rest, ok := strings.CutPrefix(line, d.At.String()+": "); ok {
				h.lines = append(h.lines, printed{h.pass.Number, d.At.File, d.At.Line, strings.TrimSpace(rest), failed, sourceBefore(h.module, d.At)})
				break
			}
		}
	}
}

// sourceBefore returns the line of a module that was written at a place, after up to two that were written just before.
func sourceBefore(m *desc.Module, at desc.Position) []string {
	lines := strings.Split(m.Source, "\n")
	for end := 1; end <= len(lines); end++ {
		if m.Position(end) != at {
			continue
		}
		first := end
		for first > max(1, end-2) && m.Position(first-1) == (desc.Position{File: at.File, Line: at.Line - (end - first + 1)}) {
			first--
		}
		return lines[first-1 : end]
	}
	return nil
}
