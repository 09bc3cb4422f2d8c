package frame

import (
	"slices"

	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/state"
	"github.com/wgslgen/wgslgen/internal/diag"
)

// Recheck returns the faults of a file that has changed since a package was built, and leaves the package as it is.
// It reports false if the file pairs stages that the package has no pipeline for.
func Recheck(file *File, folder *model.Folder, pkg *model.Package) (diag.List, bool) {
	for _, pair := range file.Pairs() {
		i := slices.IndexFunc(folder.Pairs, func(old *model.Pair) bool {
			sameStage := func(a, b state.Setting) bool { return a.Key == b.Key && a.Value == b.Value }
			return old.Pipeline != nil && old.File == pair.File && old.Name == pair.Name && slices.EqualFunc(old.Stages, pair.Stages, sameStage)
		})
		if i < 0 {
			return nil, false
		}
		pair.Pipeline = folder.Pairs[i].Pipeline
	}
	return indexShaders(folder, pkg).resolve(file, false).reported().Sorted(), true
}

// Pipelines returns a function that finds what a name means in the frame file at a path, or returns nil.
func Pipelines(path string, folder *model.Folder, pkg *model.Package) func(name string) *model.Pipeline {
	r := &resolver{shaders: indexShaders(folder, pkg), file: &File{Path: path}}
	return func(name string) *model.Pipeline { return r.namedPipeline(&node{Text: name}) }
}

// Keys returns the keys of a table, given its own key. That of an entry of a section is the section's, and that of the file is empty.
func Keys(table string) []string {
	switch table {
	case "":
		return fileKeys
	case "targets":
		return targetKeys
	case "buffers":
		return bufferKeys
	case "samplers":
		return slices.Sorted(slices.Values(keysOf(samplerKeys)))
	case "pass":
		return passKeys
	case "pipelines":
		return pipelineKeys
	case "dispatch":
		return dispatchKeys
	case "copy", "pass-through":
		return endKeys
	}
	return nil
}

// Choices returns the words that a key of a target or a sampler takes.
func Choices(key string) []string {
	if key == "shape" {
		return shapes
	}
	return samplerKeys[key]
}

// Views returns the words that can follow a target's name in a view, each with how it is written.
func Views() map[string]string {
	forms := map[string]string{}
	for word, n := range narrowings {
		forms[word] = n.form
	}
	return forms
}
