package lower

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// Text that is right by itself can be read differently beside other text. This file sees
// to that for every edit, so that no rewrite need look at what stands around its own.

// parted returns the edits that take effect in a part of the source, with a space wherever one would run into the token beside it.
func parted(source string, start, end int32, edits []edit) []edit {
	list := make([]edit, 0, len(edits))
	before := "" // the last text of the result so far
	for i, e := range edits {
		if e.Start < start {
			continue // it is within what has been replaced
		}
		if e.Start > start {
			before = source[start:e.Start]
		}
		if fuses(before, e.text) {
			e.text = " " + e.text
		}
		start = e.End
		if e.text != "" {
			before = e.text
		}
		if touched := i+1 < len(edits) && edits[i+1].Start == start; !touched && start < end && fuses(before, source[start:]) {
			e.text += " "
		}
		list = append(list, e)
	}
	return list
}

// longTokens holds the starts of WGSL's operators and comments that have more than one character.
var longTokens = setOf("-- ++ && || << >> -> // /* == != <= >= += -= *= /= %= &= |= ^=")

// fuses reports whether the end of a text and the start of another would be read as one token.
func fuses(before, after string) bool {
	if before == "" || after == "" {
		return false
	}
	last := before[len(before)-1]
	return isWordRune(rune(last)) && isWordRune(rune(after[0])) || longTokens[string([]byte{last, after[0]})]
}

func isWordRune(r rune) bool {
	return r >= utf8.RuneSelf || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// splice returns a part of the source, or of its bare form, with edits applied.
func (m *module) splice(source string, start, end int32, edits []edit) string {
	if len(edits) == 0 {
		return source[start:end]
	}
	var text strings.Builder
	text.Grow(int(end - start))
	for _, e := range parted(source, start, end, edits) {
		text.WriteString(source[start:e.Start])
		text.WriteString(e.text)
		start = e.End
	}
	text.WriteString(source[min(start, end):end])
	return text.String()
}

// exposed returns the comparisons that the pending edits could turn into the start of a template list,
// as when f(a < b, c && d, e > g) loses its &&. They get parentheses before the rewrite runs again.
func (m *module) exposed() (list []*syntax.Binary) {
	if len(m.edits) == 0 && len(m.appendix) == 0 {
		return nil
	}
	for e := range each[*syntax.Binary](m) {
		if e.Op != syntax.Less {
			continue
		}
		var arg syntax.Node = e
		for outer, ok := m.parent(arg).(*syntax.Binary); ok; outer, ok = m.parent(arg).(*syntax.Binary) {
			arg = outer
		}
		if call, ok := m.parent(arg).(*syntax.Call); ok && arg != call.Args[len(call.Args)-1] && m.isEdited(call.Span) {
			list = append(list, e)
		}
	}
	return list
}

// isEdited reports whether a pending edit or a copy has to do with any of a span.
func (m *module) isEdited(s syntax.Span) bool {
	first, end := m.within(s)
	return first < end || first > 0 && m.edits[first-1].End > s.Start ||
		slices.ContainsFunc(m.copied, func(c syntax.Span) bool { return c.Start <= s.Start && s.End <= c.End })
}
