package diag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const (
	tabWidth = 4
	context  = 100 // bytes of a long line that are shown on each side of a span's start
)

// A style is the parameters of a terminal's "select graphic rendition".
type style string

const (
	bold  style = "1"
	faint style = "2"
	cyan  style = "1;36"
	green style = "1;32"
)

var severityStyles = [...]style{Error: "1;31", Warning: "1;33", Info: cyan}

// Text returns the diagnostics for a terminal or a log:
//
//	sky.wgsl:3:12: unknown name `colr`
//	  3 |     return colr;
//	    |            ^^^^
//	  help: did you mean `color`?
//
// Control characters in a file or a message are shown as escapes.
func (l List) Text(colour bool) string {
	p := printer{colour: colour}
	for _, d := range l {
		p.diagnostic(d)
	}
	return p.String()
}

type printer struct {
	strings.Builder
	colour bool
}

func (p *printer) styled(s style, text string) {
	if p.colour && text != "" {
		text = "\x1b[" + string(s) + "m" + text + "\x1b[0m"
	}
	p.WriteString(text)
}

func (p *printer) diagnostic(d *Diagnostic) {
	label := ""
	if d.Severity != Error {
		label = d.Severity.String() + ": "
	}
	p.message("", d.At, severityStyles[d.Severity], label, d.Message)
	for _, n := range d.Notes {
		p.message("  ", n.At, cyan, "note: ", n.Message)
	}
	if d.Help != "" {
		p.message("  ", Location{}, green, "help: ", d.Help)
	}
}

func (p *printer) message(indent string, at Location, s style, label, message string) {
	p.WriteString(indent)
	if at.File != nil {
		place, _ := visible(at.String(), 0)
		p.styled(bold, place+": ")
	}
	p.styled(s, label)
	for i, line := range strings.Split(message, "\n") {
		if i > 0 {
			p.WriteString(indent + "  ")
		}
		line, _ = visible(line, 0)
		p.WriteString(line + "\n")
	}
	if at.File != nil && at.File.Text != "" {
		p.excerpt(indent+"  ", at, s)
	}
}

// excerpt prints the line on which a location starts, and marks the span.
func (p *printer) excerpt(indent string, at Location, s style) {
	text, number := at.File.Text, max(at.Line(), 1)
	line := at.File.LineSpan(number)
	start := min(max(at.Start, line.Start), line.End)
	end := min(max(at.End, start), line.End)

	from, to, head, tail := line.Start, line.End, "", ""
	if start-from > context {
		from, head = runeStart(text, start-context/2), "..."
	}
	if to-start > context {
		to, tail = runeStart(text, start+context), "..."
		end = min(end, to)
	}
	before, left := visible(head+text[from:start], 0)
	marked, right := visible(text[start:end], left)
	after, _ := visible(text[end:to]+tail, right)

	gutter := strconv.Itoa(number)
	p.styled(faint, indent+gutter+" |")
	p.WriteString(strings.TrimRight(" "+before+marked+after, " ") + "\n")
	p.styled(faint, indent+strings.Repeat(" ", len(gutter))+" |")
	p.WriteString(strings.Repeat(" ", 1+left))
	p.styled(s, strings.Repeat("^", max(right-left, 1)))
	p.WriteByte('\n')
}

// runeStart moves an offset back to the start of its code point.
func runeStart(text string, offset int32) int32 {
	for back := 0; back < utf8.UTFMax-1 && !utf8.RuneStart(text[offset]); back++ {
		offset--
	}
	return offset
}

// visible returns text as it is safe to print from a column of a terminal, and
// the column at which it then ends.
func visible(text string, column int) (string, int) {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		stand := ""
		switch {
		case r == '\t':
			stand = strings.Repeat(" ", tabWidth-column%tabWidth)
		case r == utf8.RuneError && size == 1:
			stand = fmt.Sprintf("<%02X>", text[0])
		case !unicode.IsGraphic(r):
			stand = fmt.Sprintf("<%U>", r)
		default:
			out.WriteRune(r)
			column += cells(r)
		}
		out.WriteString(stand)
		column += len(stand)
		text = text[size:]
	}
	return out.String(), column
}

// cells returns how many columns of a terminal a graphic character takes.
func cells(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}
