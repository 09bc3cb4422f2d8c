package emit

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/frame"
	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// Vet returns the warnings and faults that generating would find in a shader
// folder, or in one file of it if file, a path within the folder, is not empty.
func Vet(dir, file string, options Options) (reflect.Diagnostics, error) {
	_, warnings, err := build(dir, file, &options)
	return allFaults(warnings, err)
}

// allFaults returns the diagnostics of a build, whether or not they failed it.
func allFaults(warnings reflect.Diagnostics, err error) (reflect.Diagnostics, error) {
	if faults, ok := errors.AsType[reflect.Diagnostics](err); ok {
		return faults, nil
	}
	return warnings, err
}

// Load returns one shader of a folder, given its path within that. Its features have the values that generating starts from.
func Load(dir, file string, options Options) (*reflect.Module, error) {
	l, file, err := openLoader(dir, file, &options)
	if err != nil {
		return nil, err
	}
	defer l.project.Close()
	if err := l.project.Faults.Err(); err != nil {
		return nil, err
	}
	_ = l.findFeatures() // the faults of directives are for Vet
	return l.Load(file)
}

// openLoader opens the project of a folder, or of a file within it, and returns the file's path in that project.
func openLoader(dir, file string, options *Options) (l *loader, _ string, err error) {
	var p *project.Project
	if file == "" {
		p, err = project.Open(dir, options.flags())
	} else {
		p, file, err = project.OpenFile(dir, file, options.flags())
	}
	if err != nil {
		return nil, "", err
	}
	return newLoader(p, options), file, nil
}

func newLoader(p *project.Project, options *Options) *loader {
	folder := &model.Folder{Path: p.Path, WholeGroups: func(file string) bool { return p.PackageOf(file).WholeGroups }}
	folder.Constants, folder.Compiled = options.Constants, p.Compiled
	return &loader{project: p, files: p.FS(), dir: p.Dir, folder: folder, options: options, faults: map[string]diag.List{}}
}

func (o *Options) flags() project.Flags {
	return project.Flags{Features: o.Features, Constants: o.Constants, WholeGroups: o.WholeGroups, Overlay: func(_ string, files fs.FS) fs.FS {
		return &listedFS{FS: files}
	}}
}

// build returns the model of a folder, or of one file and those that its directives name.
func build(dir, only string, options *Options) (*built, reflect.Diagnostics, error) {
	if err := options.Validate(); err != nil {
		return nil, nil, err
	}
	l, only, err := openLoader(dir, only, options)
	if err != nil {
		return nil, nil, err
	}
	defer l.project.Close()
	return l.build(only)
}

func (l *loader) build(only string) (_ *built, _ reflect.Diagnostics, err error) {
	if err := l.project.Faults.Err(); err != nil { // shaders would only repeat them
		return nil, nil, err
	}
	l.folder.Types, _ = l.options.typeMap()
	misnamed := l.findFeatures()
	var unfollowed diag.List
	if only == "" || IsFrameFile(only) {
		l.links, unfollowed = l.unfollowedLinks()
		err = l.loadFolder()
	} else {
		err = l.loadFile(only)
	}
	if err != nil {
		return nil, nil, err
	}
	files, unread, err := l.loadFrames(only)
	if err != nil {
		return nil, nil, err
	}
	faults, err := l.loadSpecializations(only)
	err = errors.Join(err, l.loadGuests())
	if err != nil {
		return nil, nil, err
	}
	l.loadLenders()
	pkg, more := model.Build(l.folder)
	faults = append(faults, l.shaderFaults()...)
	result := &built{Package: pkg, tests: l.tests, dir: l.project.Asked(), only: only, folder: l.folder, files: files}
	faults = append(faults, more...)
	if !faults.HasErrors() { // or frames would only repeat them
		result.frames, more = frame.Resolve(files, l.folder, pkg)
		faults = append(faults, more...)
	}
	faults = reflect.OncePerFeature(slices.Concat(faults, misnamed, unread, unfollowed, l.project.Faults, l.untestedFeatures()))
	err = faults.Err()
	if only == "" && l.someAreValid() {
		err = errors.Join(err, ErrInvalidFiles)
	}
	return result, faults.Sorted(), err
}

// built is all that is generated from a folder.
type built struct {
	*model.Package
	frames []*frame.Frame
	tests  []*desc.Module
	dir    string // the shader folder

	// What it was built from.
	only   string // the path in the project of the one file that was asked for, if any
	folder *model.Folder
	files  []*frame.File
}

