package project

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A path is slash-separated, from the shader folder. A package outside that folder has the paths
// below "@" and its name, so no path depends on where the package is kept.

// ConstantsPath is the path that constants:: are said to be declared in.
const ConstantsPath = "@constants.wesl"

// FS returns the project's files by their paths. Its listings leave out the packages outside the shader folder.
func (p *Project) FS() fs.FS {
	if p.view != nil {
		return p.view
	}
	return files{p}
}

type files struct{ *Project }

func (f files) Open(file string) (fs.File, error) {
	in, inside := f.locate(file)
	return in.files.Open(inside)
}

func (f files) Stat(file string) (fs.FileInfo, error) {
	in, inside := f.locate(file)
	return fs.Stat(in.files, inside)
}

func (f files) ReadDir(dir string) ([]fs.DirEntry, error) {
	in, inside := f.locate(dir)
	return fs.ReadDir(in.files, inside)
}

func (f files) ReadFile(file string) ([]byte, error) {
	in, inside := f.locate(file)
	return fs.ReadFile(in.files, inside)
}

// locate returns the package whose folder was opened for a path, and the path within that.
func (p *Project) locate(file string) (*Package, string) {
	first, rest, _ := strings.Cut(file, "/")
	if mount := p.mounts[first]; mount != nil {
		return mount, path.Clean(rest)
	}
	return p.root, file
}

// Filename returns the name that the file at a path has in messages.
func (p *Project) Filename(file string) string {
	in, inside := p.locate(file)
	return filepath.Clean(in.shown + filepath.FromSlash(inside))
}

// Path returns the path of a file that messages name.
func (p *Project) Path(filename string) string {
	if p.File != "" && filepath.Base(filename) == FileName || strings.HasPrefix(filename, "-constant ") {
		return ConstantsPath
	}
	in := p.root
	for _, mount := range p.mounts { // the innermost, as one may lie in another
		if strings.HasPrefix(filename, mount.shown) && (len(mount.shown) > len(in.shown) || !strings.HasPrefix(filename, in.shown)) {
			in = mount
		}
	}
	return path.Join(in.Prefix, filepath.ToSlash(strings.TrimPrefix(filename, in.shown)))
}

// startOf returns what the names of a folder's files start with.
func startOf(dir string) string { return strings.TrimSuffix(filepath.Join(dir, "x"), "x") }

// within returns the path of a file from a folder, and whether it is in there.
func within(dir, file string) (string, bool) {
	inside, err := filepath.Rel(dir, file)
	return filepath.ToSlash(inside), err == nil && inside != ".." && !strings.HasPrefix(inside, ".."+string(filepath.Separator))
}

// PackageOf returns the package that the file at a path belongs to.
func (p *Project) PackageOf(file string) *Package {
	for dir := path.Dir(file); len(p.packages) > 1 && dir != "." && dir != "/"; dir = path.Dir(dir) {
		if pkg := p.packages[dir]; pkg != nil {
			return pkg
		}
	}
	return p.root
}

// Includes reports whether a file of the shader folder is one of the project's own shaders or frame files.
func (p *Project) Includes(file string) bool {
	if p.only != "." && !strings.HasPrefix(file, p.only+"/") {
		return false
	}
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if p.Skips(dir) {
			return false
		}
	}
	return p.filter.passes(file)
}

// Skips reports whether a folder of the shader folder holds another project, or installed packages.
func (p *Project) Skips(dir string) bool {
	if p.File == "" || dir == "." {
		return false
	}
	_, err := fs.Stat(p.root.files, path.Join(dir, FileName))
	return err == nil || path.Base(dir) == "node_modules"
}

// A filter is the keys include and exclude. Their patterns are split at slashes.
type filter struct {
	root             []string // the shader folder, from that of the project file
	include, exclude [][]string
}

func (f filter) passes(file string) bool {
	names := slices.Concat(f.root, strings.Split(file, "/"))
	matches := func(pattern []string) bool { return matchesStart(pattern, names) }
	isFrame := strings.EqualFold(path.Ext(file), ".toml") // other tools' patterns would name only shaders
	return (f.include == nil || isFrame || slices.ContainsFunc(f.include, matches)) && !slices.ContainsFunc(f.exclude, matches)
}

// matchesStart reports whether a pattern matches a path, or names a folder that holds it.
func matchesStart(pattern, names []string) bool {
	reached := make([]bool, len(names)+1) // for each count of names, whether the pattern so far matches those
	reached[0] = true
	for _, part := range pattern {
		next := make([]bool, len(reached))
		for i := range reached {
			if part == "**" {
				next[i] = reached[i] || i > 0 && next[i-1]
			} else if i > 0 && reached[i-1] {
				next[i], _ = path.Match(literalBrackets.Replace(part), names[i-1]) // escaped, it is well formed
			}
		}
		reached = next
	}
	if len(pattern) > 0 && strings.ContainsAny(pattern[len(pattern)-1], "*?") {
		return reached[len(names)]
	}
	return slices.Contains(reached, true)
}

// literalBrackets leaves a pattern only the wildcards that WESL has.
var literalBrackets = strings.NewReplacer(`[`, `\[`, `\`, `\\`)
