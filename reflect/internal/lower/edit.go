package lower

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// pending holds what the running rewrite has asked for.
type pending struct {
	edits    []edit // in the order of their keys
	appendix []declaration
	copied   []syntax.Span     // the declarations that the appendix has copies of
	added    int               // the bytes of the appendix
	helpers  map[string]string // by their text, their names
	locals   map[string]string // by the name of each global, what helpers call a local of that name
	taken    map[string]bool   // see fresh
	counts   map[string]int    // by stem, the last number that fresh gave it
	cramped  map[syntax.Stmt]bool
}

// An edit replaces a span, which is empty for an insertion.
type edit struct {
	syntax.Span
	side side
	text string
}

// A side orders the edits at one offset.
type side int

const (
	closing side = iota // it belongs to what ends there
	opening             // it belongs to what starts there
	replacing
)

// A declaration is appended to the module.
type declaration struct {
	text  string // from a line break to a line break
	from  int32  // the offset that it stems from
	lines int    // how many more lines it stems from
}

// search returns the index of the first edit that belongs to what starts at an offset, or to something later.
func (m *module) search(offset int32) int {
	return sort.Search(len(m.edits), func(i int) bool {
		return m.edits[i].Start > offset || m.edits[i].Start == offset && m.edits[i].side != closing
	})
}

// within returns the range of the edits that belong to a span.
func (m *module) within(s syntax.Span) (first, end int) {
	first = m.search(s.Start)
	return first, max(first, m.search(s.End))
}

// replace puts one line of text in place of a span and of the edits within it. Line breaks are kept.
func (m *module) replace(s syntax.Span, text string) {
	text += strings.Repeat("\n", strings.Count(m.file.Text(s), "\n"))
	first, end := m.within(s)
	m.edits = slices.Replace(m.edits, first, end, edit{s, replacing, text})
}

// prefix inserts text before what starts at an offset, and before earlier prefixes of that.
func (m *module) prefix(offset int32, text string) {
	m.edits = slices.Insert(m.edits, m.search(offset), edit{between(offset, offset), opening, text})
}

// suffix inserts text after what ends at an offset, and after earlier suffixes of that.
func (m *module) suffix(offset int32, text string) {
	m.edits = slices.Insert(m.edits, m.search(offset), edit{between(offset, offset), closing, text})
}

// wrap puts text around a node.
func (m *module) wrap(n syntax.Node, before, after string) { //nolint:unparam // both sides read best at the call
	m.prefix(span(n).Start, before)
	m.suffix(span(n).End, after)
}

// text returns a node with the edits within it so far, on one line and without comments.
func (m *module) text(n syntax.Node) string { return m.textOf(span(n)) }

func (m *module) textOf(s syntax.Span) string {
	first, end := m.within(s)
	text := m.splice(m.bare(), s.Start, s.End, m.edits[first:end])
	if strings.Contains(text, "\n") || strings.Contains(text, "  ") {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}

// operand is text, in parentheses if an operator or an index could take the expression apart.
func (m *module) operand(e syntax.Expr) string {
	switch e.(type) {
	case *syntax.Binary, *syntax.Unary:
		return "(" + m.text(e) + ")"
	}
	return m.text(e)
}

// bare returns the source with spaces in place of comments, in which to look for punctuation and keywords.
func (m *module) bare() string {
	if m.code == "" {
		code := []byte(m.Source)
		for _, comment := range m.file.Comments {
			for i := comment.Start; i < comment.End; i++ {
				if code[i] != '\n' {
					code[i] = ' '
				}
			}
		}
		m.code = string(code)
	}
	return m.code
}

// next returns the first place from an offset on where some text stands outside comments. There must be one.
func (m *module) next(offset int32, text string) syntax.Span {
	start := offset + int32(strings.Index(m.bare()[offset:], text))
	return between(start, start+int32(len(text)))
}

// previous returns the last place before an offset where some text stands outside comments. There must be one.
func (m *module) previous(offset int32, text string) syntax.Span {
	start := int32(strings.LastIndex(m.bare()[:offset], text))
	return between(start, start+int32(len(text)))
}

// declare appends a declaration, for which messages will point to a node. It may have several lines.
func (m *module) declare(from syntax.Node, text string) {
	m.add(declaration{text: "\n" + text + "\n", from: span(from).Start})
}

// add ends the lowering, by a panic with an *Error, once more is appended than any module may hold.
func (m *module) add(d declaration) {
	m.added += len(d.text)
	if m.added > syntax.MaxFileSize {
		panic(&Error{m.origin(m.line(d.from)), fmt.Sprintf("the result would pass the limit of %d bytes", syntax.MaxFileSize)})
	}
	m.appendix = append(m.appendix, d)
}

// declareCopy appends a copy of a declaration with the edits that a function makes, which the
// original does not get. Messages will point to the lines of the original.
func (m *module) declareCopy(d syntax.Decl, edit func()) {
	outer, s := m.edits, span(d)
	m.edits = nil
	edit()
	first, end := m.within(s)
	text := m.splice(m.Source, s.Start, s.End, m.edits[first:end])
	m.edits = outer
	if !slices.Contains(m.copied, s) {
		m.copied = append(m.copied, s)
	}
	m.add(declaration{"\n" + text + "\n", s.Start, strings.Count(text, "\n")})
}

// helper declares a function, unless the running rewrite already has, and returns its name.
// The text is what follows the name. Each parameter and local name in it has a $ before it, and
// is changed if it would hide one of the module's declarations.
func (m *module) helper(from syntax.Node, stem, text string) string {
	if m.helpers[text] == "" {
		if m.helpers == nil {
			m.helpers = map[string]string{}
		}
		m.helpers[text] = m.fresh(stem)
		m.declare(from, "fn "+m.helpers[text]+m.withLocals(text))
	}
	return m.helpers[text]
}

var markedLocal, unmarkedLocal = regexp.MustCompile(`\$\w+`), regexp.MustCompile(`(^\(|, )\w+:|\b(let|var) \w`)

// withLocals returns the text of a helper with a name in place of each that is marked.
func (m *module) withLocals(text string) string {
	if unmarkedLocal.MatchString(text) {
		panic("a local name could hide the author's in " + text)
	}
	if m.locals == nil {
		m.locals = map[string]string{}
		for _, o := range m.info.Globals {
			m.locals[m.name(o.Name)] = ""
		}
	}
	return markedLocal.ReplaceAllStringFunc(text, func(marked string) string {
		name := marked[1:]
		if _, hides := m.locals[name]; !hides {
			return name
		} else if m.locals[name] == "" {
			m.locals[name] = m.fresh(name)
		}
		return m.locals[name]
	})
}

func (m *module) appended() string {
	var text strings.Builder
	for _, d := range m.appendix {
		text.WriteString(d.text)
	}
	return text.String()
}

// fresh returns a name that nothing has: the stem and an underscore, and then a number if need be.
func (m *module) fresh(stem string) string {
	if m.taken == nil {
		m.taken, m.counts = map[string]bool{}, map[string]int{}
		for s := syntax.NumPredeclared(); s < m.file.NumSymbols(); s++ {
			m.taken[m.file.Name(syntax.Symbol(s))] = true
		}
	}
	name := stem + "_"
	for m.taken[name] {
		m.counts[stem]++
		name = stem + "_" + strconv.Itoa(m.counts[stem]+1)
	}
	m.taken[name] = true
	return name
}
