package syntax

import (
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// A reporter collects the errors of a file, up to a limit.
type reporter struct {
	file   *diag.File
	errors diag.List
	named  map[Symbol]bool // the names that have had their one error

	recovering bool // errors are only counted
	ignored    int
}

func (r *reporter) full() bool { return len(r.errors) > maxErrors || r.ignored > maxIgnored }

// errorf reports an error, unless the last was at the same place.
func (r *reporter) errorf(s Span, format string, args ...any) *diag.Diagnostic {
	if r.recovering {
		r.ignored++
		return new(diag.Diagnostic)
	}
	at := r.file.At(s)
	switch n := len(r.errors); {
	case r.full(), n > 0 && r.errors[n-1].At.Start == at.Start:
	case n == maxErrors:
		r.errors.Errorf(at, "too many errors; the rest are not shown")
	default:
		return r.errors.Errorf(at, format, args...)
	}
	return new(diag.Diagnostic)
}

// once reports whether no error has been about this name yet.
func (r *reporter) once(name Symbol) bool {
	if r.named == nil {
		r.named = map[Symbol]bool{}
	}
	seen := r.named[name]
	r.named[name] = true
	return !seen
}

// A bailout is the panic that abandons a construct after an error.
type bailout uint8

const (
	toStatement bailout = iota // carry on with the next statement, or else declaration
	toModule                   // carry on with the next declaration
)

// Clip shortens source text for a message.
func Clip(text string) string {
	if len(text) > 60 {
		return strings.ToValidUTF8(text[:50], "") + "..."
	}
	return text
}

// expected reports that the next token is not what was wanted.
func (p *parser) expected(what string) *diag.Diagnostic {
	switch {
	case p.tok.kind == illegal, p.tok.kind == eof && p.pos > 0 && p.tokens[p.pos-1].kind == illegal:
		return new(diag.Diagnostic) // the scanner has reported it
	case len(p.errors) > 0 && p.errors[len(p.errors)-1].At.End == p.last && p.tok.kind != eof && !p.startsLine(p.pos):
		return new(diag.Diagnostic) // it is likely the last error again
	case p.tok.kind == eof:
		return p.errorf(Span{Start: p.last, End: p.last}, "expected %s, found the end of the file", what)
	}
	found := p.source(p.tok.span)
	d := p.errorf(p.tok.span, "expected %s, found `%s`", what, Clip(found))
	d.Help = habits[found]
	kind := p.tok.kind
	if kind == templateStart || kind == templateEnd || (kind == identifier || kind == number) && p.afterTemplate == p.pos && p.pos > 0 {
		d.Help = "`<` and `>` are read here as a template list; if they compare, put each comparison in parentheses"
	}
	return d
}

// habits helps with words and signs that other languages use.
var habits = map[string]string{
	"as":          "convert a value by calling the type, as in `f32(x)`",
	"do":          "write `loop { ... continuing { break if done; } }`",
	"elif":        "write `else if`",
	"elseif":      "write `else if`",
	"fallthrough": "list the values in one clause, as in `case 1, 2 { ... }`",
	"mut":         "a variable that changes is declared with `var`",
	"type":        "a type is given another name with `alias`",
	"typedef":     "a type is given another name with `alias`",
	"uniform":     "write `@group(0) @binding(0) var<uniform> name: Type;`",
	"void":        "a function with no result is written `fn name() { ... }`",
	"++":          "`++` follows its variable, in a statement of its own",
	"--":          "`--` follows its variable, in a statement of its own",
}

func (p *parser) failExpecting(what string) {
	p.expected(what)
	p.giveUp()
}

// failUnclosed fails at a token that neither goes on with nor closes a bracket.
func (p *parser) failUnclosed(open Span, what string) {
	d := p.expected(what)
	if p.tok.kind == Equal {
		d.Helpf("an assignment is not an expression; to compare, write `==`")
	}
	if p.tok.kind == eof || p.file.Line(open.Start) != p.file.Line(p.tok.span.Start) {
		d.Notef(p.file.At(open), "this `%s` is still open", p.source(open))
	}
	p.giveUp()
}

// badName reports a token that cannot be a name. It returns true if the token is a
// word, which the caller then takes as one.
func (p *parser) badName(what string) bool {
	word := p.source(p.tok.span)
	switch kind := p.tok.kind; {
	case kind == reserved && habits[word] != "" && (p.peek() == identifier || p.peek() == lBrace):
		p.failExpecting(what)
	case kind == reserved && word[0] == '_':
		if p.once(p.tok.symbol) {
			p.errorf(p.tok.span, "a name cannot start with two underscores")
		}
	case kind == reserved:
		if p.once(p.tok.symbol) {
			d := p.errorf(p.tok.span, "`%s` is a reserved word, so it cannot be a name", word)
			d.Helpf("rename it, to `%s_` for one", word)
		}
	case kind >= KwAlias && slices.Contains([]Token{colon, Equal, lParen}, p.peek()) && kind != KwFn:
		p.once(p.tok.symbol)
		p.errorf(p.tok.span, "`%s` is a keyword, so it cannot be a name", word).Helpf("rename it, to `%s_` for one", word)
	default:
		p.failExpecting(what)
		return false
	}
	return true
}

// startsLine reports whether a token is the first on its line.
func (p *parser) startsLine(i int) bool {
	if i == 0 {
		return true
	}
	gap := p.text[p.tokens[i-1].span.End:p.tokens[i].span.Start]
	return lineEnd(gap, 0) < len(gap)
}

// skipTo makes a token the next.
func (p *parser) skipTo(i int) {
	p.pos, p.tok, p.last = i, p.tokens[i], p.tokens[max(i-1, 0)].span.End
}

// recoverStatement is deferred by the parser of a statement that starts at a
// token. After a failure it skips what is left of the statement.
func (p *parser) recoverStatement(first int, before depths) {
	failure := recover()
	if failure == nil {
		return
	}
	if failure != toStatement || p.full() {
		panic(failure)
	}
	p.depths, p.skipped = before, true
	braces, inHeader := 0, false
	for i := first; ; i++ {
		kind, past := p.tokens[i].kind, i >= p.pos
		switch {
		case kind == eof, past && i > first && (kind == KwFn || kind == KwStruct):
			p.skipTo(i)
			panic(toModule)
		case kind == KwFor:
			inHeader = true
		case kind == lBrace:
			braces, inHeader = braces+1, false
		case kind == rBrace && braces == 0:
			p.skipTo(i)
			return
		case kind == rBrace:
			braces--
		}
		ends := kind == semicolon && !inHeader || kind == rBrace || kind == illegal && p.text[p.tokens[i].span.Start] == '#'
		if past && braces == 0 && ends && !slices.Contains([]Token{KwElse, semicolon, comma, rParen}, p.tokens[i+1].kind) {
			p.skipTo(i + 1)
			return
		}
	}
}

// recoverDeclaration is recoverStatement for module scope. It skips to what
// looks like the start of a declaration.
func (p *parser) recoverDeclaration(first int, before depths) {
	failure := recover()
	if failure == nil {
		return
	}
	if _, ok := failure.(bailout); !ok {
		panic(failure)
	}
	p.depths = before
	i, braces, parens := first, 0, 0
	for ; p.tokens[i].kind != eof; i++ {
		kind := p.tokens[i].kind
		endsBlock := kind == rBrace && braces == 0 && p.declBlocks > 0
		if i >= p.pos && i > first && !p.full() && (endsBlock || p.startsDeclaration(i, braces, parens)) {
			break
		}
		switch kind {
		case lBrace:
			braces, parens = braces+1, 0
		case rBrace:
			braces = max(braces-1, 0)
		case lParen:
			parens++
		case rParen:
			parens = max(parens-1, 0)
		case semicolon:
			parens = 0
		}
	}
	p.skipTo(i)
}

func (p *parser) startsDeclaration(i, braces, parens int) bool {
	switch p.tokens[i].kind {
	case KwFn, KwStruct, KwAlias, KwOverride:
		return p.tokens[i+1].kind == identifier
	case at, KwVar, KwConst, KwConstAssert, KwEnable, KwRequires, KwDiagnostic:
		before := p.tokens[i-1].kind
		return braces == 0 && parens == 0 && (before == semicolon || before == rBrace || p.startsLine(i) && before != arrow)
	}
	return false
}

// failUnclosedBlock fails at the end of the file, or at a declaration, inside
// braces. The brace that lacks its match is likely the first whose match is
// indented less than itself.
func (p *parser) failUnclosedBlock(open Span) {
	if p.skipped {
		panic(toModule)
	}
	var stack []Span
	suspect := open
	for _, t := range p.tokens[:p.pos] {
		switch n := len(stack); {
		case t.span.Start <= open.Start:
		case t.kind == lBrace:
			stack = append(stack, t.span)
		case t.kind == rBrace && n > 0:
			if suspect == open && p.indent(t.span) < p.indent(stack[n-1]) {
				suspect = stack[n-1]
			}
			stack = stack[:n-1]
		}
	}
	p.expected("`}`").Notef(p.file.At(suspect), "this `{` seems to lack its `}`")
	panic(toModule)
}

// indent returns how many blanks start the line of a span.
func (p *parser) indent(s Span) int {
	line := p.text[p.file.LineStarts()[p.file.Line(s.Start)-1]:]
	line = line[:min(len(line), 4*MaxBlockDepth)]
	return len(line) - len(strings.TrimLeft(line, " \t"))
}
