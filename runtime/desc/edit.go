package desc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Edit is one change in a list that gives another form of a module's Source. It
// is found by its text, from where the edit before it in the list ends. Lines
// keep their numbers. With neither After nor Old, it appends New.
type Edit struct {
	After    string // the text before Old
	Old, New string
	Skip     int // how often After and Old stand together before the place that is meant
}

// Edited returns Source with lists of edits applied. Each list refers to Source
// as it is. Two lists may insert at one place, but neither may touch what the other replaces.
func (m *Module) Edited(lists ...[]Edit) (string, error) {
	type change struct {
		start, end int
		text       string
	}
	var changes []change
	for _, list := range lists {
		end := 0
		for _, e := range list {
			end = e.end(m.Source, end)
			if end < 0 {
				return "", fmt.Errorf("%s: the source lacks %q, which an edit is for: run go generate", m.Path, e.After+e.Old)
			}
			changes = append(changes, change{end - len(e.Old), end, e.New})
		}
	}
	if len(changes) == 0 {
		return m.Source, nil
	}
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var text strings.Builder
	done := 0
	for _, c := range changes {
		if c.start < done {
			return "", fmt.Errorf("%v: two edits change the same text", m.Position(1+strings.Count(m.Source[:c.start], "\n")))
		}
		text.WriteString(m.Source[done:c.start])
		text.WriteString(c.text)
		done = c.end
	}
	return text.String() + m.Source[done:], nil
}

// end returns where Old ends, if the search starts at an offset, or -1.
func (e *Edit) end(source string, from int) int {
	wanted := e.After + e.Old
	if wanted == "" {
		return len(source)
	}
	for range e.Skip + 1 {
		at := strings.Index(source[from:], wanted)
		if at < 0 {
			return -1
		}
		from += at + 1
	}
	return from - 1 + len(wanted)
}
