package syntax

import (
	"slices"
	"strings"
)

// A recovering parser takes what is missing to be there, and steps over what cannot be. So it keeps the
// statement that is being typed, which is the one that an editor is asked about. It reports no errors:
// the place and the cause of one are clearer to a parser that stops at it.

// Missing is the symbol of a name that is not there. Its span is empty, and it also stands for a missing expression or type.
var Missing = Predeclare("?")

// maxIgnored is how many errors a recovering parser takes before it passes over the rest of the file.
const maxIgnored = 10_000

// Recovering returns a mode in which any text has a tree. There, the arguments of print and assert
// directives are statements in a block, and a feature that has no value is false.
func (m Mode) Recovering() Mode {
	m.recovering = true
	if m.others == nil {
		m.others = new(false)
	}
	return m
}

// giveUp abandons the statement after an error, unless the parser is recovering.
func (p *parser) giveUp() {
	if !p.recovering {
		panic(toStatement)
	}
}

// gap returns the place of what is missing. The nodes around it reach to the next token, and so take in the cursor.
func (p *parser) gap() Span {
	p.last = p.tok.span.Start
	return Span{Start: p.last, End: p.last}
}

func (p *parser) missingName() Name { return Name{p.gap(), Missing} }

func (p *parser) missingExpr() *Ident {
	id := p.idents.New()
	id.Name = p.missingName()
	id.Base = p.exprNode(p.last, 0)
	return id
}

// dropped returns a statement for an expression that stands alone.
func (p *parser) dropped(start int32, x Expr) Stmt {
	return &Assign{Base: p.node(start), Op: Equal, RHS: x}
}

// advanceFrom steps over a token if nothing has been made of it since the parser was there.
func (p *parser) advanceFrom(pos int) {
	if p.pos == pos && p.tok.kind != eof {
		p.next()
	}
}

// leftOpen reports whether a recovering parser has come to the end of the file, or to the next declaration,
// while it is inside one. A var or a const is taken for that only in a function that may lack its brace.
func (p *parser) leftOpen() bool {
	if !p.recovering {
		return false
	}
	i := p.pos
	for p.tokens[i].kind == at && p.tokens[i+1].symbol != 0 {
		i = p.pastArguments(i + 2)
	}
	if symbol := p.tokens[i].symbol; symbol == symPublic || symbol == symPrivate {
		i++
	}
	switch p.tokens[i].kind {
	case KwFn, KwStruct, KwAlias, KwOverride:
		return p.blocks == 0 || p.tokens[i+1].kind == identifier
	case KwVar, KwConst, KwConstAssert:
		return p.blocks == 0 || p.lacksBraces && (p.tok.span.Start == 0 || p.text[p.tok.span.Start-1] == '\n')
	}
	return p.tok.kind == eof
}

// fieldsLeftOpen is leftOpen for members or parameters.
func (p *parser) fieldsLeftOpen() bool {
	return p.recovering && (p.tok.kind == lBrace || p.tok.kind == rBrace || p.tok.kind == arrow || p.leftOpen())
}

// casesLeftOpen is leftOpen for the clauses of a switch. It steps over a keyword that is half typed.
func (p *parser) casesLeftOpen() bool {
	if !p.recovering {
		return false
	}
	if p.tok.kind == identifier && p.startsLine(p.pos+1) {
		p.next()
	}
	return p.leftOpen() || p.tok.kind != KwCase && p.tok.kind != KwDefault && p.tok.kind != rBrace && (p.tok.kind != at || p.peek() == Not)
}

// pastArguments returns the token after the list in parentheses that starts at another, if one does.
func (p *parser) pastArguments(i int) int {
	for depth := 0; p.tokens[i].kind == lParen || depth > 0; i++ {
		switch p.tokens[i].kind {
		case lParen:
			depth++
		case rParen:
			depth--
		case at, semicolon, lBrace, rBrace, eof:
			return i
		}
	}
	return i
}

// startsNextPart reports whether a recovering parser that wants a name has come to the next field or declaration instead.
func (p *parser) startsNextPart() bool {
	return p.recovering && (p.peek() == colon || slices.Contains([]Token{KwFn, KwStruct, KwAlias, KwOverride, KwVar, KwLet, KwConst}, p.tok.kind))
}

func (s *scanner) countBraces() (open int) {
	for _, t := range s.tokens {
		switch t.kind {
		case lBrace:
			open++
		case rBrace:
			open--
		}
	}
	return open
}

// lineComment scans a comment that starts with //.
func (s *scanner) lineComment(start int) int {
	text, end := s.text, lineEnd(s.text, start)
	if !s.recovering || len(text) < len(s.file.Text) || !strings.HasPrefix(text[start:], DirectivePrefix) {
		return s.comment(start, end)
	}
	args := wordEnd(text, start+len(DirectivePrefix))
	if name := text[start+len(DirectivePrefix) : args]; name != "print" && name != "assert" {
		return s.comment(start, end)
	}
	s.discover(lBrace)
	s.text = text[:end]
	s.scanFrom(s.emit(lBrace, start, args))
	s.text = text
	return s.emit(rBrace, end, end)
}
