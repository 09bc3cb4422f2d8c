package syntax

import (
	"slices"
	"strings"
	"unicode"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// A Repair is what can still be checked of a file with syntax errors.
type Repair struct {
	// File is the text with every offset kept. A semicolon that was missing at
	// the end of a line is there, and each declaration with another error is blank.
	File *diag.File

	original *diag.File
	doubtful map[string]bool // the words of the blank parts, any of which may have been declared there
}

// An extent is the text that the parser took for one declaration, directive or import.
type extent struct {
	Span
	first, second lexeme
	errors        diag.List
	damaged       bool
}

// Repaired returns the repair of a file, or nil if its errors leave nothing that can be trusted.
func Repaired(src *diag.File, mode Mode) *Repair {
	p := &parser{scanner: newScanner(&File{Source: src}, scratch{}), arena: new(arena), mode: mode}
	if !p.checkText() {
		return nil
	}
	p.scan()
	extents := p.extents()
	if p.full() {
		return nil
	}
	r, text := &Repair{original: src, doubtful: map[string]bool{}}, []byte(src.Text)
	for _, e := range extents {
		if !e.damaged {
			for _, d := range e.errors {
				text[d.At.Start] = ';'
			}
			continue
		}
		for word := range strings.FieldsFuncSeq(p.source(e.Span), isSeparator) {
			if word == "enable" || word == "requires" || word == "import" {
				return nil
			}
			r.doubtful[word] = true
		}
		copy(text[e.Start:e.End], strings.Repeat(" ", int(e.End-e.Start)))
	}
	r.File = diag.NewFile(src.Name, string(text))
	return r
}

func isSeparator(r rune) bool {
	return r != '_' && !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
}

// extents parses a scanned module, and returns its parts.
func (p *parser) extents() (all []extent) {
	scanned := slices.Clone(p.errors)
	var siblings chain
	reached := amongImports
	for p.tok = p.tokens[0]; p.tok.kind != eof; {
		e, before := extent{first: p.tok, second: p.tokens[p.pos+1]}, len(p.errors)
		p.global(&siblings, &reached)
		e.Span, e.errors = Span{Start: e.first.span.Start, End: p.last}, p.errors[before:]
		e.damaged = p.skipped || slices.ContainsFunc(e.errors, func(d *diag.Diagnostic) bool { return !p.lacksSemicolon(d) }) ||
			slices.ContainsFunc(scanned, func(d *diag.Diagnostic) bool { return e.Start <= d.At.Start && d.At.Start < e.End })
		if n := len(all); n > 0 && all[n-1].damaged && !strings.ContainsRune(";}", rune(p.text[all[n-1].End-1])) {
			e.damaged = true // its attributes may have gone with the one before
		}
		all = append(all, e)
		// What cannot start a declaration may be the rest of the one before, which a stray brace has cut short.
		for i := len(all) - 1; e.damaged && i > 0 && !all[i].opensDeclaration(); i-- {
			all[i-1].damaged = true
		}
	}
	return all
}

// lacksSemicolon reports whether an error is a missing semicolon with a blank in its place.
func (p *parser) lacksSemicolon(d *diag.Diagnostic) bool {
	return d.Fix == ";" && int(d.At.Start) < len(p.text) && strings.ContainsRune(" \t\r\n", rune(p.text[d.At.Start]))
}

// opensDeclaration reports whether an extent starts as only a declaration at module scope does.
func (e *extent) opensDeclaration() bool {
	return slices.Contains([]Token{at, KwFn, KwStruct, KwAlias, KwOverride}, e.first.kind) ||
		e.first.kind == KwVar && e.second.kind == templateStart
}

// Errors returns the errors of the repaired file that are the author's too, at their places in the author's file.
func (r *Repair) Errors(all diag.List) (kept diag.List) {
	for _, d := range all {
		if d.Severity != diag.Error || d.At.File != r.File || r.doubtful[d.At.Text()] && strings.HasPrefix(d.Message, "cannot find ") {
			continue
		}
		d.At.File = r.original
		for i := range d.Notes {
			if d.Notes[i].At.File == r.File {
				d.Notes[i].At.File = r.original
			}
		}
		kept = append(kept, d)
	}
	return kept
}
