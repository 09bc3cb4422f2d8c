package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/wgslgen/wgslgen/internal/atomicfile"
	"github.com/wgslgen/wgslgen/reflect/format"
)

// A formatter does with each shader what the flags of fmt say. With none set, it prints the result.
type formatter struct{ list, write, diff bool }

func formatShaders(args []string) error {
	var how formatter
	f := newFlags()
	f.BoolVar(&how.list, "l", false, "")
	f.BoolVar(&how.write, "w", false, "")
	f.BoolVar(&how.diff, "d", false, "")
	paths, err := f.parse(args)
	switch {
	case err != nil:
		return err
	case len(paths) == 0 && how.write:
		return wrongCallf("-w cannot write to standard input: give fmt a folder or a file")
	case len(paths) == 0:
		src, err := io.ReadAll(os.Stdin)
		if err != nil {
			return err
		}
		return how.source("<standard input>", src)
	}
	files, err := shaderFiles(paths)
	if err != nil {
		return err
	}
	for _, file := range files {
		if report(how.file(file)) != 0 {
			err = errReported
		}
	}
	return err
}

// shaderFiles returns the files among some paths, and the shaders in the folders among them. It leaves
// out what may not be the user's to change: hidden names, symbolic links and installed packages.
func shaderFiles(paths []string) (files []string, err error) {
	for _, path := range paths {
		dir, file, err := locate(path, "")
		if err != nil {
			return nil, err
		} else if file != "" {
			files = append(files, path)
			continue
		}
		err = fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
			if err != nil {
				return fmt.Errorf("%s: %w", dir, err)
			}
			skipped := file != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules")
			switch extension := strings.ToLower(filepath.Ext(file)); {
			case skipped && entry.IsDir():
				return fs.SkipDir
			case !skipped && entry.Type().IsRegular() && (extension == ".wgsl" || extension == ".wesl"):
				files = append(files, filepath.Join(dir, file))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (f formatter) file(path string) error {
	src, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return f.source(path, src)
}

func (f formatter) source(path string, src []byte) error {
	formatted, err := format.Source(path, src)
	switch {
	case err != nil:
		return err
	case f == formatter{}:
		_, err = os.Stdout.Write(formatted)
		return err
	case bytes.Equal(src, formatted):
		return nil
	}
	if f.list {
		fmt.Println(path)
	}
	if f.write {
		if err := replaceFile(path, formatted); err != nil {
			return fmt.Errorf("%s is left as it was: %w", path, err)
		}
	}
	if f.diff {
		fmt.Printf("%s", diff.Diff(path+".orig", src, path, formatted))
		return errReported
	}
	return nil
}

// replaceFile gives a file new content, all at once or not at all. The file keeps its permissions and the symbolic links to it.
func replaceFile(path string, content []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	// A rename would replace a read-only file too.
	old, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	info, err := old.Stat()
	err = errors.Join(err, old.Close())
	if err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	return atomicfile.Write(path, content, info.Mode().Perm())
}
