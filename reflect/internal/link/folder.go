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
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect/internal/syntax"
)

// The extensions of shader files, in the order an import tries them.
var extensions = []string{".wesl", ".wgsl"}

// A Folder is a project's shader folder, with its packages. It reads each file once, and is safe for concurrent use.
// It keeps a file's tree only while a shader needs it, as trees are many times the size of their text.
type Folder struct {
	project *project.Project
	fsys    fs.FS

	values    memo[*values] // by the prefix of a package
	files     memo[*file]
	recent    atomic.Pointer[[]*module] // what the last shader imported, as the next is likely to
	nearest   memo[string]              // the suggestion for a name in a file
	listings  memo[map[string]string]
	libraries memo[map[string]*item]
	constants memo[*module] // by where each was given

	recovering memo[*Folder] // the folders of sketches, by their features
	recovers   bool          // this is one

	// Of an edited folder.
	base    *Folder
	changes func(*diag.File) []Change
	joined  sync.Map // by each source, the same with where its parts are from
}

// NewFolder returns the folder of a project.
func NewFolder(p *project.Project) *Folder { return &Folder{project: p, fsys: p.FS()} }

// Shaders returns the paths of the shader files, as Files does.
func (f *Folder) Shaders() ([]string, error) { return f.Files(extensions...) }

// Files returns the paths of the files with some endings, in letters of either case, sorted. It passes
// over files and folders whose names start with a dot, and those that the project leaves out.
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
		case entry.IsDir():
			if f.project.Skips(file) {
				return fs.SkipDir
			}
		case slices.ContainsFunc(endings, func(end string) bool { return strings.HasSuffix(strings.ToLower(file), end) }) && f.project.Includes(file):
			paths = append(paths, file)
		}
		return nil
	})
	slices.Sort(paths)
	return paths, err
}

// shown returns the name that a file has in messages.
func (f *Folder) shown(file string) string { return f.project.Filename(file) }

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

// A file is a text, with its module for as long as anything else holds that.
type file struct {
	source     *diag.File
	unreadable error

	mu     sync.Mutex
	module weak.Pointer[module]
}

// file returns a file, which it reads once.
func (f *Folder) file(path string) *file {
	return f.files.get(path, func() *file {
		if f.base != nil {
			return f.editedFile(path)
		}
		text, err := f.read(path)
		if err != nil {
			return &file{unreadable: f.fileError(path, err)}
		}
		return &file{source: diag.NewFile(f.shown(path), text)}
	})
}

// load returns the module in a file.
func (f *Folder) load(path string) *module {
	read := f.file(path)
	if read.unreadable != nil {
		return &module{unreadable: read.unreadable}
	}
	read.mu.Lock()
	defer read.mu.Unlock()
	m := read.module.Value()
	if m == nil {
		m = f.parse(path, read.source)
		read.module = weak.Make(m)
	}
	return m
}

func (f *Folder) parse(path string, source *diag.File) *module {
	m := &module{folder: f, path: path, pkg: f.project.PackageOf(path)}
	m.tree, m.syntaxErrors = syntax.Parse(source, f.valuesIn(m.pkg).mode)
	return m
}

// listing returns the names in a directory, each by itself with a shader's extension in small letters.
// Imports go by it rather than by
// what can be opened, so that letter case counts on every system.
func (f *Folder) listing(dir string) map[string]string {
	return f.listings.get(dir, func() map[string]string {
		names := map[string]string{}
		entries, _ := fs.ReadDir(f.fsys, dir) // what cannot be listed is not found
		for _, entry := range entries {
			name, ext := entry.Name(), path.Ext(entry.Name())
			if slices.Contains(extensions, strings.ToLower(ext)) {
				name = strings.TrimSuffix(name, ext) + strings.ToLower(ext)
			}
			names[name] = entry.Name()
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
