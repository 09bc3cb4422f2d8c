package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// Root returns the shader folder that a project file gives the files of a folder, or "" if none does.
func Root(dir string) string {
	m, _ := newOpener(dir, Flags{}).findManifest(dir) // opening the folder reports its faults
	root, _, _ := m.folderFor(dir, false)
	return root
}

// Holds reports whether a file, as messages name it, is in the shader folder or in a package.
func (p *Project) Holds(filename string) bool {
	return fs.ValidPath(p.Path(filename)) && p.Filename(p.Path(filename)) == filename
}

// Unsaved returns the project with an editor's texts in place of its files, whether or not those exist.
// The texts go by the names that messages have. The two projects are closed as one.
func (p *Project) Unsaved(texts map[string]string) *Project {
	view := unsavedFS{p.FS(), map[string]string{}}
	for filename, text := range texts {
		if p.Holds(filename) {
			view.texts[p.Path(filename)] = text
		}
	}
	with := *p
	with.view = view
	return &with
}

type unsavedFS struct {
	saved fs.FS
	texts map[string]string // by path
}

func (u unsavedFS) Open(file string) (fs.File, error) {
	if text, ok := u.texts[file]; ok {
		return unsavedFile{strings.NewReader(text), path.Base(file), false}, nil
	}
	return u.saved.Open(file)
}

func (u unsavedFS) Stat(file string) (fs.FileInfo, error) {
	if text, ok := u.texts[file]; ok {
		return unsavedFile{strings.NewReader(text), path.Base(file), false}, nil
	}
	info, err := fs.Stat(u.saved, file)
	if err != nil && len(u.entriesIn(file)) > 0 {
		return unsavedFile{new(strings.Reader), path.Base(file), true}, nil
	}
	return info, err
}

func (u unsavedFS) ReadDir(dir string) ([]fs.DirEntry, error) {
	saved, err := fs.ReadDir(u.saved, dir)
	entries := u.entriesIn(dir)
	if len(entries) == 0 {
		return saved, err
	}
	entries = append(saved, entries...)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}

// entriesIn returns what the texts add to a folder.
func (u unsavedFS) entriesIn(dir string) (entries []fs.DirEntry) {
	for file, text := range u.texts {
		if rest, ok := strings.CutPrefix(file, dir+"/"); ok || dir == "." && !strings.HasPrefix(file, "@") {
			name, _, isDir := strings.Cut(rest, "/")
			entries = append(entries, fs.FileInfoToDirEntry(unsavedFile{strings.NewReader(text), name, isDir}))
		}
	}
	return entries
}

// An unsavedFile is a text, or a folder that holds only such. It describes itself.
type unsavedFile struct {
	*strings.Reader
	name  string
	isDir bool
}

func (f unsavedFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f unsavedFile) Close() error               { return nil }
func (f unsavedFile) Name() string               { return f.name }
func (f unsavedFile) ModTime() time.Time         { return time.Time{} }
func (f unsavedFile) IsDir() bool                { return f.isDir }
func (f unsavedFile) Sys() any                   { return nil }

func (f unsavedFile) Mode() fs.FileMode {
	if f.isDir {
		return fs.ModeDir
	}
	return 0
}
