package syntax

import (
	"slices"
	"sort"
	"unicode"
	"unicode/utf8"

	"github.com/wgslgen/wgslgen/internal/diag"
)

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
