package syntax

import (
	"slices"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// A Cursor is what the tokens before an offset say about the word that is written there.
type Cursor struct {
	Word  Span // up to the offset
	Place Place

	Subject int32    // AtMember: where the expression before the period ends
	Path    []Name   // InImport, InPath
	Keyword Token    // AtExtension
	Attr    AttrKind // InAttribute
	Head    Name     // InTemplate: the name before the <, which may yet be a comparison

	// Callee is the name of the innermost call that is open, if any. Argument counts the commas of that, or of the list of an attribute or a var.
	Callee   Name
	Argument int
}

// A Place says what kind of word comes next.
type Place uint8

// The places.
const (
	Nowhere Place = iota // in a comment or a number, or at a name that is being declared
	AtStart              // of a statement, a field or a declaration
	AtValue
	AtType
	AtMember
	AtAttribute
	AtExtension
	InAttribute
	InCondition
	InImport
	InPath
	InTemplate
	InVarTemplate
)

// CursorAt returns the cursor at an offset of a file.
func CursorAt(src *diag.File, offset int32) Cursor {
	s := newScanner(&File{Source: diag.NewFile(src.Name, src.Text[:offset])}, scratch{})
	s.recovering = true
	s.scan()
	c, before := Cursor{Word: Span{Start: offset, End: offset}}, tokenList(s.tokens[:len(s.tokens)-1])
	if last := before.back(1); last.kind == rBrace && last.span.Start == offset { // it ends a directive, which goes on
		before = before[:len(before)-1]
	}
	inComment := slices.ContainsFunc(s.tree.Comments, func(comment Span) bool { return comment.End == offset && src.Text[comment.Start+1] == '/' })
	last := before.back(1)
	inToken := last.span.End == offset && (last.kind == number || last.kind == illegal)
	if last.symbol != 0 && last.span.End == offset {
		c.Word, before = last.span, before[:len(before)-1]
	}
	c.findCall(before)
	if !inComment && !inToken {
		c.Place = c.placeAfter(before)
	}
	return c
}

type tokenList []lexeme

// back returns the n'th token from the end, or else one of the kind eof.
func (l tokenList) back(n int) lexeme {
	if n > len(l) {
		return lexeme{}
	}
	return l[len(l)-n]
}

func (t lexeme) name() Name { return Name{t.span, t.symbol} }

// opener returns the tokens up to and with the innermost bracket or < that the last statement has left open, and the commas since.
func (l tokenList) opener() (upTo tokenList, commas int) {
	depth := 0
	for i, t := range slices.Backward(l) {
		switch t.kind {
		case semicolon, lBrace, rBrace:
			return nil, 0
		case rParen, rBracket, templateEnd:
			depth++
		case lParen, lBracket, templateStart:
			depth--
			if depth < 0 {
				return l[:i+1], commas
			}
		case comma:
			if depth == 0 {
				commas++
			}
		}
	}
	return nil, 0
}

func (c *Cursor) findCall(before tokenList) {
	for before, c.Argument = before.opener(); before != nil; before, c.Argument = before[:len(before)-1].opener() {
		callee := before[:len(before)-1]
		if callee.back(1).kind == templateEnd {
			callee, _ = callee[:len(callee)-1].opener()
			callee = callee[:max(len(callee)-1, 0)]
		}
		switch lead := callee.back(2).kind; {
		case before.back(1).kind != lParen:
		case lead == at, lead == KwFn, callee.back(1).kind == KwDiagnostic:
			return
		case callee.back(1).kind == identifier:
			c.Callee = callee.back(1).name()
			return
		}
	}
}

func (c *Cursor) placeAfter(before tokenList) Place {
	last := before.back(1)
	if path, ok := before.importPath(); ok {
		c.Path = path
		if last.symbol == symImport || last.kind == colonColon || last.kind == lBrace || last.kind == comma {
			return InImport
		}
		return Nowhere
	}
	switch last.kind {
	case period:
		c.Subject = before.back(2).span.End
		return AtMember
	case at:
		return AtAttribute
	case colonColon:
		for ; before.back(1).kind == colonColon && before.back(2).symbol != 0; before = before[:len(before)-2] {
			c.Path = append(c.Path, before.back(2).name())
		}
		slices.Reverse(c.Path)
		return InPath
	case KwFn, KwStruct, KwAlias, KwOverride, KwVar, KwLet, KwConst, templateEnd:
		return Nowhere
	case colon, arrow:
		return AtType
	}
	if place := c.placeInList(before); place != Nowhere {
		return place
	}
	bare := before.withoutAttrs()
	switch kind := bare.back(1).kind; {
	case kind == arrow, kind == Equal && bare.back(3).kind == KwAlias:
		return AtType
	case kind == eof, kind == semicolon, kind == lBrace, kind == rBrace, kind == KwElse, bare.back(1).symbol == symPublic:
		return AtStart
	}
	return AtValue
}

// placeInList returns the place if it is in the list of an attribute, a template or a directive.
func (c *Cursor) placeInList(before tokenList) Place {
	for open, _ := before.opener(); open != nil; open, _ = open[:len(open)-1].opener() {
		switch head := open.back(2); {
		case head.kind == KwDiagnostic:
			c.Attr = AttrDiagnostic
			return InAttribute
		case open.back(3).kind != at:
		case isCondition(head.symbol):
			return InCondition
		case int(head.symbol) < len(attrKinds):
			c.Attr = attrKinds[head.symbol]
			return InAttribute
		}
	}
	commas := 0
	for ; before.back(1).kind == comma; commas++ { // back to the start of a list of words and types
		before = before[:len(before)-1]
		if before.back(1).kind == templateEnd {
			before, _ = before[:len(before)-1].opener()
			before = before[:max(len(before)-1, 0)]
		}
		before = before[:max(len(before)-1, 0)]
	}
	switch last := before.back(1); {
	case last.kind == KwEnable, last.kind == KwRequires:
		c.Keyword = last.kind
		return AtExtension
	case last.kind == Less && before.back(2).kind == KwVar:
		c.Argument = commas
		return InVarTemplate
	case last.kind == Less:
		c.Head = before.back(2).name()
		return InTemplate
	}
	return Nowhere
}

func (l tokenList) withoutAttrs() tokenList {
	for {
		rest := l
		if rest.back(1).kind == rParen {
			rest, _ = rest[:len(rest)-1].opener()
			rest = rest[:max(len(rest)-1, 0)]
		}
		if rest.back(2).kind != at {
			return l
		}
		l = rest[:len(rest)-2]
	}
}

// importPath returns the path that the next word would extend, if the tokens end within an import.
func (l tokenList) importPath() (path []Name, ok bool) {
	start := len(l)
	for start > 0 && l[start-1].symbol != symImport {
		start--
		if !slices.Contains([]Token{identifier, reserved, colonColon, lBrace, rBrace, comma, Star}, l[start].kind) {
			return nil, false
		}
	}
	lengths := []int{0} // of the path at each open brace
	for _, t := range l[start:] {
		switch t.kind {
		case identifier, reserved:
			path = append(path, t.name())
		case lBrace:
			lengths = append(lengths, len(path))
		case rBrace:
			lengths = lengths[:max(len(lengths)-1, 1)]
		case comma:
			path = path[:lengths[len(lengths)-1]]
		}
	}
	return path, start > 0
}

// CheckName says why a text cannot name a declaration, or returns nil.
func CheckName(text string) *diag.Diagnostic {
	source := diag.NewFile("", "alias "+text+" = f32;")
	tree, faults := Parse(source, WGSL)
	if tree != nil {
		defer tree.Release()
	}
	switch {
	case tree != nil && tree.Text(NameOf(tree.Decls[0]).Span) == text:
		return nil
	case tree == nil && faults[0].At.Text() == text && faults[0].Help != "":
		return faults[0]
	}
	return diag.Errorf(diag.Location{}, "`%s` is not a name in WGSL", Clip(text))
}
