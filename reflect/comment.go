package reflect

import (
	"strings"
	"unicode"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

const directivePrefix = syntax.DirectivePrefix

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
		for _, comment := range group {
			if directive := d.directives[comment.Start]; directive != nil {
				directives = append(directives, directive)
			}
		}
	}
	return d.file.Doc(above, trailing), directives
}
