package reflect

import (
	"slices"

	"github.com/wgslgen/wgslgen/reflect/internal/link"
)

// Directives returns a file's directives of some names. Unlike Load, it needs no feature to have a value.
func (l *Loader) Directives(path string, names ...string) (directives []*Directive) {
	for _, at := range l.folder.Comments(path, directivePrefix) {
		if d := newDirective(at.Text(), at); slices.Contains(names, d.Name) {
			directives = append(directives, d)
		}
	}
	return directives
}

// Tested returns those of some features that a condition names, in the files that the loader has loaded or imported so far.
func (l *Loader) Tested(features []string) []string { return l.folder.Tested(features) }

// AllTested returns the set of words in the conditions of all the project's files, and of its packages'.
func (l *Loader) AllTested() map[string]bool { return l.folder.AllTested() }

// OncePerFeature returns diagnostics, sorted, with only the first about each feature that has no value.
func OncePerFeature(all Diagnostics) Diagnostics { return link.OncePerFeature(all) }
