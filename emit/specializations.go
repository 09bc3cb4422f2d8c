package emit

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/internal/diag"
	"github.com/wgslgen/wgslgen/internal/suggest"
)

// maxSpecializations bounds how often one file is linked again.
const maxSpecializations = 256

// loadSpecializations loads the pipelines that have values of their own: all, or those whose home is one file.
func (l *loader) loadSpecializations(only string) (faults diag.List, err error) {
	wanted := func(home string) bool { return home == only }
	if only == "" || IsFrameFile(only) {
		wanted = func(home string) bool {
			return l.project.Asked() == l.project.Filename(".") || l.project.Includes(home)
		}
	}
	var all []*model.Specialization
	add := func(s *model.Specialization, more diag.List) {
		faults = append(faults, more...)
		if s != nil {
			all = append(all, s)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(l.faults)) {
		for _, d := range l.pipelines[file] {
			add(model.Specialize(file, d))
		}
	}
	for _, p := range l.project.Pipelines {
		add(model.SpecializeListed(p))
	}
	files, perHome := make([][]string, len(all)), map[string]int{}
	for i, s := range all {
		paths, missing := l.find(s.Files())
		faults = append(faults, missing...)
		if missing != nil || !wanted(paths[0]) {
			continue
		}
		files[i], perHome[paths[0]] = paths, perHome[paths[0]]+1
		if perHome[paths[0]] > maxSpecializations {
			return nil, diag.List{diag.Errorf(s.At(), "%s is past the limit of %d pipelines with features or constants of their own", paths[0], maxSpecializations)}
		}
	}
	for i, s := range all {
		if files[i] == nil {
			continue
		}
		own := l.with(s)
		if err := own.load(files[i]); err != nil {
			return nil, err
		}
		faults = append(faults, s.Explain(own.shaderFaults())...)
		own.loadLenders()
		if len(own.folder.Shaders) == len(files[i]) { // else one is skipped as invalid
			s.Linking, l.folder.Specializations = own.folder.Linking, append(l.folder.Specializations, s)
		}
	}
	return faults, nil
}

// with returns a loader that has loaded nothing, and that gives a specialization its values.
func (l *loader) with(s *model.Specialization) *loader {
	own := *l
	own.folder, own.faults = &model.Folder{Path: l.folder.Path, Choices: l.folder.Choices}, map[string]diag.List{}
	own.project, own.features, own.folder.Constants = l.project.With(s.Values), maps.Clone(l.features), map[string]string{}
	maps.Copy(own.folder.Constants, l.folder.Constants)
	if s.IsListed() { // generated code records none of its values, so that live reload follows the file
		maps.DeleteFunc(own.features, func(name string, _ bool) bool { _, fixed := s.Values.Features[name]; return fixed })
	} else {
		maps.Copy(own.features, s.Values.Features)
		for name, c := range s.Values.Constants {
			own.folder.Constants[name] = c.Value
		}
	}
	own.choices = slices.DeleteFunc(slices.Clone(l.choices), func(name string) bool { _, fixed := s.Values.Features[name]; return fixed })
	own.useFeatures()
	return &own
}

// find returns the path of each of some files, once.
func (l *loader) find(files []model.NamedFile) (paths []string, faults diag.List) {
	for _, file := range files {
		i := slices.IndexFunc(file.Paths, l.isShader)
		if i < 0 {
			name := file.Paths[len(file.Paths)-1]
			known, _ := l.Shaders() // loading reports it
			fault := faults.Errorf(file.At, "the shader folder has no file `%s`", name)
			if near := suggest.Among(name, known); near != "" {
				fault.Helpf("did you mean `%s`?", near)
			}
		} else if !slices.Contains(paths, file.Paths[i]) {
			paths = append(paths, file.Paths[i])
		}
	}
	return paths, faults
}

func (l *loader) isShader(file string) bool {
	info, err := fs.Stat(l.files, file)
	return err == nil && !info.IsDir() && slices.Contains([]string{".wgsl", ".wesl"}, strings.ToLower(path.Ext(file)))
}

// loadGuests loads the files of packages that directives and frame files take stages from.
func (l *loader) loadGuests() error {
	loaded := len(l.folder.Shaders)
	paths := slices.DeleteFunc(l.folder.NamedFiles(), func(file string) bool {
		_, isLoaded := l.faults[file]
		return isLoaded || !strings.HasPrefix(l.project.PackageOf(file).Prefix, "@") || !l.isShader(file)
	})
	err := l.load(paths)
	for _, s := range l.folder.Shaders[loaded:] {
		s.Guest = true
	}
	return err
}
