// Package format lays out WGSL and WESL in one standard form, as wgslgen fmt does.
//
// It changes only white space. It indents by four spaces, spaces the tokens of each line, and lines up the
// comments that end neighbouring lines. It neither joins nor breaks lines, so a directive stays with its declaration.
package format

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

const (
	byteOrderMark = "\ufeff"
	indentation   = "    "

	// maxAligned is the width past which a line does not push its neighbours' comments to the right.
	maxAligned = 100
)

// Source returns a shader in the standard form. It keeps a byte-order mark, and CRLF if the first line ends in it.
// The shader need not be valid, but it must parse: if not, the error is a reflect.Diagnostics, in which name stands for the file.
func Source(name string, src []byte) ([]byte, error) {
	text, marked := strings.CutPrefix(string(src), byteOrderMark)
	pieces, faults := syntax.Pieces(diag.NewFile(name, text))
	if faults != nil {
		return nil, faults
	}
	out := bytes.NewBuffer(make([]byte, 0, len(src)))
	if marked {
		out.WriteString(byteOrderMark)
	}
	write(out, layOut(tokens(text, pieces)), lineEnding(text, pieces))
	return out.Bytes(), nil
}

// lineEnding returns CRLF if that is the first line ending outside a comment.
func lineEnding(text string, pieces []syntax.Piece) string {
	for i, piece := range pieces {
		gap := text[piece.Span.End:]
		if i+1 < len(pieces) {
			gap = text[piece.Span.End:pieces[i+1].Span.Start]
		}
		if before, _, found := strings.Cut(gap, "\n"); found {
			if strings.HasSuffix(before, "\r") {
				return "\r\n"
			}
			break
		}
	}
	return "\n"
}

// A line is a line of the result. Only a block comment can put a line break within it.
type line struct {
	afterBlank bool
	indent     int
	code       []byte
	comment    string // a line comment that follows the code
}

// layOut makes the lines of a file.
func layOut(tokens []token) []line {
	var lines []line
	nest := newNesting()
	for i, t := range tokens {
		starts := i == 0 || t.breaks > 0
		if starts {
			lines = append(lines, line{afterBlank: i > 0 && t.breaks > 1, indent: nest.indentOf(t)})
		}
		switch l := &lines[len(lines)-1]; {
		case !starts && strings.HasPrefix(t.text, "//"):
			l.comment = t.text
		case !starts && spaced(tokens[i-1], t):
			l.code = append(append(l.code, ' '), t.text...)
		default:
			l.code = append(l.code, t.text...)
		}
		nest.pass(t, lines[len(lines)-1].indent, starts)
	}
	return lines
}

func write(out *bytes.Buffer, lines []line, ending string) {
	for len(lines) > 0 {
		count, width := aligned(lines)
		for _, l := range lines[:count] {
			if l.afterBlank {
				out.WriteString(ending)
			}
			for range l.indent {
				out.WriteString(indentation)
			}
			out.Write(l.code)
			if l.comment != "" {
				out.WriteString(strings.Repeat(" ", 1+width-l.width()))
				out.WriteString(l.comment)
			}
			out.WriteString(ending)
		}
		lines = lines[count:]
	}
}

// aligned returns how many of the first lines have their comments in one column, and the width of their code.
func aligned(lines []line) (count, width int) {
	first := lines[0]
	count, width = 1, first.width()
	if !first.canAlign() {
		return count, width
	}
	for _, l := range lines[1:] {
		if l.afterBlank || l.indent != first.indent || !l.canAlign() {
			break
		}
		count, width = count+1, max(width, l.width())
	}
	return count, width
}

func (l line) width() int { return l.indent*len(indentation) + utf8.RuneCount(l.code) }

func (l line) canAlign() bool {
	return l.comment != "" && l.width() <= maxAligned && !bytes.Contains(l.code, []byte("\n"))
}
