package lsp

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/format"
)

const quickFix = "quickfix"

// missingLine finds the line that a diagnostic's help asks for at the top of the file.
var missingLine = regexp.MustCompile("^add `((?:import|enable) [^`]*;)`")

func (r *request) codeActions() ([]codeAction, error) {
	file, asked := r.file.Source().Name, r.text.spanOf(r.params.Range)
	found := r.foundIn(file)
	if r.project.vetted != r.project.draft {
		all, _ := r.project.draft.Vet(file) // the vetters report a failure
		found = byFile(all)[file]
	}
	actions := []codeAction{}
	for _, d := range found {
		if d.At.End < asked.Start || d.At.Start > asked.End {
			continue
		}
		edit, title := textEdit{r.locate(d.At).Range, d.Fix}, "Write `"+strings.TrimSpace(d.Fix)+"`"
		if line := missingLine.FindStringSubmatch(d.Help); line != nil {
			at := r.file.AfterImports()
			edit, title = textEdit{r.text.rangeOf(diag.Span{Start: at, End: at}), line[1] + r.lineEnding(file)}, "Add `"+line[1]+"`"
		} else if d.Fix == "" {
			continue
		}
		actions = append(actions, codeAction{
			Title: title, Kind: quickFix, Diagnostics: []diagnostic{r.diagnostic(d)}, IsPreferred: true,
			Edit: workspaceEdit{map[string][]textEdit{r.uriOf(file): {edit}}},
		})
	}
	return actions, nil
}

func (s *server) lineEnding(file string) string {
	if doc := cmp.Or(s.documents[file], new(document)); strings.Contains(doc.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// formatting leaves alone a shader that does not parse, whose diagnostics say why.
func (s *server) formatting(p *documentParams) ([]textEdit, error) {
	file := s.fileOf(p.TextDocument.URI)
	doc := s.documents[file]
	if doc == nil || !IsSource(file) || emit.IsFrameFile(file) {
		return nil, nil
	}
	formatted, _ := format.Source(file, []byte(doc.text))
	if formatted == nil {
		return nil, nil
	}
	return spacingEdits(newMapper(doc.text, s.encoding, true), string(formatted)), nil
}

// spacingEdits returns an edit for each gap between words that formatting has changed, so that cursors and marks stay with their words.
func spacingEdits(old *mapper, formatted string) []textEdit {
	edits := []textEdit{}
	for rest := old.text; ; {
		start := len(old.text) - len(rest)
		word, newWord := strings.TrimLeftFunc(rest, isBlank), strings.TrimLeftFunc(formatted, isBlank)
		gap, newGap := rest[:len(rest)-len(word)], formatted[:len(formatted)-len(newWord)]
		if word == "" || newWord == "" || word[0] != newWord[0] {
			gap, newGap, word = rest, formatted, ""
		}
		if gap != newGap {
			edits = append(edits, textEdit{old.rangeOf(diag.Span{Start: int32(start), End: int32(start + len(gap))}), newGap})
		}
		if word == "" {
			return edits
		}
		rest, formatted = word[1:], newWord[1:]
	}
}

func isBlank(r rune) bool { return unicode.Is(unicode.Pattern_White_Space, r) }
