package naming

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// A Former is a name in the package as it was last generated.
type Former struct {
	Home     string // as in a Wish
	Disputed bool   // a directive kept it from something else
}

// Compare checks settled names against those of the package as it was last generated.
// It warns of the names that a clash has taken away, and of those that one file has dropped and another taken. Where a directive
// that comes or goes would hand a name to something else, it reports an error.
func (t *Table) Compare(before map[string]Former) (faults diag.List) {
	lost := map[*Wish][]*claim{}
	var order []*Wish
	var passed []*claim
	told := map[string]bool{}
	for _, c := range t.claims {
		for _, name := range append(c.lost, c.name) {
			former, existed := before[name]
			home := former.Home
			if !existed || told[name] || len(t.holders[name]) == 0 {
				continue
			}
			switch holder := t.holders[name][0]; {
			case name == c.name:
				if former.Disputed && !holder.Pinned && home != c.File {
					told[name] = true
					faults.Errorf(c.At, "`%s` was pinned to something else until now, and would pass to this", name).
						Helpf("check the Go that uses `%s`, then %s", name, c.accepting())
				} else if !holder.Pinned && !t.isAskedBy(name, home) {
					told[name], passed = true, append(passed, c)
				}
			case !holder.Pinned && (home == c.Home || !t.hasHome(name, home)):
				told[name] = true
				if lost[c.Wish] == nil {
					order = append(order, c.Wish)
				}
				lost[c.Wish] = append(lost[c.Wish], &claim{Form: c.Form, first: name, name: c.name})
			case holder.Pinned && !former.Disputed && !has(before, c.name) && (home == c.File || home == "" && holder.Home != "" && c.Home == ""):
				told[name] = true
				faults.Errorf(holder.At, "the directive would take the name `%s` from something else", name).
					Notef(c.At, "this has it now").
					Helpf("choose another name here, or check the Go that uses `%s` and then delete the generated files", name)
			}
		}
	}
	for _, w := range order {
		faults = append(faults, t.lossOf(w, lost[w]))
	}
	return append(faults, handovers(passed, before)...)
}

// isAskedBy reports whether a file has or imports what holds a name. The shared file may have anything.
func (t *Table) isAskedBy(name, file string) bool {
	return file == "" || slices.ContainsFunc(t.holders[name], func(c *claim) bool { return c.Home == file || c.File == file || c.Module == file })
}

// handovers returns a warning for each file that has come by names of another's.
func handovers(passed []*claim, before map[string]Former) (warnings diag.List) {
	type handover struct{ from, to string }
	names := map[handover][]string{}
	of := func(c *claim) handover { return handover{before[c.name].Home, c.File} }
	for _, c := range passed {
		names[of(c)] = append(names[of(c)], "`"+c.name+"`")
	}
	for _, c := range passed {
		if list := names[of(c)]; list != nil {
			warnings.Errorf(c.At, "this file now gives %s, which came from %s", strings.Join(list, ", "), of(c).from).
				Helpf("unless you only moved the WGSL, check the Go that uses those names").Severity = diag.Warning
			delete(names, of(c))
		}
	}
	return warnings
}

func has(names map[string]Former, name string) bool { _, ok := names[name]; return ok }

func (t *Table) hasHome(name, home string) bool {
	return slices.ContainsFunc(t.holders[name], func(c *claim) bool { return c.Home == home })
}

// Disputed returns the names that a directive keeps from something else that asks for them, sorted.
func (t *Table) Disputed() (names []string) {
	for name, held := range t.holders {
		if held[0].Pinned && slices.ContainsFunc(held, func(c *claim) bool { return c.Into != held[0].Into }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (w *Wish) accepting() string {
	if w.Pin == "" {
		return "delete the generated files"
	}
	return fmt.Sprintf("put `%s` above this, or delete the generated files", w.Pin)
}

// lossOf returns the warning for the names that a wish has lost, each in a claim's first.
func (t *Table) lossOf(w *Wish, lost []*claim) *diag.Diagnostic {
	var gone, now []string
	for _, c := range lost {
		gone = append(gone, "`"+c.first+"`")
		if c.name != "" {
			now = append(now, "`"+c.name+"`")
		}
	}
	d := diag.Errorf(w.At, "two different things ask for %s, so neither is called that any more", strings.Join(gone, ", "))
	d.Severity = diag.Warning
	if now != nil {
		d.Message += ": this is now " + strings.Join(now, ", ")
	}
	rivals := t.holders[lost[0].first]
	d.Notef(rivals[slices.IndexFunc(rivals, func(c *claim) bool { return c.Into != lost[0].Into })].At, "the other is here")
	if w.Pin == "" {
		return d.Helpf("to keep the name, rename the other or its file")
	}
	return d.Helpf("to pin the name, put `%s` above this", w.Pin)
}
