// Package link reads the shaders of a folder and turns WESL into plain WGSL.
//
// A linked shader is the root file's own text, less its WESL, followed by the
// declarations that it reaches in other files. That text is parsed again as
// WGSL, so later stages know nothing of imports: its diag.File leads every
// position back to the file that the author wrote.
package link

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// The extensions of shader files, in the order an import tries them.
var extensions = []string{".wesl", ".wgsl"}

// A Folder is one WESL package. It reads and parses each file once, and is safe
// for concurrent use.
type Folder struct {
	fsys fs.FS
	dir  string
	mode syntax.Mode

	modules   memo[*module]
	listings  memo[map[string]bool]
	libraries memo[map[string]*item]
}

// NewFolder returns the folder at the root of fsys, which messages call dir.
func NewFolder(fsys fs.FS, dir string, features map[string]bool) *Folder {
	return &Folder{fsys: fsys, dir: dir, mode: syntax.WESL(maps.Clone(features))}
}

// Shaders returns the paths of the shader files, as Files does.
func (f *Folder) Shaders() ([]string, error) { return f.Files(extensions...) }

// Files returns the paths of the files with some endings, sorted. It passes
// over files and folders whose names start with a dot.
func (f *Folder) Files(endings ...string) ([]string, error) {
	var paths []string
	err := fs.WalkDir(f.fsys, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return f.fileError(file, err)
		case file != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && slices.ContainsFunc(endings, func(end string) bool { return strings.HasSuffix(file, end) }):
			paths = append(paths, file)
		}
		return nil
	})
	slices.Sort(paths)
	return paths, err
}

// shown returns the name that a file has in messages.
func (f *Folder) shown(file string) string { return filepath.Join(f.dir, filepath.FromSlash(file)) }

// fileError makes an error name a file as messages do.
func (f *Folder) fileError(file string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &fs.PathError{Op: "read", Path: f.shown(file), Err: err}
}

// read returns the text of a file, the same however it was saved.
func (f *Folder) read(file string) (string, error) {
	info, err := fs.Stat(f.fsys, file)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("not a regular file")
	case info.Size() > syntax.MaxFileSize:
		return "", fmt.Errorf("the file has %d bytes, past the limit of %d MiB", info.Size(), syntax.MaxFileSize>>20)
	}
	data, err := fs.ReadFile(f.fsys, file)
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text, err
}

// load returns the module in a file.
func (f *Folder) load(file string) *module {
	return f.modules.get(file, func() *module {
		m := &module{folder: f, path: file}
		text, err := f.read(file)
		if err != nil {
			m.unreadable = f.fileError(file, err)
			return m
		}
		m.tree, m.syntaxErrors = syntax.Parse(diag.NewFile(f.shown(file), text), f.mode)
		return m
	})
}

// listing returns the names in a directory. Imports go by it rather than by
// what can be opened, so that letter case counts on every system.
func (f *Folder) listing(dir string) map[string]bool {
	return f.listings.get(dir, func() map[string]bool {
		names := map[string]bool{}
		entries, _ := fs.ReadDir(f.fsys, dir) // what cannot be listed is not found
		for _, entry := range entries {
			names[entry.Name()] = true
		}
		return names
	})
}

// A memo computes the value for each key once.
type memo[V any] struct{ values sync.Map }

func (m *memo[V]) get(key string, compute func() V) V {
	value, ok := m.values.Load(key)
	if !ok {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() V)()
}
