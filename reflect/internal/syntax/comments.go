package syntax

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// DirectivePrefix starts a comment that is a directive.
const DirectivePrefix = "//wgslgen:"

// CommentsOf returns the comments that belong to a declaration, a field or a
// directive. Those above are the run that ends just before it, with no blank
// line and none that trails other code, and then any among its attributes.
// Those trailing end the line on which it ends. Do not change the slices.
func (f *File) CommentsOf(n Node) (above, trailing []Span) {
	if len(f.Comments) == 0 {
		return nil, nil
	}
	s, name := n.Node().Span, NameOf(n)
	first := f.commentAfter(s.Start)
	end := first
	for end < len(f.Comments) && f.Comments[end].Start < name.Span.Start {
		end++
	}
	return slices.Clip(f.Comments[first-len(f.commentsAbove(s.Start, first)) : end]), f.commentsTrailing(s.End)
}

// commentAfter returns the index of the first comment from an offset on.
func (f *File) commentAfter(offset int32) int {
	return sort.Search(len(f.Comments), func(i int) bool { return f.Comments[i].Start >= offset })
}

// commentsAbove is also given what commentAfter returns for the offset.
func (f *File) commentsAbove(offset int32, end int) []Span {
	if end == 0 {
		return nil
	}
	first, sameLine := end, true
	for i := end; ; i-- {
		start, breaks := f.blankBefore(offset)
		if sameLine || breaks > 0 || start == 0 {
			first = i // those from i on do not trail other code
		}
		if i == 0 || breaks > 1 || f.Comments[i-1].End < start {
			return f.Comments[first:end]
		}
		offset, sameLine = f.Comments[i-1].Start, sameLine && breaks == 0
	}
}

// blankBefore returns the start of the blank space that ends at an offset, and
// how many line breaks it holds.
func (f *File) blankBefore(offset int32) (start int32, breaks int) {
	text := f.Source.Text
	for offset > 0 {
		if text[offset-1] == ' ' {
			offset--
			continue
		}
		r, size := utf8.DecodeLastRuneInString(text[:offset])
		if r != '\n' && (' ' < r && r < utf8.RuneSelf || !unicode.Is(unicode.Pattern_White_Space, r)) {
			break
		}
		offset -= int32(size)
		if diag.LineBreak(text[offset:]) == size { // so CRLF counts once
			breaks++
		}
	}
	return offset, breaks
}

func (f *File) commentsTrailing(offset int32) []Span {
	text, first := f.Source.Text, f.commentAfter(offset)
	for i := first; ; i++ {
		for int(offset) < len(text) && (text[offset] == ' ' || text[offset] == '\t' || text[offset] == ',' || text[offset] == ';') {
			offset++
		}
		if int(offset) == len(text) || diag.LineBreak(text[offset:]) > 0 {
			return f.Comments[first:i:i]
		}
		if i == len(f.Comments) || f.Comments[i].Start != offset {
			return nil
		}
		offset = f.Comments[i].End
	}
}

// Doc returns the text of the comments above something, or else of those that trail it, without their marks and without directives.
func (f *File) Doc(above, trailing []Span) (doc string) {
	for _, group := range [...][]Span{above, trailing} {
		if len(group) == 0 || doc != "" {
			continue
		}
		lines := make([]string, 0, 8)
		for _, comment := range group {
			if text := f.Text(comment); !strings.HasPrefix(text, DirectivePrefix) {
				lines = appendLines(lines, text)
			}
		}
		doc = strings.Trim(strings.Join(lines, "\n"), "\n")
	}
	return doc
}

// appendLines appends the lines of a comment, without its marks.
func appendLines(lines []string, comment string) []string {
	if comment[1] == '/' {
		return append(lines, trimLine(strings.TrimLeft(comment, "/")))
	}
	for text := strings.Trim(comment[2:len(comment)-2], "*"); text != ""; {
		end := 0
		for end < len(text) && diag.LineBreak(text[end:]) == 0 {
			end++
		}
		lines = append(lines, trimLine(strings.TrimPrefix(strings.TrimSpace(text[:end]), "*")))
		text = text[end+diag.LineBreak(text[end:]):]
	}
	return lines
}

func trimLine(line string) string {
	return strings.TrimRightFunc(strings.TrimPrefix(line, " "), unicode.IsSpace)
}
