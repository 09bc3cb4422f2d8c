package reflect

import (
	"strings"
	"unicode"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

const directivePrefix = "//wgslgen:"

func (d *describer) findDirectives() {
	for _, comment := range d.file.Comments {
		text := d.file.Text(comment)
		if !strings.HasPrefix(text, directivePrefix) {
			d.nearDirective(comment)
			continue
		}
		directive := newDirective(text, d.file.Source.At(comment))
		if d.directives == nil {
			d.directives = map[int32]*Directive{}
		}
		d.directives[comment.Start] = directive
		d.Directives = append(d.Directives, directive)
	}
}

func newDirective(comment string, at diag.Location) *Directive {
	text := comment[len(directivePrefix):]
	args := strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsSpace(r) })
	return &Directive{Name: text[:len(text)-len(args)], Args: strings.TrimSpace(args), Pos: at}
}

// nearDirective warns of a comment that would be a directive but for a space or a slash.
func (d *describer) nearDirective(comment syntax.Span) {
	text := strings.TrimLeft(strings.TrimLeft(d.file.Text(comment), "/"), " \t")
	if rest, ok := strings.CutPrefix(text, directivePrefix[2:]); ok && rest != "" && rest[0] != ' ' {
		d.Warnings.Errorf(d.file.Source.At(comment), "this comment is no directive, and has no effect").
			DidYouMean(directivePrefix + rest).Severity = diag.Warning
	}
}

// comments returns the doc comment and the directives of a declaration, member or parameter.
func (d *describer) comments(node syntax.Node) (doc string, directives []*Directive) {
	above, trailing := d.file.CommentsOf(node)
	for _, group := range [...][]syntax.Span{above, trailing} {
		if len(group) == 0 {
			continue
		}
		lines := make([]string, 0, 8)
		for _, comment := range group {
			if directive := d.directives[comment.Start]; directive != nil {
				directives = append(directives, directive)
			} else {
				lines = appendLines(lines, d.file.Text(comment))
			}
		}
		if doc == "" {
			doc = strings.Trim(strings.Join(lines, "\n"), "\n")
		}
	}
	return doc, directives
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
