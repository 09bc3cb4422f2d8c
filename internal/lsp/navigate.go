package lsp

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/ide"
)

func (r *request) definition() ([]location, error) {
	if name, ok := r.name(); ok && filepath.IsAbs(name.Declared.Filename()) { // a flag can declare a constant
		return []location{r.locate(name.Declared)}, nil
	}
	return nil, nil
}

func (r *request) highlights() (found []documentHighlight, _ error) {
	name, ok := r.name()
	for _, n := range r.file.Names() {
		if ok && n.Of == name.Of && !n.Implied {
			found = append(found, documentHighlight{r.text.rangeOf(n.At.Span)})
		}
	}
	return found, nil
}

func (r *request) references() (found []location, _ error) {
	name, ok := r.name()
	if !ok {
		return nil, nil
	}
	for _, n := range mentions(r.drafts(), name.Of) {
		if r.params.Context.IncludeDeclaration || !n.Declares() {
			found = append(found, r.locate(n.At))
		}
	}
	return found, nil
}

func (s *server) drafts() (drafts []*emit.Draft) {
	for _, p := range s.allProjects() {
		drafts = append(drafts, p.draft)
	}
	return drafts
}

// mentions returns the names of a thing, in order and each once.
func mentions(drafts []*emit.Draft, of ide.ID) (found []ide.Name) {
	for _, draft := range drafts {
		for _, file := range draft.Files() {
			for _, n := range file.Names() {
				if n.Of == of {
					found = append(found, n)
				}
			}
		}
	}
	order := func(a, b ide.Name) int {
		return cmp.Or(strings.Compare(a.At.Filename(), b.At.Filename()), cmp.Compare(a.At.Start, b.At.Start))
	}
	slices.SortStableFunc(found, order)
	return slices.CompactFunc(found, func(a, b ide.Name) bool { return order(a, b) == 0 })
}

func (r *request) symbols() ([]documentSymbol, error) { return r.nested(r.file.Outline()), nil }

func (r *request) nested(symbols []ide.Symbol) []documentSymbol {
	list := make([]documentSymbol, len(symbols))
	for i, s := range symbols {
		list[i] = documentSymbol{s.Name, s.Detail, kinds[s.Kind].symbol, r.text.rangeOf(s.Whole), r.text.rangeOf(s.At), r.nested(s.Children)}
	}
	return list
}

func (s *server) workspaceSymbols(p *workspaceSymbolParams) ([]symbolInformation, error) {
	found, places, seen := []symbolInformation{}, s.places(), map[string]bool{}
	var add func(file ide.File, symbols []ide.Symbol, container string)
	add = func(file ide.File, symbols []ide.Symbol, container string) {
		for _, symbol := range symbols {
			if matches(p.Query, symbol.Name) {
				found = append(found, symbolInformation{symbol.Name, kinds[symbol.Kind].symbol, places.locate(file.Source().At(symbol.At)), container})
			}
			add(file, symbol.Children, symbol.Name)
		}
	}
	for _, draft := range s.drafts() {
		for _, file := range draft.Files() {
			if !seen[file.Source().Name] {
				seen[file.Source().Name] = true
				add(file, file.Outline(), "")
			}
		}
	}
	return found, nil
}
