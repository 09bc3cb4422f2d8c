// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"iter"
	"slices"
	"strings"
)

// maxLength is the longest name, in bytes, that is compared letter by letter.
const maxLength = 64

// Closest returns the candidate that is nearest to name, or "" if none is near
// enough to be a slip of the fingers. The order of candidates does not matter.
func Closest(name string, candidates iter.Seq[string]) string {
	if len(name) > maxLength {
		return ""
	}
	typed := []rune(strings.ToLower(name))
	best, limit := "", (len(typed)+1)/3
	for candidate := range candidates {
		if candidate == name || len(candidate) > maxLength {
			continue
		}
		d := distance(typed, []rune(strings.ToLower(candidate)), limit)
		if d < limit || d == limit && (best == "" || candidate < best) {
			best, limit = candidate, d
		}
	}
	return best
}

// Among is Closest for a slice.
func Among(name string, candidates []string) string {
	return Closest(name, slices.Values(candidates))
}

// distance counts the insertions, deletions, replacements and swaps of
// adjacent letters that turn a into b. Any count past limit stands for all such.
func distance(a, b []rune, limit int) int {
	if max(len(a)-len(b), len(b)-len(a)) > limit {
		return limit + 1
	}
	var rows [3][maxLength + 1]int
	before, above, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		above[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			replace := above[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
		before, above, row = above, row, before
	}
	return above[len(b)]
}
