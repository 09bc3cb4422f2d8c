package lsp

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/wgslgen/wgslgen/internal/diag"
)

// An encoding says what the columns of positions count.
type encoding string

const (
	utf8Bytes  encoding = "utf-8"
	utf16Units encoding = "utf-16"
)

func (e encoding) length(text string) (n int) {
	if e == utf8Bytes {
		return len(text)
	}
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// offset returns where a column is in a line. One inside a character is at its start, and one past the end at the end.
func (e encoding) offset(line string, column int) int {
	for i := 0; i < len(line); {
		_, size := utf8.DecodeRuneInString(line[i:])
		column -= e.length(line[i : i+size])
		if column < 0 {
			return i
		}
		i += size
	}
	return len(line)
}

// A mapper converts between positions and the offsets of a text. The protocol has fewer line breaks than WGSL, so it finds its own lines.
type mapper struct {
	encoding
	text   string
	starts []int // of the lines
	indent int   // the columns before the text on its first line

	// Counting goes on from the last offset that was mapped, or a shader that is one long line would take quadratic time.
	last, lastColumn int
}

// newMapper maps a text whose lines end in LF or CR, and in CRLF too if pairs is set.
func newMapper(text string, e encoding, pairs bool) *mapper {
	m := &mapper{encoding: e, text: text, starts: []int{0}}
	for i := range len(text) {
		if c := text[i]; c == '\n' || c == '\r' && (!pairs || !strings.HasPrefix(text[i:], "\r\n")) {
			m.starts = append(m.starts, i+1)
		}
	}
	return m
}

func (m *mapper) offsetOf(p position) int32 {
	switch {
	case p.Line < 0:
		return 0
	case p.Line >= len(m.starts):
		return int32(len(m.text))
	case p.Line == 0:
		p.Character -= m.indent
	}
	line := m.text[m.starts[p.Line]:]
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	return int32(m.starts[p.Line] + m.offset(line, p.Character))
}

func (m *mapper) positionOf(offset int32) position {
	at := min(max(int(offset), 0), len(m.text))
	line := sort.SearchInts(m.starts, at+1) - 1
	if m.last < m.starts[line] || at < m.last {
		m.last, m.lastColumn = m.starts[line], 0
	}
	p := position{line, m.lastColumn + m.length(m.text[m.last:at])}
	if at == len(m.text) || utf8.RuneStart(m.text[at]) {
		m.last, m.lastColumn = at, p.Character
	}
	if line == 0 {
		p.Character += m.indent
	}
	return p
}

func (m *mapper) spanOf(r textRange) diag.Span {
	start, end := m.offsetOf(r.Start), m.offsetOf(r.End)
	return diag.Span{Start: min(start, end), End: max(start, end)}
}

func (m *mapper) rangeOf(s diag.Span) textRange {
	return textRange{m.positionOf(s.Start), m.positionOf(s.End)}
}

const byteOrderMark = "\ufeff"

// places converts the generator's locations for one message, while the server is locked.
type places struct {
	*server
	mappers map[*diag.File]*mapper
}

func (s *server) places() places { return places{s, map[*diag.File]*mapper{}} }

// in maps a file as the generator read it. That has lost its byte-order mark, and any CRLF that remains was two breaks.
func (p places) in(file *diag.File) *mapper {
	if p.mappers[file] == nil {
		m := newMapper(file.Text, p.encoding, false)
		if doc := p.documents[file.Name]; doc != nil && strings.HasPrefix(doc.text, byteOrderMark) {
			m.indent = p.encoding.length(byteOrderMark)
		}
		p.mappers[file] = m
	}
	return p.mappers[file]
}

func (p places) locate(at diag.Location) location {
	return location{p.uriOf(at.Filename()), p.in(at.File).rangeOf(at.Span)}
}

// sameText reports whether a text that the generator read is that of a buffer.
func sameText(read, buffer string) bool {
	buffer = strings.ReplaceAll(strings.TrimPrefix(buffer, byteOrderMark), "\r\n", "\n")
	return strings.TrimSuffix(read, "\n") == strings.TrimSuffix(buffer, "\n")
}
