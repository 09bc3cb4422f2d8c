package format

import (
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// A token is a piece of the file, with the part that it plays where it stands.
type token struct {
	text   string
	role   role
	breaks int // the line breaks before it

	inAttribute bool
	nextCode    *token // of a comment: the next token that is not one, or nil
}

type role uint8

const (
	operator role = iota // has a space on each side
	prefix               // has none after it
	suffix               // has none before it
	joiner               // has none on either side
	keyword
	name
	number
	comment

	openGroup // a parenthesis that follows no name
	openList  // of arguments, parameters, an index or a template list
	closeList // of either of those
	openBlock
	openMembers
	closeBlock // of either of those
	openImports
	closeImports
)

func (r role) opens() bool { return r.opensBracket() || r == openBlock || r == openMembers }

func (r role) closes() bool { return r.closesBracket() || r == closeBlock }

// opensBracket and closesBracket are true of the brackets that have no space on their inner side.
func (r role) opensBracket() bool { return r == openGroup || r == openList || r == openImports }

func (r role) closesBracket() bool { return r == closeList || r == closeImports }

// tokens gives each piece of a file that parses its role. It needs no tree, which would lack what conditions exclude.
func tokens(text string, pieces []syntax.Piece) []token {
	all := make([]token, len(pieces))
	var r reader
	var end int32
	for i, piece := range pieces {
		t := &all[i]
		t.text, t.breaks = text[piece.Span.Start:piece.Span.End], countBreaks(text[end:piece.Span.Start])
		end = piece.Span.End
		if piece.Class == syntax.ClassComment {
			t.text, t.role = strings.TrimRight(t.text, " \t"), comment
		} else {
			r.read(t, piece.Class)
		}
	}
	var next *token
	for i := len(all) - 1; i >= 0; i-- {
		if all[i].role == comment {
			all[i].nextCode = next
		} else {
			next = &all[i]
		}
	}
	return all
}

func countBreaks(blank string) (count int) {
	for blank != "" {
		size := diag.LineBreak(blank)
		if size > 0 {
			count++
		}
		blank = blank[max(size, 1):]
	}
	return count
}

// A reader knows as much of what came before a token as its role depends on.
type reader struct {
	last, beforeLast token
	imports          int // open braces of an import
	arguments        int // open brackets of an attribute
}

func (r *reader) read(t *token, class syntax.Class) {
	namesAttribute := r.last.text == "@" || r.beforeLast.text == "@" && r.last.text == "!"
	switch {
	case class == syntax.ClassSign, class == syntax.ClassTemplate:
		t.role = r.signRole(t.text, class == syntax.ClassTemplate)
	case class == syntax.ClassNumber:
		t.role = number
	case class == syntax.ClassKeyword && !namesAttribute:
		t.role = keyword
	default:
		t.role = name
	}
	t.inAttribute = t.text == "@" || namesAttribute || r.arguments > 0 || t.role == openList && r.beforeLast.text == "@"
	switch {
	case t.role == openImports:
		r.imports++
	case t.role == closeImports:
		r.imports--
	case t.inAttribute && t.role.opens():
		r.arguments++
	case t.inAttribute && t.role.closes():
		r.arguments--
	}
	r.beforeLast, r.last = r.last, *t
}

func (r *reader) signRole(sign string, ofTemplate bool) role {
	switch sign {
	case ",", ";", ":", "++":
		return suffix
	case ".", "::":
		return joiner
	case "@", "!", "~":
		return prefix
	case "-", "*", "&":
		if !r.afterOperand() {
			return prefix
		}
	case "--": // a decrement, or two minus signs that must stay one token
		if !r.afterOperand() {
			return prefix
		}
		return joiner
	case "<":
		if ofTemplate {
			return openList
		}
	case ">":
		if ofTemplate {
			return closeList
		}
	case "(", "[":
		takesArguments := r.beforeLast.text == "@" && r.last.text != "else" || r.last.text == "diagnostic"
		if takesArguments || r.afterOperand() {
			return openList
		}
		return openGroup
	case ")", "]":
		return closeList
	case "{":
		return r.braceRole()
	case "}":
		if r.imports > 0 {
			return closeImports
		}
		return closeBlock
	}
	return operator
}

func (r *reader) braceRole() role {
	switch {
	case r.last.text == "::", r.last.text == "import":
		return openImports
	case r.beforeLast.text == "struct":
		return openMembers
	}
	return openBlock
}

// afterOperand reports whether the last token ends an expression.
func (r *reader) afterOperand() bool {
	endsAttribute := r.last.inAttribute && r.arguments == 0
	return !endsAttribute && (r.last.role == name || r.last.role == number || r.last.role == closeList)
}

// spaced reports whether a space stands between two neighbours on a line.
func spaced(a, b token) bool {
	switch {
	case wouldMerge(a, b):
		return true
	case a.role == openBlock, a.role == openMembers:
		return b.role != closeBlock
	case a.role.opensBracket(), b.role.closesBracket(), b.role == suffix:
		return false
	case a.role == comment, b.role == comment:
		return true
	}
	return a.role != prefix && a.role != joiner && b.role != joiner && b.role != openList
}

// wouldMerge reports whether two tokens that take no space by their roles would be read as others without one.
func wouldMerge(a, b token) bool {
	switch a.text {
	case "-", "&":
		return b.text[0] == a.text[0]
	}
	return a.role == number && b.text == "."
}
