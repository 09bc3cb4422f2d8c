// Package diag holds messages about source files: where they point, and how
// they are shown to people and to editors.
package diag

import (
	"fmt"
	"sort"
	"sync"
	"unicode/utf8"
)

// A Span is the bytes of a file from Start up to End.
type Span struct{ Start, End int32 }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }

// A File is a named text. It is safe for concurrent use.
type File struct {
	Name string // as shown in messages
	Text string

	pieces []Piece // of a file that was joined from others

	once  sync.Once
	lines []int32 // the offset at which each line starts

	countOnce sync.Once
	counts    []int // the code points before each stride, once a long line needs them
}

// A Piece says where a part of a joined file came from. It runs from Offset to
// the next piece.
type Piece struct {
	Offset int32
	From   Location
}

// NewFile returns a file as its author wrote it.
func NewFile(name, text string) *File { return &File{Name: name, Text: text} }

// JoinedFile returns a file made of pieces of others, in order of offset and
// the first at 0. Its locations point into those others.
func JoinedFile(name, text string, pieces []Piece) *File {
	return &File{Name: name, Text: text, pieces: pieces}
}

// At returns the place where the author wrote a span of f.
func (f *File) At(s Span) Location {
	if len(f.pieces) == 0 {
		return Location{f, s}
	}
	first, last := f.piece(s.Start), f.piece(max(s.Start, s.End-1))
	from := f.pieces[first].From
	start := min(from.Start+s.Start-f.pieces[first].Offset, from.End)
	end := from.End
	if p := f.pieces[last]; p.From.File == from.File && p.From.End >= start {
		end = p.From.End
		if s.End < f.pieceEnd(last) { // a whole piece may differ in length from its source
			end = min(p.From.Start+s.End-p.Offset, end)
		}
	}
	return Location{from.File, Span{start, end}}
}

func (f *File) piece(offset int32) int {
	return sort.Search(len(f.pieces), func(i int) bool { return f.pieces[i].Offset > offset }) - 1
}

func (f *File) pieceEnd(i int) int32 {
	if i+1 < len(f.pieces) {
		return f.pieces[i+1].Offset
	}
	return int32(len(f.Text))
}

// LineBreak returns the length of the line break that starts text, or 0. The
// line breaks are those of WGSL: LF, VT, FF, CR, CRLF, NEL, LS and PS.
func LineBreak(text string) int {
	switch {
	case text == "":
		return 0
	case len(text) > 1 && (text[:2] == "\r\n" || text[:2] == "\u0085"):
		return 2
	case '\n' <= text[0] && text[0] <= '\r':
		return 1
	case len(text) > 2 && (text[:3] == "\u2028" || text[:3] == "\u2029"):
		return 3
	}
	return 0
}

// LineStarts returns the offset at which each line starts. Do not change it.
func (f *File) LineStarts() []int32 {
	f.once.Do(func() {
		text := f.Text
		f.lines = make([]int32, 1, 1+len(text)/24)
		for i := 0; i < len(text); i++ {
			if c := text[i]; c > '\r' && c < utf8.RuneSelf {
				continue
			}
			if n := LineBreak(text[i:]); n > 0 {
				i += n - 1
				f.lines = append(f.lines, int32(i+1))
			}
		}
	})
	return f.lines
}

// Line returns the number of the line that holds an offset, from 1.
func (f *File) Line(offset int32) int {
	lines := f.LineStarts()
	return sort.Search(len(lines), func(i int) bool { return lines[i] > offset })
}

// LineSpan returns a line, numbered from 1, without its line break. A line that
// the file lacks gives the nearest one.
func (f *File) LineSpan(line int) Span {
	lines := f.LineStarts()
	line = min(max(line, 1), len(lines))
	s := Span{lines[line-1], int32(len(f.Text))}
	if line < len(lines) {
		const longestBreak = 3
		for s.End = max(s.Start, lines[line]-longestBreak); LineBreak(f.Text[s.End:]) == 0; {
			s.End++
		}
	}
	return s
}

// position returns the line and the column of an offset.
func (f *File) position(offset int32) (line, column int) {
	offset = min(max(offset, 0), int32(len(f.Text)))
	line = f.Line(offset)
	start := f.LineStarts()[line-1]
	if offset-start > stride {
		return line, 1 + f.codePointsBefore(offset) - f.codePointsBefore(start)
	}
	return line, 1 + codePoints(f.Text[start:offset])
}

// stride bounds the bytes that are read to find a column, however long its line.
const stride = 256

func (f *File) codePointsBefore(offset int32) int {
	f.countOnce.Do(func() {
		f.counts = make([]int, 1+len(f.Text)/stride)
		for i := range len(f.counts) - 1 {
			f.counts[i+1] = f.counts[i] + codePoints(f.Text[i*stride:][:stride])
		}
	})
	return f.counts[offset/stride] + codePoints(f.Text[offset-offset%stride:offset])
}

// codePoints counts the code points that start in text.
func codePoints(text string) (n int) {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			n++
		}
	}
	return n
}

// A Location is a span of a file. The zero Location is nowhere.
type Location struct {
	File *File
	Span
}

// Filename returns the name of the file, as shown in messages.
func (l Location) Filename() string {
	if l.File == nil {
		return ""
	}
	return l.File.Name
}

// Text returns what is written at l.
func (l Location) Text() string {
	if l.File == nil {
		return ""
	}
	return l.File.Text[l.Start:l.End]
}

// Line returns the line on which l starts, from 1.
func (l Location) Line() int {
	if l.File == nil {
		return 0
	}
	return l.File.Line(l.Start)
}

// Column returns the column at which l starts, in code points, from 1.
func (l Location) Column() int {
	if l.File == nil {
		return 0
	}
	_, column := l.File.position(l.Start)
	return column
}

// String returns file:line:column.
func (l Location) String() string {
	if l.File == nil {
		return "-"
	}
	return fmt.Sprintf("%s:%d:%d", l.File.Name, l.Line(), l.Column())
}
