package link

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// A writer builds linked text, and records where each piece is from.
type writer struct {
	text   []byte
	pieces []diag.Piece
	*linker
}

// write returns the linked text.
func (l *linker) write() *diag.File {
	w := writer{linker: l}
	w.hoistExtensions(l.modules[1:])
	w.ownText()
	for _, it := range l.items[len(l.root.items):] {
		if !w.full() {
			w.declaration(it)
		}
	}
	return diag.JoinedFile(l.root.tree.Source.Name, string(w.text), w.pieces)
}

// ownText writes the root file.
func (w *writer) ownText() {
	var uses []use
	for _, it := range w.root.items {
		uses = append(uses, it.uses...)
	}
	w.copy(w.root, syntax.Span{End: int32(len(w.root.tree.Source.Text))}, uses)
}

// hoistExtensions writes the enable and requires directives of other files.
func (w *writer) hoistExtensions(modules []*module) {
	type extension struct {
		keyword syntax.Token
		name    string
	}
	seen := map[extension]bool{}
	for _, m := range modules {
		for _, d := range m.tree.Directives {
			for _, name := range d.Names {
				if e := (extension{d.Keyword, m.text(name)}); !seen[e] {
					seen[e] = true
					w.insert(e.keyword.String()+" ", m, d.Span.Start)
					w.put(e.name, m.at(name.Span))
					w.insert(";\n", m, name.Span.End)
				}
			}
		}
	}
}

// declaration writes an item of another file, with its comments.
func (w *writer) declaration(it *item) {
	m, own := it.module, it.decl.Node().Span
	if m.constant != nil {
		w.constant(it)
		return
	}
	whole := own
	above, trailing := m.tree.CommentsOf(it.decl)
	if len(above) > 0 {
		whole.Start = min(whole.Start, above[0].Start)
	}
	if len(trailing) > 0 {
		whole.End = trailing[len(trailing)-1].End
	}
	w.insert("\n", m, whole.Start)
	w.copy(m, syntax.Span{Start: whole.Start, End: own.Start}, nil)
	if f, ok := it.decl.(*syntax.Func); ok {
		w.inheritFilters(m, f)
	}
	w.copy(m, syntax.Span{Start: own.Start, End: whole.End}, it.uses)
	w.insert("\n", m, whole.End)
}

// constant declares one of constants::, with its name and its value from where they were given.
func (w *writer) constant(it *item) {
	c := it.module.constant
	w.put("\nconst ", c.NameAt)
	w.put(w.names[it], c.NameAt)
	w.put(" = ", c.ValueAt)
	w.put(c.Value, c.ValueAt)
	w.put(";\n", c.ValueAt)
}

// inheritFilters puts the diagnostic directives of a function's file on it.
func (w *writer) inheritFilters(m *module, f *syntax.Func) {
	rule := func(f *syntax.Filter) [2]syntax.Symbol { return [2]syntax.Symbol{f.Rule.Symbol, f.Subrule.Symbol} }
	seen := map[[2]syntax.Symbol]bool{}
	for _, attr := range f.Attrs {
		if attr.Filter != nil {
			seen[rule(attr.Filter)] = true
		}
	}
	for _, d := range m.tree.Directives {
		if d.Filter == nil || seen[rule(d.Filter)] {
			continue
		}
		seen[rule(d.Filter)] = true
		before := "@diagnostic("
		for i, name := range []syntax.Name{d.Filter.Severity, d.Filter.Rule, d.Filter.Subrule} {
			if name.Symbol != 0 {
				w.insert(before, m, f.Span.Start)
				w.put(m.text(name), m.at(name.Span))
				before = [...]string{", ", ".", ""}[i]
			}
		}
		w.insert(") ", m, f.Span.Start)
	}
}

// copy writes a span of a module, less its cuts and with the uses renamed.
func (w *writer) copy(m *module, s syntax.Span, uses []use) {
	cuts := m.wesl.Cuts
	cuts = cuts[sort.Search(len(cuts), func(i int) bool { return cuts[i].End > s.Start }):]
	upTo := func(end int32) {
		if kept := (syntax.Span{Start: s.Start, End: end}); kept.Start < kept.End {
			w.put(m.tree.Text(kept), m.at(kept))
		}
	}
	for {
		switch {
		case len(uses) > 0 && (len(cuts) == 0 || uses[0].span.Start < cuts[0].Start):
			if u := uses[0]; u.isBrace {
				upTo(u.span.Start)
				s.Start = u.span.End
			} else if u.target != nil && w.names[u.target] != m.tree.Text(u.span) {
				upTo(u.span.Start)
				w.put(w.names[u.target], w.origin(m, u))
				s.Start = u.span.End
			}
			uses = uses[1:]
		case len(cuts) > 0 && cuts[0].Start < s.End:
			upTo(cuts[0].Start)
			s.Start, cuts = cuts[0].End, cuts[1:]
		default:
			upTo(s.End)
			return
		}
	}
}

// origin returns where a use was written. A declaration that the root exposes
// under a new name has that name from the import.
func (w *writer) origin(m *module, u use) diag.Location {
	if at, ok := w.exposed[u.target]; ok && u.target.at() == m.at(u.span) {
		return at
	}
	return m.at(u.span)
}

func (w *writer) full() bool { return len(w.text) > syntax.MaxFileSize }

// put writes text that stands for a place, apart from any word before it.
func (w *writer) put(text string, from diag.Location) {
	if w.full() {
		return
	}
	if n := len(w.text); n > 0 && inWord(w.text[n-1]) && inWord(text[0]) {
		w.text = append(w.text, ' ')
	}
	w.pieces = append(w.pieces, diag.Piece{Offset: int32(len(w.text)), From: from})
	w.text = append(w.text, text...)
}

// insert writes text that the author did not, as if at an offset of a module.
func (w *writer) insert(text string, m *module, offset int32) {
	w.put(text, m.at(syntax.Span{Start: offset, End: offset}))
}

func inWord(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || c >= utf8.RuneSelf
}

// A LineRun says that from Line on, up to the next run, the lines of linked
// text are those of File from FileLine on. Lines count from 1.
type LineRun struct {
	Line     int    `json:"line"`
	File     string `json:"file"` // the path within the shader folder, with slashes
	FileLine int    `json:"fileLine"`
}

// lineRuns maps each line of linked text to the line where it starts.
func (l *linker) lineRuns(linked *diag.File) []LineRun {
	paths := map[*diag.File]string{}
	for _, m := range l.modules {
		paths[m.tree.Source] = m.path
		if m.constant != nil {
			paths[m.constant.NameAt.File] = m.folder.PathOf(m.constant.NameAt.File)
		}
	}
	runs := []LineRun{{1, l.root.path, 1}}
	for i, start := range linked.LineStarts() {
		rest := strings.TrimLeft(linked.Text[start:], " \t")
		if rest == "" || diag.LineBreak(rest) > 0 {
			continue
		}
		first := int32(len(linked.Text) - len(rest))
		from := linked.At(syntax.Span{Start: first, End: first})
		run, last := LineRun{i + 1, paths[from.File], from.Line()}, &runs[len(runs)-1]
		if run.Line == last.Line {
			*last = run
		} else if run.File != last.File || run.FileLine-last.FileLine != run.Line-last.Line {
			runs = append(runs, run)
		}
	}
	return runs
}
