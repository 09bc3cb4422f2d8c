package main

import (
	"bytes"
	"cmp"
	"io/fs"
	"iter"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/lsp"
	"github.com/wgslgen/wgslgen/internal/project"
)

func serveEditor(args []string) error {
	f := newFlags()
	f.list(&f.options.Types, "type")
	f.list(&f.options.Exclude, "exclude")
	root := f.String("root", "", "")
	f.Bool("stdio", true, "") // some editors pass it
	paths, err := f.parse(args)
	if err != nil {
		return err
	} else if len(paths) > 0 {
		return wrongCallf("lsp takes no path: an editor starts it, and names the files")
	}
	if *root != "" {
		*root, err = filepath.Abs(*root)
		if err != nil {
			return err
		}
	}
	return lsp.Serve(os.Stdin, os.Stdout, lsp.Config{
		Version: version(), Log: log.New(os.Stderr, "wgslgen: ", 0),
		Locate: func(file, workspace string) (string, emit.Options) {
			dir, options := shaderFolder(file, workspace, *root)
			return dir, overridden(options, f.options)
		},
	})
}

// shaderFolder returns the folder that a file is generated with, and the flags that go generate gives for that.
func shaderFolder(file, workspace, root string) (string, emit.Options) {
	var above []string // the folders that hold the file, nearest first, up to that of its module
	for dir := filepath.Dir(file); !slices.Contains(above, dir); dir = filepath.Dir(dir) {
		above = append(above, dir)
		if exists(filepath.Join(dir, "go.mod")) {
			break
		}
	}
	if real, err := filepath.EvalSymlinks(root); err == nil && !lsp.Holds(root, file) { // the server resolves a link to the workspace
		root = real
	}
	if !lsp.Holds(root, file) {
		root = project.Root(above[0])
	}
	for i := 0; i < len(above) && exists(filepath.Join(above[len(above)-1], "go.mod")); i++ {
		for generated, options := range generateLines(above[i]) {
			// A project file's own folder stands for its shader folder.
			if root == "" && lsp.Holds(generated, file) || root != "" && (generated == root || lsp.Holds(generated, root) && exists(filepath.Join(generated, project.FileName))) {
				return cmp.Or(root, generated), options
			}
		}
	}
	return cmp.Or(root, likelyFolder(above, workspace)), emit.Options{}
}

// likelyFolder returns the nearest folder that is named shaders, or else the outermost of the workspace that has a shader.
func likelyFolder(above []string, workspace string) string {
	likely := above[0]
	for _, dir := range above {
		if filepath.Base(dir) == "shaders" {
			return dir
		}
		if !lsp.Holds(workspace, dir) {
			break
		}
		entries, _ := os.ReadDir(dir) // what cannot be listed has none
		if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return lsp.IsSource(e.Name()) }) {
			likely = dir
		}
	}
	return likely
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

var (
	generateLine = regexp.MustCompile(`(?m)^//go:generate\s+(?:.*?[\s/])?wgslgen(?:@\S+)?[ \t]+(.*)`)
	argument     = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)
)

// generateLines yields the folder and the flags of each //go:generate line for wgslgen in the Go files of a folder, and then of its subfolders.
func generateLines(dir string) iter.Seq2[string, emit.Options] {
	return func(yield func(string, emit.Options) bool) {
		for _, pattern := range []string{"*.go", "*/*.go"} {
			files, _ := fs.Glob(os.DirFS(dir), pattern) // the pattern is well formed
			for _, file := range files {
				file = filepath.Join(dir, filepath.FromSlash(file))
				source, _ := os.ReadFile(file) // what cannot be read has none
				if !bytes.Contains(source, []byte("//go:generate")) {
					continue
				}
				for _, line := range generateLine.FindAllStringSubmatch(string(source), -1) {
					if generated, options, ok := parseGenerateLine(line[1], filepath.Dir(file)); ok && !yield(generated, options) {
						return
					}
				}
			}
		}
	}
}

func parseGenerateLine(line, from string) (dir string, options emit.Options, ok bool) {
	args := argument.FindAllString(strings.TrimSpace(line), -1)
	for i, arg := range args {
		if text, err := strconv.Unquote(arg); err == nil {
			args[i] = text
		}
	}
	f, _, _ := generateFlags()
	paths, err := f.parse(args)
	if err != nil || len(paths) != 1 {
		return "", options, false
	}
	dir = filepath.Clean(paths[0])
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(from, dir)
	}
	return dir, f.options, true
}

// overridden returns options with the server's own flags, which win.
func overridden(options, own emit.Options) emit.Options {
	options.Features, options.Constants = merged(options.Features, own.Features), merged(options.Constants, own.Constants)
	options.Types, options.Exclude = append(options.Types, own.Types...), append(options.Exclude, own.Exclude...)
	options.WholeGroups = options.WholeGroups || own.WholeGroups
	return options
}

func merged[V any](under, over map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}
