package syntax

import "github.com/wgslgen/wgslgen/internal/diag"

// Survey returns what can be known of a file before its features have values: its
// comments, and the text of each token in a condition. It passes over errors.
func Survey(src *diag.File) (comments []Span, inConditions []string) {
	s := newScanner(&File{Source: src}, scratch{})
	if !s.checkText() {
		return nil, nil
	}
	s.scan()
	depth := 0
	for i, t := range s.tokens {
		switch {
		case t.kind == lParen && (depth > 0 || i > 1 && s.tokens[i-2].kind == at && (s.textOf(i-1) == "if" || s.textOf(i-1) == "elif")):
			depth++
		case t.kind == rParen && depth > 0:
			depth--
		case depth > 0:
			inConditions = append(inConditions, s.textOf(i))
		}
	}
	return s.tree.Comments, inConditions
}

func (s *scanner) textOf(token int) string {
	return s.text[s.tokens[token].span.Start:s.tokens[token].span.End]
}
