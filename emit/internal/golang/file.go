// Package golang writes the Go source for a model.Package.
package golang

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/wgslgen/wgslgen/emit/internal/frame"
	"github.com/wgslgen/wgslgen/emit/internal/model"
	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/emit/internal/output"
)

const (
	runtimePath = "github.com/wgslgen/wgslgen/runtime"
	descPath    = runtimePath + "/desc"
	implPath    = runtimePath + "/impl"
)

// gpu returns a name of package runtime.
func gpu(name string) *jen.Statement { return jen.Qual(runtimePath, name) }

// impl returns a name of package impl.
func impl(name string) *jen.Statement { return jen.Qual(implPath, name) }

// descName returns a name of package desc.
func descName(name string) *jen.Statement { return jen.Qual(descPath, name) }

// A File is a Go file that is yet to be written.
type File struct {
	Name string

	source string // the path of its shader; empty for the shared file
	*common
	parts []func(*writer)
}

// common is what all the files of a package are written from.
type common struct {
	pkg     string
	vars    variables
	sources sources
	aliases map[string][]string
}

// Files divides a package into a file for each frame and each shader that declares something,
// and one for what shaders share. They can be rendered at the same time.
func Files(pkg *model.Package, frames []*frame.Frame, name string) []*File {
	descriptors := descriptorsOf(pkg)
	common := &common{pkg: name, vars: variablesOf(descriptors), sources: sourcesOf(descriptors), aliases: pkg.Aliases}
	files := map[string]*File{"": {Name: output.SharedFile, common: common}}
	add := func(s *model.Symbol, part func(*writer)) {
		source := s.Home()
		if files[source] == nil {
			files[source] = &File{source: source, common: common}
		}
		files[source].parts = append(files[source].parts, part)
	}
	for _, name := range pkg.Names.Disputed() {
		add(&model.Symbol{Shared: true}, func(w *writer) { w.declare(jen.Comment(commentLine(output.DisputedLine+name)), jen.Null()) })
	}
	for _, f := range frames {
		add(&model.Symbol{File: f.Path}, func(w *writer) { w.frame(f) })
	}
	for _, c := range pkg.Constants {
		add(&c.Symbol, func(w *writer) { w.constant(c) })
	}
	for _, s := range pkg.Structs {
		add(&s.Symbol, func(w *writer) { w.structure(s) })
	}
	for _, o := range pkg.Overrides {
		add(&o.Symbol, func(w *writer) { w.overrides(o) })
	}
	for _, f := range pkg.Features {
		add(&f.Symbol, func(w *writer) { w.feature(f) })
	}
	for _, g := range pkg.Groups {
		add(&g.Symbol, func(w *writer) { w.group(g) })
	}
	for _, t := range pkg.Targets {
		add(&t.Symbol, func(w *writer) { w.targets(t) })
	}
	for _, p := range pkg.Pipelines {
		add(&p.Symbol, func(w *writer) { w.pipeline(p) })
	}
	for _, s := range pkg.Stages {
		add(&s.Symbol, func(w *writer) { w.stage(s) })
	}
	if len(descriptors) > 0 {
		add(&model.Symbol{Shared: true}, func(w *writer) { w.export(descriptors) })
	}
	described := map[string]bool{}
	for _, d := range descriptors {
		if !described[d.Home()] {
			described[d.Home()] = true
			add(d.Symbol, func(w *writer) { w.declare(comment("The rest of this file is the data behind its API."), jen.Null()) })
		}
		add(d.Symbol, func(w *writer) { w.describe(d) })
	}
	for file := range common.sources {
		add(&model.Symbol{File: file}, func(w *writer) { w.shared(file) })
	}
	var list []*File
	names := naming.NewScope()
	for _, source := range slices.Sorted(maps.Keys(files)) {
		list = append(list, files[source])
		if source != "" {
			files[source].Name = names.File(source)
		}
	}
	return list
}

// A writer builds one file.
type writer struct {
	*jen.File
	*common
	checks []jen.Code // of sizes and offsets
	mapped map[*model.Type]bool
	hidden []string // what the placeholders stand for
}

// Render returns the file's source, formatted.
func (f *File) Render() ([]byte, error) {
	w := &writer{File: jen.NewFile(f.pkg), common: f.common, mapped: map[*model.Type]bool{}}
	w.ImportAlias(runtimePath, "gpu")
	w.ImportNames(map[string]string{descPath: "desc", implPath: "impl", "structs": "structs"})
	w.HeaderComment(output.Header)
	if f.source == "" {
		w.PackageComment("// Package " + f.pkg + " gives WGSL shaders Go types.")
		w.declare(comment("If this line does not compile, the runtime is newer than this code: run go generate."),
			jen.Const().Id("_").Op("=").Add(descName("GeneratedCodeV2ElseRunGoGenerate")))
	} else {
		w.HeaderComment(commentLine(output.SourceLine + f.source))
	}
	for _, part := range f.parts {
		part(w)
	}
	if len(w.checks) > 0 {
		w.declare(comment("An index is out of range where a size or an offset differs from WGSL's."),
			jen.Func().Id("_").Params().Block(append([]jen.Code{jen.Var().Id("same").Index(jen.Lit(1)).Struct()}, w.checks...)...))
	}
	var source bytes.Buffer
	if err := w.Render(&source); err != nil {
		return nil, fmt.Errorf("writing %s: %w", f.Name, err)
	}
	return w.fillPlaceholders(standardImportsFirst(source.Bytes()))
}

// standardImportsFirst splits the one block of imports that jennifer writes, as people do.
func standardImportsFirst(source []byte) []byte {
	head, rest, _ := bytes.Cut(source, []byte("\n\nimport "))
	if !bytes.HasPrefix(rest, []byte("(\n")) {
		return source
	}
	block, tail, _ := bytes.Cut(rest[len("(\n"):], []byte(")\n"))
	var standard, other []byte
	for line := range bytes.Lines(block) {
		if bytes.Contains(line, []byte(".")) {
			other = append(other, line...)
		} else {
			standard = append(standard, line...)
		}
	}
	if len(standard) == 0 || len(other) == 0 {
		return source
	}
	return slices.Concat(head, []byte("\n\nimport (\n"), standard, []byte("\n"), other, []byte(")\n"), tail)
}

// declare adds a declaration under its comment.
func (w *writer) declare(doc jen.Code, declaration jen.Code) {
	w.Add(doc)
	w.Add(declaration)
	w.Line()
}

// alias declares the further names of something. The keyword is that of its own declaration.
func (w *writer) alias(keyword func() *jen.Statement, name string) {
	for _, other := range w.aliases[name] {
		w.declare(comment(aliasDoc, other, name), keyword().Id(other).Op("=").Id(name))
	}
}

const aliasDoc = "%s is another name for [%s]."
