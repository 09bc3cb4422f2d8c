package lsp

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/wgslgen/wgslgen/emit"
)

func (r *request) hover() (*hover, error) {
	name, ok := r.name()
	if !ok {
		return nil, nil
	}
	file, language := r.declarer(name), "wgsl"
	if emit.IsFrameFile(file.Source().Name) {
		language = "toml"
	}
	about := file.Describe(name)
	var parts []string
	for _, part := range []string{fenced(language, about.Code), about.Facts, about.Doc, fenced("go", about.Go)} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return nil, nil
	}
	return &hover{markupContent{"markdown", strings.Join(parts, "\n\n")}, r.text.rangeOf(name.At.Span)}, nil
}

// fenced returns a block of Markdown that no comment in the code can end.
func fenced(language, code string) string {
	if code == "" {
		return ""
	}
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + language + "\n" + code + "\n" + fence
}

func (r *request) completion() (*completionList, error) {
	found := r.file.Complete(r.offset)
	typed := r.file.Source().At(found.Word).Text()
	list := &completionList{IsIncomplete: typed != "", Items: []completionItem{}}
	for _, c := range found.Items {
		if !matches(typed, c.Text) {
			continue
		}
		item := completionItem{Label: c.Text, Kind: kinds[c.Kind].completion, Detail: c.Detail, Documentation: c.Doc, SortText: fmt.Sprintf("%04d", len(list.Items))}
		if strings.ContainsAny(c.Text, "-.:/ ") { // an editor's own idea of a word would stop short
			item.TextEdit = &textEdit{r.text.rangeOf(found.Word), c.Text}
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

// matches reports whether a name has the typed letters, in order and in any case. The editor ranks those that do.
func matches(typed, name string) bool {
	wanted := []rune(typed)
	for _, r := range name {
		if len(wanted) > 0 && unicode.ToLower(r) == unicode.ToLower(wanted[0]) {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

func (r *request) signatureHelp() (*signatureHelp, error) {
	call := r.file.CallAt(r.offset)
	if len(call.Signatures) == 0 {
		return nil, nil
	}
	help := &signatureHelp{ActiveParameter: call.Argument}
	for _, s := range call.Signatures {
		info := signatureInformation{Label: s.Text, Documentation: s.Doc, Parameters: make([]parameterInformation, len(s.Params))}
		for i, param := range s.Params {
			info.Parameters[i].Label = s.Text[param.Start:param.End]
			if r.labelOffsets {
				info.Parameters[i].Label = [2]int{r.encoding.length(s.Text[:param.Start]), r.encoding.length(s.Text[:param.End])}
			}
		}
		help.Signatures = append(help.Signatures, info)
	}
	return help, nil
}
