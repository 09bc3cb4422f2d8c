package reflect

import (
	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/reflect/internal/query"
)

// Editable returns a file as the language server sees it, whatever errors it has, or nil if it cannot be read.
// The varying features are those that have both values among the project's variants.
func (l *Loader) Editable(path string, varying []string) ide.File {
	if file := query.Open(l.folder, path, varying); file != nil {
		return file
	}
	return nil
}
