// Package query answers an editor's questions about a shader, which may be half typed.
//
// The file is sketched by link, with a recovering parser, and checked partly. Code that conditions leave out
// is covered by further variants of the file, each with other values of the features.
package query

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect/internal/link"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// A File is an ide.File for a shader.
type File struct {
	folder  *link.Folder
	path    string
	varying []string // the features that have both values among the project's variants

	usual    *variant
	variants func() []*variant // the usual one first
	names    func() []ide.Name
}

// Open returns the file at a path, or nil if it cannot be read.
func Open(folder *link.Folder, path string, varying []string) *File {
	sketch := folder.Sketch(path, nil)
	if sketch == nil {
		return nil
	}
	f := &File{folder: folder, path: path, varying: varying, usual: newVariant(sketch)}
	f.variants, f.names = sync.OnceValue(f.findVariants), sync.OnceValue(f.findNames)
	return f
}

// Source implements ide.File.
func (f *File) Source() *diag.File { return f.usual.Own.Source }

// maxVariants bounds the variants of a file. It takes one for each of some conditions that exclude one another, as a chain of @elif does.
const maxVariants = 64

// findVariants returns few variants that between them keep all the code that any could.
func (f *File) findVariants() []*variant {
	var settings []map[string]bool
	for _, c := range f.usual.excluded() {
		placed := false
		for i := 0; i < len(settings) && !placed; i++ {
			if more := f.usual.Own.Satisfy(c, settings[i]); more != nil {
				settings[i], placed = more, true
			}
		}
		if placed || len(settings) == maxVariants {
			continue
		}
		if own := f.usual.Own.Satisfy(c, nil); own != nil {
			settings = append(settings, own)
		}
	}
	variants := []*variant{f.usual}
	for _, features := range settings {
		if sketch := f.folder.Sketch(f.path, features); sketch != nil {
			variants = append(variants, newVariant(sketch))
		}
	}
	return variants
}

// variantAt returns a variant that keeps the code at an offset, if any does.
func (f *File) variantAt(offset int32) *variant {
	if !f.usual.keeps(offset) {
		for _, v := range f.variants() {
			if v.keeps(offset) {
				return v
			}
		}
	}
	return f.usual
}

// Inactive implements ide.File. A feature with no value could have either.
func (f *File) Inactive() (spans []diag.Span) {
	given, fixed := f.usual.Features(), map[string]bool{}
	others, hasOthers := given[project.OtherFeatures]
	for _, c := range f.usual.conditions() {
		for _, feature := range c.Features() {
			name := f.usual.Own.Text(feature.Span)
			if on, ok := given[name]; (ok || hasOthers) && !slices.Contains(f.varying, name) {
				fixed[name] = on || !ok && others
			}
		}
	}
	for _, c := range f.usual.conditions() {
		if inside := len(spans) > 0 && c.Span.Start < spans[len(spans)-1].End; !inside && c.Span.End != 0 && f.usual.Own.Satisfy(c, fixed) == nil {
			spans = append(spans, c.Span)
		}
	}
	return spans
}

// features returns the names that a condition may want.
func (f *File) features() []string {
	names := slices.AppendSeq(slices.Clone(f.varying), maps.Keys(f.usual.Features()))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == project.OtherFeatures })
}

// Names implements ide.File.
func (f *File) Names() []ide.Name { return f.names() }

func (f *File) findNames() (names []ide.Name) {
	meanings := map[int32][]ide.ID{}
	for _, v := range f.variants() {
		for _, n := range v.names() {
			if !slices.Contains(meanings[n.At.Start], n.Of) {
				names, meanings[n.At.Start] = append(names, n), append(meanings[n.At.Start], n.Of)
			}
		}
	}
	for i, n := range names {
		names[i].Shared = len(meanings[n.At.Start]) > 1
	}
	slices.SortStableFunc(names, func(a, b ide.Name) int { return cmp.Compare(a.At.Start, b.At.Start) })
	return names
}

// inOrder sorts what the variants have found, and keeps the first at each offset.
func inOrder[T any](all []T, offset func(T) int32) []T {
	slices.SortStableFunc(all, func(a, b T) int { return cmp.Compare(offset(a), offset(b)) })
	return slices.CompactFunc(all, func(a, b T) bool { return offset(a) == offset(b) })
}

// AfterImports implements ide.File.
func (f *File) AfterImports() (offset int32) {
	if wesl := f.usual.Own.WESL; wesl != nil && len(wesl.Imports) > 0 {
		last := wesl.Imports[len(wesl.Imports)-1].As.Span.End
		last += int32(max(strings.IndexByte(f.Source().Text[last:], ';'), 0))
		offset = last + int32(strings.IndexByte(f.Source().Text[last:], '\n')) + 1
	}
	return offset
}

// CheckName implements ide.File.
func (f *File) CheckName(_ ide.Name, spelling string) error {
	if fault := syntax.CheckName(spelling); fault != nil {
		return errors.New(fault.Message)
	}
	return nil
}
