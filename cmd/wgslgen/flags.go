package main

import (
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/project"
)

// flags holds a command's flags, which the constant usage describes.
type flags struct {
	*flag.FlagSet
	options emit.Options
	version bool
}

func newFlags() *flags {
	f := &flags{FlagSet: flag.NewFlagSet("wgslgen", flag.ContinueOnError)}
	f.SetOutput(io.Discard)
	f.BoolVar(&f.version, "version", false, "")
	f.options.Features = map[string]bool{}
	f.Func("feature", "", func(setting string) (err error) {
		name, value, given := strings.Cut(setting, "=")
		f.options.Features[name] = true
		if given {
			f.options.Features[name], err = strconv.ParseBool(value)
		}
		if name == "" || err != nil {
			return errors.New("want NAME, NAME=true or NAME=false")
		}
		return nil
	})
	f.BoolFunc("other-features", "", func(value string) (err error) {
		f.options.Features[project.OtherFeatures], err = strconv.ParseBool(value)
		return err
	})
	f.BoolVar(&f.options.WholeGroups, "whole-groups", false, "")
	f.options.Constants = map[string]string{}
	f.Func("constant", "", func(setting string) error {
		name, value, given := strings.Cut(setting, "=")
		f.options.Constants[name] = value
		if !given {
			return errors.New("want NAME=VALUE")
		}
		return nil
	})
	return f
}

// list adds a flag that can be repeated.
func (f *flags) list(values *[]string, name string) {
	f.Func(name, "", func(value string) error {
		*values = append(*values, value)
		return nil
	})
}

// parse returns the arguments that are not flags. Flags may come after them too.
func (f *flags) parse(args []string) ([]string, error) {
	var paths []string
	for len(args) > 0 {
		if err := f.Parse(args); err != nil {
			return nil, wrongCall{err}
		}
		if rest := f.Args(); len(rest) == 0 || len(rest) < len(args) && args[len(args)-len(rest)-1] == "--" {
			paths = append(paths, rest...)
			break
		}
		paths, args = append(paths, f.Arg(0)), f.Args()[1:]
	}
	if f.version {
		return nil, errVersion
	}
	if err := f.options.Validate(); err != nil {
		return nil, wrongCall{err}
	}
	return paths, nil
}

// parseFile is parse for a command that takes one file, and -root. It returns what locate does.
func (f *flags) parseFile(args []string, command, what string) (dir, file string, err error) {
	root := f.String("root", "", "")
	paths, err := f.parse(args)
	if err != nil {
		return "", "", err
	} else if len(paths) != 1 {
		return "", "", wrongCallf("give %s one %s", command, what)
	}
	dir, file, err = locate(paths[0], *root)
	if err == nil && file == "" {
		err = wrongCallf("%s is a folder: give %s one %s", dir, command, what)
	}
	return dir, file, err
}

// locate returns the shader folder for a path, and the path within it, which is
// empty for a folder. A file is in the folder root, or by default in its own.
func locate(path, root string) (dir, file string, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return "", "", wrongCallf("%s does not exist", path)
	case err != nil || info.IsDir():
		return path, "", err
	case root == "":
		return filepath.Dir(path), filepath.Base(path), nil
	}
	absoluteRoot, rootErr := filepath.Abs(root)
	absolute, err := filepath.Abs(path)
	err = errors.Join(rootErr, err)
	if err != nil {
		return "", "", err
	}
	file, err = filepath.Rel(absoluteRoot, absolute)
	if err != nil || !filepath.IsLocal(file) {
		return "", "", wrongCallf("%s is not in %s", path, root)
	}
	return root, filepath.ToSlash(file), nil
}
