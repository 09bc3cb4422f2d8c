package syntax

import (
	"maps"
	"slices"
)

// A Condition is an @if, an @elif or an @else. Only a recovering parser lists them.
type Condition struct {
	Span     Span // with what it stands on
	Test     Expr // nil for @else
	Excluded bool

	outer    *Condition
	previous *Condition // in its chain
}

// beginCondition lists a condition, whose span has no end until endCondition.
func (p *parser) beginCondition(l *lead, test Expr, chained bool) {
	c, all := &Condition{Span: Span{Start: l.start}, Test: test, Excluded: l.excluded}, &p.tree.WESL.Conditions
	if len(*all) > 0 {
		c.outer = (*all)[len(*all)-1]
	}
	for ; c.outer != nil && c.outer.Span.End != 0; c.outer = c.outer.outer {
		if chained {
			c.previous = c.outer
		}
	}
	*all, p.open = append(*all, c), c
}

func (p *parser) endCondition(l *lead) {
	for ; p.open != nil && p.open.Span.Start >= l.start; p.open = p.open.outer {
		p.open.Span.End = p.last
	}
}

// Features returns the names in a condition's own test.
func (c *Condition) Features() (names []Name) {
	if c.Test != nil {
		Walk(c.Test, func(n Node) bool {
			if id, ok := n.(*Ident); ok && id.Name.Symbol != Missing {
				names = append(names, id.Name)
			}
			return true
		})
	}
	return names
}

// maxTrials bounds the search for the values that one condition needs.
const maxTrials = 1 << 10

// Satisfy returns some values of features with as many more as it takes to keep what a condition stands on.
// It returns nil if it finds none that do.
func (f *File) Satisfy(c *Condition, given map[string]bool) map[string]bool {
	values, wanted := map[string]bool{}, map[*Condition]truth{}
	maps.Copy(values, given)
	var open []string
	for ; c != nil; c = c.outer {
		for link, want := c, yes; link != nil; link, want = link.previous, no {
			wanted[link] = want
			for _, name := range link.Features() {
				if _, known := values[f.Text(name.Span)]; !known {
					open = append(open, f.Text(name.Span))
				}
			}
		}
	}
	judge := &parser{scanner: scanner{reporter: reporter{recovering: true}, text: f.Source.Text}, mode: Mode{features: values}}
	trials := 0
	var search func(open []string) bool
	search = func(open []string) bool {
		settled := true
		for link, want := range wanted {
			if link.Test == nil {
				continue
			}
			holds := judge.holds(link.Test)
			if holds == yes-want {
				return false
			}
			settled = settled && holds == want
		}
		trials++
		if settled || len(open) == 0 || trials > maxTrials {
			return settled
		}
		for _, values[open[0]] = range []bool{true, false} {
			if search(open[1:]) {
				return true
			}
		}
		delete(values, open[0])
		return false
	}
	slices.Sort(open)
	if !search(slices.Compact(open)) {
		return nil
	}
	return values
}
