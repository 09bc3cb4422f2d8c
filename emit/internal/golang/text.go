package golang

import (
	"bytes"
	"fmt"
	doccomment "go/doc/comment"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"
)

// commentWidth is the length at which our own comments are wrapped.
const commentWidth = 96

// comment returns a comment in our own words, wrapped.
func comment(format string, args ...any) jen.Code { return documented("", format, args...) }

// documented returns a comment in our own words, and then the author's.
func documented(author, format string, args ...any) jen.Code {
	if lines := commentLines(author, fmt.Sprintf(format, args...)); lines != nil {
		return jen.Comment(strings.Join(lines, "\n"))
	}
	return jen.Null()
}

func commentLines(author, own string) (lines []string) {
	line := make([]byte, 0, commentWidth)
	for word := range strings.FieldsSeq(own) {
		switch {
		case len(line) == 0:
		case len(line)+len(word) < commentWidth:
			line = append(line, ' ')
		default:
			lines, line = append(lines, string(line)), line[:0]
		}
		line = append(line, word...)
	}
	if len(line) > 0 {
		lines = append(lines, string(line))
	}
	author = strings.Trim(author, "\n")
	if strings.TrimSpace(author) != "" {
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = slices.AppendSeq(lines, strings.SplitSeq(author, "\n"))
	}
	for i := range lines {
		lines[i] = commentLine(lines[i])
	}
	return lines
}

// reformatted returns the lines of a doc comment as gofmt writes them above a declaration.
func reformatted(lines []string) (result []string) {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimPrefix(line[len("//"):], " ") + "\n")
	}
	for line := range strings.Lines(string(new(doccomment.Printer).Comment(new(doccomment.Parser).Parse(text.String())))) {
		line = strings.TrimSuffix(line, "\n")
		if line != "" && line[0] != '\t' {
			line = " " + line
		}
		result = append(result, "//"+line)
	}
	return result
}

// toolWords start the comments that Go's tools act on even after a space.
var toolWords = []string{"+build", "go:", "lint:", "nolint"}

// commentLine returns any text as a line of comment that means nothing to Go's tools.
func commentLine(text string) string {
	text = strings.Map(func(r rune) rune {
		if ' ' <= r && r <= '~' || r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return -1
	}, text)
	bare := strings.TrimLeftFunc(text, func(r rune) bool { return r == '/' || unicode.IsSpace(r) })
	if slices.ContainsFunc(toolWords, func(word string) bool { return strings.HasPrefix(bare, word) }) {
		text = "`" + text + "`"
	}
	return strings.TrimRightFunc("// "+text, unicode.IsSpace)
}

// maxPieces is the most strings that a text is joined from.
const maxPieces = 200

// placeholder stands for an expression while a file is formatted, which is slow
// for each token and each byte. No other text in a file has a control character.
const placeholder = "`\x01`"

// verbatim returns the placeholder for an expression that is already as gofmt writes
// it, and ends its line. Call it in the order in which they stand in the file.
func (w *writer) verbatim(expression string) string {
	w.hidden = append(w.hidden, expression)
	return placeholder
}

// verbatimDeclaration is verbatim for a whole declaration.
func (w *writer) verbatimDeclaration(text string) jen.Code {
	return jen.Op(standIn + w.verbatim(text))
}

// standIn makes a declaration of a placeholder, and goes with it.
const standIn = "var _ = "

// fillPlaceholders puts the expressions into a formatted file.
func (w *writer) fillPlaceholders(source []byte) ([]byte, error) {
	qualifier := "desc."
	if len(w.mapped) > 0 { // a package of the user's may have taken that name
		var name strings.Builder
		if err := descName("X").RenderWithFile(&name, w.File); err != nil {
			return nil, err
		}
		qualifier = strings.TrimSuffix(name.String(), "X")
	}
	size := len(source)
	for _, expression := range w.hidden {
		size += len(expression) + strings.Count(expression, inDesc)*len(qualifier)
	}
	filled := make([]byte, 0, size)
	for _, expression := range w.hidden {
		before, after, _ := bytes.Cut(source, []byte(placeholder))
		filled, source = append(append(filled, bytes.TrimSuffix(before, []byte(standIn))...), strings.ReplaceAll(expression, inDesc, qualifier)...), after
	}
	return append(filled, source...), nil
}

// longString returns text as a raw string, with quoted ones for what that cannot hold.
func (w *writer) longString(text string) jen.Code {
	var pieces []string
	start := 0
	for i := 0; i < len(text); {
		if c := text[i]; ' ' <= c && c <= '~' && c != '/' && c != '`' {
			i++
			continue
		}
		n := unrawable(text, i)
		if n == 0 {
			_, size := utf8.DecodeRuneInString(text[i:])
			i += size
			continue
		}
		if i > start {
			pieces = append(pieces, "`"+text[start:i]+"`")
		}
		pieces = append(pieces, strconv.Quote(text[i:i+n]))
		i, start = i+n, i+n
		if len(pieces) > maxPieces {
			return jen.Lit(text)
		}
	}
	if len(pieces) == 0 && strings.Contains(text, "\n") {
		return jen.Op(w.verbatim("`" + text + "`"))
	}
	return jen.Op(strings.Join(append(pieces, "`"+text[start:]+"`"), " + "))
}

// unrawable returns the length of what a raw string cannot hold at text[i], or 0. That includes
// the start of a line that go generate would run, as it looks inside strings too.
func unrawable(text string, i int) int {
	switch r, size := utf8.DecodeRuneInString(text[i:]); {
	case r == '/' && i > 0 && text[i-1] == '\n' && strings.HasPrefix(text[i:], "//go:"):
		return len("//")
	case r == '`' || r == utf8.RuneError || r != '\n' && r != '\t' && !unicode.IsGraphic(r):
		return size
	}
	return 0
}
