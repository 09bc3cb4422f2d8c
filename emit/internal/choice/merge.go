package choice

import (
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// MaxFeatures is the most features that one shader can leave to run time.
const MaxFeatures = 8

// A set is a set of combinations.
type set [1 << MaxFeatures / 64]uint64

func (s *set) add(on int)      { s[on/64] |= 1 << (on % 64) }
func (s *set) has(on int) bool { return s[on/64]>>(on%64)&1 != 0 }

// A merger holds one list, of which each combination's is a subsequence.
type merger[T comparable] struct{ entries []entry[T] }

type entry[T any] struct {
	item T
	in   set
}

// add merges in the list of a combination, which shares as many entries as it can.
func (m *merger[T]) add(on int, items []T) {
	merged := make([]entry[T], 0, len(m.entries))
	done := 0
	for i, at := range m.match(items) {
		if at < 0 {
			merged = append(merged, entry[T]{item: items[i]})
		} else {
			merged, done = append(merged, m.entries[done:at+1]...), at+1
		}
		merged[len(merged)-1].in.add(on)
	}
	m.entries = append(merged, m.entries[done:]...)
}

// match returns the entry for each item in a longest common subsequence, and -1 for the others. It is Hunt and Szymanski's method.
func (m *merger[T]) match(items []T) []int {
	places := map[T][]int{}
	for at, e := range slices.Backward(m.entries) {
		places[e.item] = append(places[e.item], at)
	}
	type link struct {
		item, entry int
		before      *link
	}
	ends := []*link{{entry: -1}} // by length, the subsequence that ends earliest
	for i, item := range items {
		for _, at := range places[item] {
			length, found := slices.BinarySearchFunc(ends, at, func(l *link, at int) int { return l.entry - at })
			if !found {
				ends = slices.Replace(ends, length, min(length+1, len(ends)), &link{i, at, ends[length-1]})
			}
		}
	}
	matches := slices.Repeat([]int{-1}, len(items))
	for l := ends[len(ends)-1]; l.before != nil; l = l.before {
		matches[l.item] = l.entry
	}
	return matches
}

type run[T any] struct {
	when  desc.Condition
	items []T
}

// runs returns the entries, with neighbours together that are in the same combinations and follow each other.
func (m *merger[T]) runs(features []string, follows func(a, b T) bool) (runs []run[T]) {
	for i, e := range m.entries {
		if i == 0 || e.in != m.entries[i-1].in || !follows(m.entries[i-1].item, e.item) {
			runs = append(runs, run[T]{when: conditionOf(features, e.in)})
		}
		runs[len(runs)-1].items = append(runs[len(runs)-1].items, e.item)
	}
	return runs
}

// conditionOf returns a short condition for a set: for each combination that it lacks so far, a term with every feature left out that can be.
func conditionOf(features []string, in set) desc.Condition {
	count := 1 << len(features)
	var terms []string
	var covered set
	for on := range count {
		if !in.has(on) || covered.has(on) {
			continue
		}
		term := []int{on}
		var words []string
		for i, name := range features {
			switch bit := 1 << i; {
			case !slices.ContainsFunc(term, func(c int) bool { return !in.has(c ^ bit) }):
				for _, c := range term {
					term = append(term, c^bit)
				}
			case on&bit == 0:
				words = append(words, "!"+name)
			default:
				words = append(words, name)
			}
		}
		for _, c := range term {
			covered.add(c)
		}
		terms = append(terms, strings.Join(words, " && "))
	}
	return desc.Condition(strings.Join(terms, " || "))
}