// A loader adds shaders to a folder.
type loader struct {
	*reflect.Loader
	project *project.Project
	files   fs.FS
	dir     string
	links   map[string]bool // those that are not followed
	folder  *model.Folder
	options *Options
	survey  *survey        // nil until it is needed
	tests   []*desc.Module // which are not among the folder's shaders

	faults    map[string]diag.List            // of each file that has been loaded
	pipelines map[string][]*reflect.Directive // the pipeline directives of each file, whatever its conditions

	features map[string]bool // those that generated code records: the options', and the default of each of choices
	choices  []string        // the features that are chosen at run time
}

func (l *loader) loadFolder() error {
	paths, err := l.Shaders()
	if err != nil {
		return err
	}
	paths = slices.DeleteFunc(paths, l.leavesOut)
	if len(paths)+len(l.project.Pipelines) == 0 {
		if len(l.links) > 0 {
			return fmt.Errorf("%s has no .wgsl or .wesl files to generate from, and its symbolic links are not followed", l.dir)
		}
		return fmt.Errorf("%s has no .wgsl or .wesl files to generate from", l.dir)
	}
	return l.load(paths)
}

// loadFile loads one file, and those that its directives name.
func (l *loader) loadFile(file string) error {
	if err := l.load([]string{file}); err != nil {
		return err
	}
	named := l.folder.NamedFiles()
	if len(named) == 0 {
		return nil
	}
	paths, err := l.Shaders()
	if err != nil {
		return err
	}
	err = l.load(slices.DeleteFunc(paths, func(p string) bool { return p == file || !slices.Contains(named, p) }))
	for _, s := range l.folder.Shaders[1:] {
		s.Guest = true
	}
	return err
}

// shaderFaults returns the faults and warnings of the files that have been loaded, and that nothing has replaced.
func (l *loader) shaderFaults() (all diag.List) {
	for _, file := range slices.Sorted(maps.Keys(l.faults)) {
		if !l.folder.Replaced[file] {
			all = append(all, l.faults[file]...)
		}
	}
	return all
}

// someAreValid reports whether some of the folder's shaders are valid, and others are not.
func (l *loader) someAreValid() bool {
	valid, invalid := false, false
	for _, s := range l.folder.Shaders {
		fails := l.faults[s.Path].HasErrors() && !l.folder.Replaced[s.Path]
		valid, invalid = valid || !fails, invalid || fails
	}
	return valid && invalid
}

func (l *loader) load(paths []string) error {
	shaders := make([]*model.Shader, len(paths))
	faults := make([]diag.List, len(paths))
	err := eachFile(l.files, paths, func(i int) error {
		var err error
		shaders[i], err = l.loadShader(paths[i])
		if list, ok := errors.AsType[diag.List](err); ok {
			faults[i] = list
			return nil
		} else if err != nil {
			return err
		}
		faults[i] = shaders[i].Module.Warnings
		return nil
	})
	if err != nil {
		return err
	}
	for i, s := range shaders {
		l.faults[s.Path] = faults[i]
		if s.Module != nil && l.IsTest(s.Path) {
			l.tests = append(l.tests, &s.Lowered.Module)
			continue
		}
		if s.Module == nil && l.options.SkipInvalid {
			l.faults[s.Path] = skipped(s.Path, faults[i])
		} else {
			l.folder.Shaders = append(l.folder.Shaders, s)
		}
	}
	return nil
}

// skipped turns a file's first error into a warning that it is left out.
func skipped(file string, faults diag.List) diag.List {
	first := *faults[slices.IndexFunc(faults, func(d *diag.Diagnostic) bool { return d.Severity == diag.Error })]
	first.Severity, first.Message = diag.Warning, file+" is left out: "+first.Message
	return diag.List{&first}
}

func (l *loader) leavesOut(file string) bool { return l.links[file] || l.options.excludes(file) }

func (o *Options) excludes(file string) bool {
	return slices.ContainsFunc(o.Exclude, func(pattern string) bool {
		match, _ := matches(pattern, file)
		return match
	})
}

// matches reports whether a pattern matches a file, or a folder that holds it.
func matches(pattern, file string) (bool, error) {
	pattern = path.Clean(pattern)
	for file = path.Clean(file); ; file = path.Dir(file) {
		name := file
		if !strings.Contains(pattern, "/") {
			name = path.Base(file)
		}
		if match, err := path.Match(pattern, name); match || err != nil || path.Dir(file) == "." {
			return match, err
		}
	}
}
