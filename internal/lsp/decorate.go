package lsp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/ide"
)

func (r *request) inlayHints() ([]inlayHint, error) {
	hints, asked := []inlayHint{}, r.text.spanOf(r.params.Range)
	for _, h := range r.file.Hints() {
		hint := inlayHint{Position: r.text.positionOf(h.Offset), Label: h.Text, PaddingLeft: !h.IsType}
		if h.IsType {
			hint.Kind = hintType
		}
		if asked.Start <= h.Offset && h.Offset <= asked.End {
			hints = append(hints, hint)
		}
	}
	return hints, nil
}

// inactive is the type of token for code that a condition leaves out. Every editor has a dim colour for it.
const inactive = "comment"

var (
	tokenTypes     = []string{inactive, "keyword", "decorator", "namespace", "type", "struct", "property", "function", "variable", "parameter", "enumMember"}
	tokenModifiers = []string{"declaration", "readonly", "defaultLibrary"}
)

type token struct {
	diag.Span
	kind      string
	modifiers [3]bool // as in tokenModifiers
}

// tokens returns each line of inactive code and each name, in order. Some of the names are within those lines.
func (r *request) tokens() (tokens []token) {
	for _, s := range r.file.Inactive() {
		for _, line := range strings.FieldsFunc(r.text.text[s.Start:s.End], func(r rune) bool { return r == '\n' || r == '\r' }) {
			s.Start += int32(strings.Index(r.text.text[s.Start:], line))
			tokens = append(tokens, token{Span: diag.Span{Start: s.Start, End: s.Start + int32(len(line))}, kind: inactive})
			s.Start += int32(len(line))
		}
	}
	for _, n := range r.file.Names() {
		tokens = append(tokens, token{n.At.Span, kinds[n.Kind].token, [...]bool{n.Declares(), n.Kind == ide.Constant, n.Of.File == ""}})
	}
	slices.SortStableFunc(tokens, func(a, b token) int { return cmp.Compare(a.Start, b.Start) })
	return tokens
}

func (r *request) semanticTokens() (*semanticTokens, error) {
	result := &semanticTokens{Data: []int{}}
	if emit.IsFrameFile(r.file.Source().Name) { // the editor knows TOML
		return result, nil
	}
	var last position
	var done int32
	for _, t := range r.tokens() {
		if t.Start < done {
			continue
		}
		at, modifiers := r.text.positionOf(t.Start), 0
		if at.Line != last.Line {
			last.Character = 0
		}
		for i, has := range t.modifiers {
			if has {
				modifiers |= 1 << i
			}
		}
		length := r.encoding.length(r.text.text[t.Start:t.End])
		result.Data = append(result.Data, at.Line-last.Line, at.Character-last.Character, length, slices.Index(tokenTypes, t.kind), modifiers)
		last, done = at, t.End
	}
	return result, nil
}
