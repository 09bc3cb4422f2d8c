package naming

import (
	"fmt"
	"hash/fnv"
	"path"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// A Table gives out the names of a package, so that none changes hands when a file comes or goes.
//
// What a declaration asks for depends only on its own module. A name that two
// different things ask for goes to neither, and each asks for its next. A further
// file can thus only add claims, which takes a name away and never passes it on.
// The exception is a name from a directive, which wins: [Table.Compare] guards that.
type Table struct {
	claims []*claim
	seen   map[claimKey]*claim
	local  map[localName]*localHolder
	// holders has the claims on each name, once they are settled.
	holders map[string][]*claim
}

// A Wish is what one declaration would like its names to be made from.
type Wish struct {
	Stem string
	// Within a module, what a file declares of one Kind is told apart by numbers, and different kinds by the next of their stems.
	Module, File, Kind string
	At                 diag.Location
	// Within names the pipeline that the module is linked for, if it is for only one. It goes before the stem after a clash.
	Within string
	// Home is the file whose Go holds the thing, and empty for the shared one.
	Home string
	// Others returns the stems to try next. By default they are those of Qualified.
	Others func() []string
	// Pin is the directive that would fix the stem, if there is one. Pinned says that it is there.
	Pin    string
	Pinned bool
	// Spare says that the thing has other names, and can do without this one.
	Spare bool

	next []string // the stems that others gave, once a form has needed them
}

// A Form is one of the names that are made from a stem. Forms with the same Into name the same thing.
type Form struct {
	Into           *string
	Prefix, Suffix string
	// Longer is a suffix to try before another stem.
	Longer string
}

func (f Form) of(stem string) string { return f.Prefix + stem + f.Suffix }

type claim struct {
	*Wish
	Form
	first string   // the name that it asks for
	lost  []string // those that it has had to give up, in order
	name  string   // the one that it has come to
}

type claimKey struct {
	into               *string
	name, file, within string
}

type localName struct{ module, file, within, name string }

type localHolder struct {
	into *string
	kind string
	next int // the number for another of its name
}

// NewTable returns an empty table.
func NewTable() *Table {
	return &Table{seen: map[claimKey]*claim{}, local: map[localName]*localHolder{}}
}

// Want asks for some forms of a stem. It returns the stem, which is another if
// an earlier wish of the same module and file has the first form.
func (t *Table) Want(w Wish, forms ...Form) string {
	w.Stem = t.localStem(&w, forms[0])
	for _, f := range forms {
		name := f.of(t.localStem(&w, f))
		if key := (localName{w.Module, w.File, w.Within, name}); t.local[key] == nil {
			t.local[key] = &localHolder{f.Into, w.Kind, 2}
		}
		if key := (claimKey{f.Into, name, w.File, w.Within}); t.seen[key] == nil || w.Pinned && !t.seen[key].Pinned {
			t.seen[key] = &claim{Wish: &w, Form: f, first: name}
			t.claims = append(t.claims, t.seen[key])
		}
	}
	return w.Stem
}

func (t *Table) localStem(w *Wish, f Form) string {
	rival := func(stem string) *localHolder {
		if h := t.local[localName{w.Module, w.File, w.Within, f.of(stem)}]; h != nil && h.into != f.Into {
			return h
		}
		return nil
	}
	first := rival(w.Stem)
	if first == nil || w.Pinned {
		return w.Stem
	}
	if first.kind != w.Kind {
		for _, stem := range w.others() {
			if rival(stem) == nil {
				return stem
			}
		}
	}
	for ; ; first.next++ {
		if stem := numbered(w.Stem, first.next); rival(stem) == nil {
			return stem
		}
	}
}

// others returns the stems after the first. The last is all but certain to be the wish's own.
func (w *Wish) others() []string {
	var stems []string
	if w.Others != nil {
		stems = w.Others()
	} else {
		stems = append(Qualified(w.Stem, w.File), Exported(Stem(w.File))+w.Stem)
		if path.Dir(w.File) == "." { // it has no folder to be told from a namesake by
			stems = append(stems, "Main"+stems[1])
		}
	}
	if w.Within != "" {
		stems = []string{w.Within + strings.TrimPrefix(w.Stem, w.Within), w.Within + Exported(Stem(w.File)) + w.Stem}
	}
	hash := fnv.New32a()
	fmt.Fprintln(hash, w.Module+w.Within, w.File, w.Kind)
	var others []string
	for _, stem := range append(stems, fmt.Sprintf("%sX%08X", w.Stem, hash.Sum32())) {
		if stem != w.Stem && !slices.Contains(others, stem) {
			others = append(others, stem)
		}
	}
	return others
}

// advance moves a claim to its next name, which is empty if it is spare.
func (c *claim) advance() {
	n := len(c.lost)
	c.lost = append(c.lost, c.name)
	if c.Longer != "" {
		n--
	}
	if c.next == nil && !c.Spare {
		c.next = c.others()
	}
	switch {
	case c.Spare:
		c.name = ""
	case n < 0:
		c.name = c.Prefix + c.Stem + c.Longer
	case n < len(c.next):
		c.name = c.of(c.next[n])
	default:
		c.name = fmt.Sprintf("%s_%d", c.name, c.At.Start)
	}
}

// typeParameter is what generic constructors call theirs, so it could not name anything that they take.
const typeParameter = "T"

// Settle gives each form's Into a name. It returns the further names of those that have
// several, and a fault for each name that directives give to two different things.
func (t *Table) Settle() (aliases map[string][]string, faults diag.List) {
	t.holders = make(map[string][]*claim, len(t.claims))
	var waiting []*claim
	reported := map[*Wish]bool{}
	for _, c := range t.claims {
		*c.Into, c.name, c.lost = "", c.first, nil
		switch held := t.holders[c.name]; {
		case !c.Pinned:
			waiting = append(waiting, c)
		case c.name == typeParameter:
			faults.Errorf(c.At, "the name `%s` is taken by the type parameter of generated functions", c.name)
		case held == nil || held[0].Into == c.Into:
			t.holders[c.name] = append(held, c)
		case !reported[c.Wish]:
			reported[c.Wish] = true
			faults.Errorf(c.At, "two different things are named `%s` by directives", c.name).
				Notef(held[0].At, "the other is here")
		}
	}
	t.contest(waiting)
	aliases = map[string][]string{}
	given := map[string]bool{"": true}
	for _, pinned := range []bool{true, false} {
		for _, c := range t.claims {
			switch {
			case c.Pinned != pinned || given[c.name] && (*c.Into != "" || !pinned):
			case *c.Into == "":
				*c.Into, given[c.name] = c.name, true
			default:
				aliases[*c.Into], given[c.name] = append(aliases[*c.Into], c.name), true
			}
		}
	}
	return aliases, faults
}

// contest moves claims on until each is at a name that nothing different has asked for.
func (t *Table) contest(waiting []*claim) {
	contested := map[string]bool{typeParameter: true}
	for len(waiting) > 0 {
		c := waiting[0]
		waiting = waiting[1:]
		name, held := c.name, t.holders[c.name]
		if name == "" {
			continue
		}
		t.holders[name] = append(held, c)
		losers := []*claim{c}
		switch {
		case contested[name]:
		case held == nil || held[0].Into == c.Into:
			continue
		case !held[0].Pinned:
			contested[name], losers = true, t.holders[name]
		case name == c.first && c.Longer != "" && c.Longer == held[0].Longer:
			c.advance() // past the longer name, which would suit the pinned one as well
		}
		for _, loser := range losers {
			loser.advance()
			waiting = append(waiting, loser)
		}
	}
}

// Given returns what became of a name that a file asked for: the name itself, another, or none.
func (t *Table) Given(into *string, name, file, within string) string {
	if c := t.seen[claimKey{into, name, file, within}]; c != nil {
		return c.name
	}
	return ""
}
