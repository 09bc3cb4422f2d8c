// Package starter is the command init. It copies the package in the folder template into a user's module.
package starter

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"go/build"
	"go/format"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/emit"
)

//go:embed template/main.go template/wesl.toml template/shaders template/nowindow
var template embed.FS

const (
	ourModule    = "github.com/wgslgen/wgslgen"
	templatePath = ourModule + "/internal/starter/template"
	generateLine = "//go:generate go tool wgslgen ./shaders"
)

// Options says what to write. The zero value gives the defaults.
type Options struct {
	// Module is the path of a new module. By default the folder joins the module that it is in, or else is named after itself.
	Module string
	// Checkout is the folder that go.mod takes wgslgen from. By default it takes it from where this program came from.
	Checkout string
	// NoGLFW says that runtime/window does not build on this machine, so that the program must not import it.
	NoGLFW bool
	// Log gets what the go command prints, such as its downloads.
	Log io.Writer
}

// Project is what Write has made.
type Project struct {
	Files      []string // and folders
	HasProgram bool     // false if the folder had Go files already, and got only shaders
	Next       []string // commands that must be run in the folder before it builds
}

// Write starts a project in a folder. It replaces no file, and after an error it leaves all as it was.
func Write(ctx context.Context, dir string, options Options) (_ *Project, err error) {
	var undo journal
	defer func() {
		if err != nil {
			err = errors.Join(cmp.Or(context.Cause(ctx), err), undo.run())
		}
	}()
	if err := undo.mkdirAll(dir); err != nil {
		return nil, err
	}
	m := &module{dir: dir, log: cmp.Or(options.Log, io.Discard)}
	if err := m.find(ctx, options.Module); err != nil {
		return nil, err
	}
	files, err := filesFor(dir, m.importPath, options.NoGLFW)
	if err != nil {
		return nil, err
	}
	names := append(slices.Sorted(maps.Keys(files)), "gen")
	if m.isNew {
		names = append(names, "go.mod", "go.sum")
	}
	project := &Project{HasProgram: files["main.go"] != nil}
	var inTheWay []string
	for _, name := range names {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if _, err := os.Lstat(file); err == nil {
			inTheWay = append(inTheWay, file)
		}
		project.Files = append(project.Files, file)
	}
	if len(inTheWay) > 0 {
		return nil, fmt.Errorf("nothing was written, as init replaces no file: move %s, or give another folder", strings.Join(inTheWay, ", "))
	}

	for name, content := range files {
		if err := undo.create(filepath.Join(dir, filepath.FromSlash(name)), content); err != nil {
			return nil, err
		}
	}
	if err := m.addTool(ctx, &undo, options.Checkout); err != nil {
		return nil, err
	}
	undo.add(func() error { return os.RemoveAll(filepath.Join(dir, "gen")) })
	if err := generate(ctx, m); err != nil {
		return nil, err
	}
	if err := m.addImports(ctx, project.HasProgram); err != nil {
		return nil, err
	}
	project.Next = m.chores(ctx)
	return project, nil
}

// generate writes the package gen. A module that had wgslgen already may have another version, whose generator it needs.
func generate(ctx context.Context, m *module) error {
	if m.hadWgslgen {
		_, err := m.goCommand(ctx, "run", "-mod=mod", toolPath, "./shaders")
		return err
	}
	pkg, err := emit.Generate(filepath.Join(m.dir, "shaders"), emit.Options{})
	if err != nil {
		return err
	}
	return pkg.Write()
}

// filesFor returns the files to add to a folder, by their paths in it. One that has a Go package gets no program.
func filesFor(dir, importPath string, noGLFW bool) (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(template, "template", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(name, "template/")], err = template.ReadFile(name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	const standIn = "nowindow/window.go"
	pkg, err := build.ImportDir(dir, 0)
	if _, empty := errors.AsType[*build.NoGoError](err); !empty {
		if err != nil {
			return nil, err
		}
		delete(files, "main.go")
		delete(files, standIn)
		if !slices.ContainsFunc(pkg.GoFiles, func(name string) bool { return hasGenerateLine(filepath.Join(dir, name)) }) {
			files["wgslgen_generate.go"] = fmt.Appendf(nil, "package %s\n\n%s\n", pkg.Name, generateLine)
		}
		return files, nil
	}
	program := strings.ReplaceAll(string(files["main.go"]), templatePath, importPath)
	if noGLFW {
		program = strings.Replace(program, `"`+ourModule+`/runtime/window"`, `window "`+path.Join(importPath, path.Dir(standIn))+`"`, 1)
	} else {
		delete(files, standIn)
	}
	files["main.go"], err = format.Source([]byte(program)) // which sorts the imports
	return files, err
}

func hasGenerateLine(file string) bool {
	source, _ := os.ReadFile(file) // it has just been parsed
	return bytes.Contains(source, []byte(generateLine))
}
