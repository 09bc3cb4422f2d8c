// Package lower turns valid WGSL into a plainer WGSL with the same meaning, which
// the compilers in drivers take and get right.
//
// Each rewrite is a function, in a file that says which fault it answers. It reads
// the checked tree of a module and edits its text. If it has changed anything, the
// text is parsed and checked again. So a rewrite sees what earlier ones wrote as if
// the author had written it, and need know of no other.
package lower

import (
	"fmt"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/check"
	"github.com/wgslgen/wgslgen/reflect/internal/uniformity"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A rewrite edits the text of a module.
type rewrite func(*module)

// A Result is a lowered module.
type Result struct {
	// Source is standard WGSL. The lines of the original keep their numbers in it.
	Source string
	// Appended holds, for each line after those, the line of the original that it stems from.
	Appended []int
	// Native holds the edits to Source that wgpu-native wants.
	Native []desc.Edit
	// Forms holds the edits to Source that give its other forms.
	Forms desc.FormEdits
	// Renamed holds the new names of the module-scope declarations that have one.
	Renamed map[string]string
	// Immediate is the slot of the uniform that has taken the place of immediate data, if there was any.
	Immediate desc.Slot
	// Needs holds, for each feature, the first line of Source that needs it, or 0.
	Needs [check.NumFeatures]int
	// Gaps holds what keeps wgpu-native from making a pipeline of an entry point.
	Gaps []Gap
	// Arrays holds, by entry point, the workgroup arrays that overrides size. Each has only its line of Source for a place.
	Arrays map[string][]desc.WorkgroupArray
	// Sides holds, by entry point, the [desc.WorkgroupSide.Count] of each axis.
	Sides map[string][3]desc.Count
}

// An Error says that a module cannot be lowered, as when the result would pass a limit of WGSL.
type Error struct {
	Line    int // of the original
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Source lowers a valid module, in which the uniforms of some names get a value for each draw. The result
// is the same however its lines ended. The error is an *Error.
func Source(text string, dynamic ...string) (*Result, error) {
	return lower(text, standard, native, dynamic...)
}

func lower(text string, standard, native []rewrite, dynamic ...string) (*Result, error) {
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	if trimmed := strings.TrimRight(text, " \t\n"); text[len(trimmed):] != "\n" {
		text = trimmed + "\n"
	}
	m := &module{Result: &Result{Source: text}, lines: strings.Count(text, "\n"), dynamic: dynamic}
	defer m.release()
	if err := m.load(); err != nil {
		return nil, err
	}
	for _, r := range standard {
		if err := m.run(r); err != nil {
			return nil, err
		}
		if err := m.commit(); err != nil {
			return nil, err
		}
	}
	if err := m.makeForms(append(forms(&m.Forms), formRewrite{&m.Native, native})); err != nil {
		return nil, err
	}
	m.dropInvalidRows()
	if strings.Contains(m.Source, "subgroup") {
		_ = uniformity.Check(m.file, m.info) // for the feature that only it finds
	}
	for feature, at := range m.info.Needs {
		if at.End != 0 {
			m.Needs[feature] = m.line(at.Start)
		}
	}
	m.Gaps, m.Arrays, m.Sides = m.sizeGaps(), m.workgroupArrays(), m.workgroupSides()
	return m.Result, nil
}

// run leaves the edits of some rewrites pending. If those call for a loop to be unfolded, a name
// to be freed or a comparison to be enclosed, it sees to that first and runs the rewrites again.
func (m *module) run(rewrites ...rewrite) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			err = r
		default:
			panic(r)
		}
	}()
	for {
		for _, r := range rewrites {
			r(m)
		}
		cramped, hiders, exposed := m.cramped, m.hiders(), m.exposed()
		if len(cramped) == 0 && len(hiders) == 0 && len(exposed) == 0 {
			return nil
		}
		m.pending = pending{}
		switch {
		case len(exposed) > 0:
			for _, e := range exposed {
				m.wrap(e, "(", ")")
			}
		case len(hiders) > 0:
			m.rename(hiders)
		default:
			m.unfold(cramped)
		}
		if err := m.commit(); err != nil {
			return err
		}
	}
}

// commit applies the pending edits, if there are any, and checks the result.
func (m *module) commit() error {
	if len(m.edits) == 0 && len(m.appendix) == 0 {
		return nil
	}
	for _, d := range m.appendix {
		first := m.line(d.from)
		for i := range strings.Count(d.text, "\n") {
			m.Appended = append(m.Appended, m.origin(first+min(max(i-1, 0), d.lines)))
		}
	}
	m.Source = m.splice(m.Source, 0, int32(len(m.Source)), m.edits) + m.appended()
	m.release()
	return m.load()
}

// origin returns the line of the original that a line stems from.
func (m *module) origin(line int) int {
	if i := line - m.lines - 1; i >= 0 && i < len(m.Appended) {
		return m.Appended[i]
	}
	return min(line, m.lines)
}
