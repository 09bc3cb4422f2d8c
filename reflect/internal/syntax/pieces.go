package syntax

import "github.com/wgslgen/wgslgen/internal/diag"

// A Piece is a token or a comment. Only blank space lies between two pieces.
type Piece struct {
	Span  Span
	Class Class
}

// A Class is a broad kind of piece.
type Class uint8

// The classes of pieces.
const (
	ClassSign Class = iota
	ClassName
	ClassKeyword
	ClassNumber
	ClassTemplate // the < or > of a template list
	ClassComment
)

// Pieces returns all that is written in a file, whatever values its features
// may have. If the file does not parse as WESL, it returns the errors instead.
func Pieces(src *diag.File) ([]Piece, diag.List) {
	features := map[string]bool{}
	_, inConditions := Survey(src)
	for _, name := range inConditions {
		features[name] = true
	}
	tree := &File{Source: src, arena: new(arena)}
	p := &parser{scanner: newScanner(tree, scratch{}), arena: tree.arena, mode: WESL(features)}
	if len(features) > 0 {
		p.excluded = 1 // so that it is no error if these values leave a struct or a switch empty
	}
	if p.checkText() {
		p.scan()
		p.tok = p.tokens[0]
		p.module()
	}
	if len(p.errors) > 0 {
		return nil, p.errors.Sorted()
	}
	pieces, comments := make([]Piece, 0, len(p.tokens)+len(tree.Comments)), tree.Comments
	for _, t := range p.tokens {
		for ; len(comments) > 0 && comments[0].Start < t.span.Start; comments = comments[1:] {
			pieces = append(pieces, Piece{comments[0], ClassComment})
		}
		if t.kind != eof {
			pieces = append(pieces, Piece{t.span, classOf(t.kind)})
		}
	}
	return pieces, nil
}

func classOf(kind Token) Class {
	switch {
	case kind == identifier, kind == reserved, kind == underscore, kind == KwTrue, kind == KwFalse:
		return ClassName
	case kind == number:
		return ClassNumber
	case kind == templateStart, kind == templateEnd:
		return ClassTemplate
	case kind >= KwAlias:
		return ClassKeyword
	}
	return ClassSign
}
