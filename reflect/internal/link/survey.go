package link

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// Comments returns the comments of a file that start with a prefix, whatever its conditions. A file that cannot be read has none.
func (f *Folder) Comments(path, prefix string) (found []diag.Location) {
	text, _ := f.read(path)
	if !strings.Contains(text, prefix) {
		return nil
	}
	source := diag.NewFile(f.shown(path), text)
	comments, _ := syntax.Survey(source)
	for _, c := range comments {
		if strings.HasPrefix(text[c.Start:c.End], prefix) {
			found = append(found, source.At(c))
		}
	}
	return found
}

// Functions returns the functions of a file by their names. A file that cannot be parsed has none.
func (f *Folder) Functions(path string) map[string]*syntax.Func {
	functions, m := map[string]*syntax.Func{}, f.load(path)
	for i := 0; m.tree != nil && i < len(m.tree.Decls); i++ {
		if function, ok := m.tree.Decls[i].(*syntax.Func); ok {
			functions[m.text(function.Name)] = function
		}
	}
	return functions
}

// Tested returns those of some features that a condition names, in any file that has been linked so far.
func (f *Folder) Tested(features []string) []string {
	var words []string
	for path := range f.files.values.Range {
		if name, ok := path.(string); ok {
			if source := f.files.get(name, nil).source; source != nil {
				_, more := syntax.Survey(source)
				words = append(words, more...)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(features), func(feature string) bool { return !slices.Contains(words, feature) })
}

// AllTested returns the words in the conditions of every file of the project and its packages.
func (f *Folder) AllTested() map[string]bool {
	words := map[string]bool{}
	for _, root := range f.project.Roots() {
		_ = fs.WalkDir(f.fsys, root, func(file string, entry fs.DirEntry, _ error) error { // what cannot be read tests nothing
			if entry != nil && entry.IsDir() && entry.Name() == "node_modules" {
				return fs.SkipDir
			}
			if slices.Contains(extensions, strings.ToLower(path.Ext(file))) {
				text, _ := f.read(file)
				_, tested := syntax.Survey(diag.NewFile(file, text))
				for _, word := range tested {
					words[word] = true
				}
			}
			return nil
		})
	}
	return words
}
