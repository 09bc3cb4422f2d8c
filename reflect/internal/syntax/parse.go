package syntax

import (
	"sync"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// The limits of the parser.
const (
	MaxFileSize   = 8 << 20 // bytes
	MaxBlockDepth = 127     // blocks inside one another, within a function's body
	MaxExprDepth  = 512     // levels of an expression's tree; a+b+c has three
	maxErrors     = 50      // reported for one file
)

// A Mode says which language to read.
type Mode struct {
	wesl       bool
	features   map[string]bool
	recovering bool
	others     *bool // the value of a feature that is not among those
}

// WGSL is the language as WebGPU takes it.
var WGSL Mode

// WESL is WGSL with imports and conditions. What the conditions exclude, given
// the features, is left out of the tree. What a feature with no value could keep is kept.
func WESL(features map[string]bool) Mode { return Mode{wesl: true, features: features} }

// Otherwise returns the mode with one value for all the features that have none.
func (m Mode) Otherwise(on bool) Mode {
	m.others = &on
	return m
}

type parser struct {
	scanner
	*arena
	mode Mode

	pos  int    // the index of tok
	tok  lexeme // the next token
	last int32  // where the token before it ends

	depths
	height int // of the expression parsed last

	skipped       bool       // part of the last function, so its braces may have been miscounted
	lacksBraces   bool       // more open than close, which only a recovering parser asks
	open          *Condition // the innermost
	afterTemplate int        // the token after the last template list that may have been two comparisons
}

// depths says how far in the parser is.
type depths struct {
	blocks, exprs int
	declBlocks    int // blocks of declarations, under a condition
	excluded      int // nodes that a condition leaves out
}

var (
	// arenas has the memory of released trees.
	arenas = sync.Pool{New: func() any { return new(arena) }}
	// scratches has the buffers that no tree refers to.
	scratches = sync.Pool{New: func() any { return new(scratch) }}
)

// maxKeptTokens keeps the buffer of a large file from being held while its tree is checked.
const maxKeptTokens = 1 << 16

func (m Mode) arena() *arena {
	if m.wesl || m.recovering {
		return new(arena) // the tree will be kept for its importers, so it takes no more than it needs
	}
	return arenas.Get().(*arena)
}

// Parse parses a module. If there are errors, the tree is nil, unless the mode is recovering.
func Parse(src *diag.File, mode Mode) (*File, diag.List) {
	buffers, memory := scratches.Get().(*scratch), mode.arena()
	defer scratches.Put(buffers)
	tree := &File{Source: src, Comments: memory.commentBuffer, names: memory.nameBuffer, arena: memory}
	p := &parser{scanner: newScanner(tree, *buffers), arena: memory, mode: mode}
	p.recovering = mode.recovering
	if p.checkText() {
		p.scan()
		p.tok, p.lacksBraces = p.tokens[0], p.recovering && p.countBraces() > 0
		p.module()
	}
	*buffers = (scratch{p.tokens[:0], p.pending[:0], p.words})
	if cap(p.tokens) > maxKeptTokens {
		*buffers = scratch{}
	}
	if len(p.errors) > 0 {
		p.tree.Release()
		return nil, p.errors.Sorted()
	}
	return p.tree, nil
}

// Release lets a later Parse use the memory of the tree, none of which may be
// used again. It is optional.
func (f *File) Release() {
	f.arena.commentBuffer, f.arena.nameBuffer = f.Comments[:0], f.names[:0]
	f.arena.reset()
	arenas.Put(f.arena)
	*f = File{}
}

// next consumes a token, which is not the end of the file, and returns its span.
func (p *parser) next() Span {
	s := p.tok.span
	p.pos++
	p.last, p.tok = s.End, p.tokens[p.pos]
	return s
}

// peek returns the kind of the token after the next.
func (p *parser) peek() Token { return p.tokens[min(p.pos+1, len(p.tokens)-1)].kind }

func (p *parser) accept(kind Token) bool {
	if p.tok.kind != kind {
		return false
	}
	p.next()
	return true
}

// expect consumes a token that must come, in the place that where describes.
func (p *parser) expect(kind Token, where string) Span {
	if p.tok.kind != kind {
		p.failExpecting("`" + kind.String() + "` " + where)
		return Span{Start: p.last, End: p.last}
	}
	return p.next()
}

// more ends an item of a list between brackets, and reports whether another
// follows. If none does, it has consumed the closing bracket.
func (p *parser) more(open Span, closing Token) bool {
	if p.accept(comma) {
		return !p.accept(closing)
	}
	if !p.accept(closing) {
		p.failUnclosed(open, "`,` or `"+closing.String()+"`")
	}
	return false
}

// closing consumes the bracket that matches open.
func (p *parser) closing(open Span, kind Token) {
	if !p.accept(kind) {
		p.failUnclosed(open, "`"+kind.String()+"`")
	}
}

// semicolon ends a statement or a declaration. One that is missing at the end
// of a line does not stop the parser.
func (p *parser) semicolon(after string) {
	if p.accept(semicolon) {
		return
	}
	if kind := p.tok.kind; kind == illegal || kind != rBrace && kind != eof && !p.startsLine(p.pos) {
		p.failExpecting("`;` after " + after)
	}
	p.errorf(Span{Start: p.last, End: p.last}, "expected `;` after %s", after).Fix = ";"
}

// name consumes an identifier.
func (p *parser) name(what string) Name {
	if p.tok.kind != identifier && !p.badName(what) {
		return p.missingName()
	}
	return p.word()
}

// word consumes the next token as a name.
func (p *parser) word() Name {
	symbol := p.tok.symbol
	return Name{p.next(), symbol}
}

// contextName consumes a name that means something only where it stands, and
// so may be spelt like a keyword or a reserved word.
func (p *parser) contextName(what string) Name {
	if p.tok.symbol == 0 || p.tok.kind == underscore || p.startsNextPart() {
		p.failExpecting(what)
		return p.missingName()
	}
	return p.word()
}

// node returns the base of a node that runs from start to the last token.
func (p *parser) node(start int32) Base {
	p.tree.NumNodes++
	return Base{Span{Start: start, End: p.last}, int32(p.tree.NumNodes - 1)}
}

func (p *parser) source(s Span) string { return p.text[s.Start:s.End] }
