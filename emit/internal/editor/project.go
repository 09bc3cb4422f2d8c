// Package editor answers an editor's questions about what only the generator knows: directives, frame files,
// and the Go that declarations become. Questions about WGSL itself go on to the front end.
package editor

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/emit/internal/frame"
	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/internal/ide"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect"
)

// A Model is what has been built of a folder. It lacks the shaders that have errors.
type Model struct {
	*model.Folder
	Package *model.Package
	Frames  []*frame.Frame
	Valid   bool // no shader has
}

// A Project is a draft of a shader folder.
type Project struct {
	*project.Project
	Loader  *reflect.Loader
	Varying []string // the features that have both values among the variants

	// Current returns the draft's model, or nil. It may have to load every shader, which is too slow for each keystroke.
	Current func() *Model
	// Recent returns the models that are at hand, newest first. Some may be nil.
	Recent func() []*Model
	// IsValid reports whether a file has no errors.
	IsValid func(filename string) bool

	opened sync.Map // of func() ide.File, by path
}

// Open returns a shader or a frame file, or nil.
func (p *Project) Open(filename string) ide.File {
	if !p.Holds(filename) {
		return nil
	}
	return p.open(p.Path(filename))
}

func (p *Project) open(file string) ide.File {
	open, _ := p.opened.LoadOrStore(file, sync.OnceValue(func() ide.File {
		switch ext := strings.ToLower(path.Ext(file)); {
		case frame.IsFile(file):
			return p.openFrame(file)
		case ext == ".wgsl", ext == ".wesl":
			return p.openShader(file)
		}
		return nil
	}))
	return open.(func() ide.File)()
}

// Files returns the shaders and frame files of the folder and of its packages, also those that nothing is generated from.
func (p *Project) Files() (files []ide.File) {
	for _, folder := range p.Roots() {
		_ = fs.WalkDir(p.FS(), folder, func(file string, entry fs.DirEntry, err error) error { // vetting reports an error
			switch {
			case err != nil || file == folder:
			case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || p.Skips(file)):
				return fs.SkipDir
			case !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && p.open(file) != nil:
				files = append(files, p.open(file))
			}
			return nil
		})
	}
	return files
}

// models returns those at hand, and builds one only if there is none.
func (p *Project) models() []*Model {
	if !slices.ContainsFunc(p.Recent(), func(m *Model) bool { return m != nil }) {
		p.Current()
	}
	return slices.Compact(slices.DeleteFunc(p.Recent(), func(m *Model) bool { return m == nil }))
}

// declaration returns the name that declares a thing in the file as it is now.
func (p *Project) declaration(of ide.ID) (name ide.Name, ok bool) {
	file, isShader := p.Open(of.File).(*shader)
	if !isShader {
		return name, false
	}
	names := slices.Concat(file.File.Names(), file.pipelineNames())
	if i := slices.IndexFunc(names, func(n ide.Name) bool { return n.Of == of && n.Declares() }); i >= 0 {
		return names[i], true
	}
	return name, false
}

// mention returns a name for a thing that is declared in a shader, or none if it is not.
func (p *Project) mention(at reflect.Location, of ide.ID) []ide.Name {
	name, ok := p.declaration(of)
	name.At = at
	if !ok {
		return nil
	}
	return []ide.Name{name}
}

// stage returns the names in ENTRY or FILE:ENTRY, which is written in the file at a path.
func (p *Project) stage(from string, at reflect.Location) (names []ide.Name) {
	file := from
	if colon := strings.LastIndex(at.Text(), ":"); colon >= 0 {
		written := at
		written.End, at.Start = at.Start+int32(colon), at.Start+int32(colon)+1
		file = p.find(from, written.Text())
		if file == "" {
			return nil
		}
		start := p.open(file).Source().At(reflect.Location{}.Span)
		names = append(names, ide.Name{At: written, Of: ide.ID{File: start.Filename()}, Kind: ide.Module, Declared: start})
	}
	return append(names, p.mention(at, ide.ID{File: p.Filename(file), Name: at.Text()})...)
}

// find returns the path of a shader that another file names, or "".
func (p *Project) find(from, written string) string {
	for _, file := range []string{path.Join(path.Dir(from), written), path.Clean(written)} {
		if _, ok := p.open(file).(*shader); ok {
			return file
		}
	}
	return ""
}

// stages returns the ways in which the file at a path can name the entry points of a kind.
func (p *Project) stages(from string, kind string) (items []ide.Completion) {
	for _, m := range p.models() {
		for _, s := range m.Package.Stages {
			if c := (ide.Completion{Text: s.Entry, Kind: ide.Function, Doc: s.Doc}); string(s.Kind) == kind && s.File == from {
				items = slices.Insert(items, 0, c)
			} else if string(s.Kind) == kind {
				c.Text = s.File + ":" + s.Entry
				items = append(items, c)
			}
		}
	}
	return distinct(items)
}

func distinct(items []ide.Completion) []ide.Completion {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(c ide.Completion) bool {
		again := seen[c.Text]
		seen[c.Text] = true
		return again
	})
}
