package reflect

import "github.com/wgslgen/wgslgen/reflect/internal/link"

// Directives returns a file's directives of one name. Unlike Load, it needs no feature to have a value.
func (l *Loader) Directives(path, name string) (directives []*Directive) {
	for _, at := range l.folder.Comments(path, directivePrefix+name) {
		if d := newDirective(at.Text(), at); d.Name == name {
			directives = append(directives, d)
		}
	}
	return directives
}

// Tested returns those of some features that a condition names, in the files that the loader has loaded or imported so far.
func (l *Loader) Tested(features []string) []string { return l.folder.Tested(features) }

// OncePerFeature returns diagnostics, sorted, with only the first about each feature that has no value.
func OncePerFeature(all Diagnostics) Diagnostics { return link.OncePerFeature(all) }
