package main

import (
	"encoding/json"
	"os"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/reflect"
)

func vet(args []string) error {
	f := newFlags()
	f.list(&f.options.Exclude, "exclude")
	root, asJSON := f.String("root", "", ""), f.Bool("json", false, "")
	paths, err := f.parse(args)
	if err != nil {
		return err
	} else if len(paths) == 0 {
		return wrongCallf("give vet at least one folder or file")
	}
	var all reflect.Diagnostics
	for _, path := range paths {
		dir, file, err := locate(path, *root)
		if err != nil {
			return err
		}
		if file == "" {
			tuneCollector(dir)
		}
		found, err := emit.Vet(dir, file, f.options)
		if err != nil {
			return err
		}
		all = append(all, found...)
	}
	all = all.Sorted()
	if *asJSON {
		err = printJSON(all)
	} else {
		show(all)
	}
	if err == nil && all.HasErrors() {
		return errReported
	}
	return err
}

func describe(args []string) error {
	_, module, err := load(args, "reflect")
	if err != nil {
		return err
	}
	return printJSON(module)
}

func lower(args []string) error {
	file, module, err := load(args, "lower")
	if err != nil {
		return err
	}
	lowered, err := module.Lower(file)
	if err != nil {
		return err
	}
	source, err := lowered.Edited(lowered.Native)
	if err == nil {
		_, err = os.Stdout.WriteString(source)
	}
	return err
}

// load returns the shader that a command is given, and its path in its folder.
func load(args []string, command string) (string, *reflect.Module, error) {
	f := newFlags()
	dir, file, err := f.parseFile(args, command, "file")
	if err != nil {
		return "", nil, err
	} else if emit.IsFrameFile(file) {
		return "", nil, wrongCallf("%s is a frame file: give it to graph", file)
	}
	module, err := emit.Load(dir, file, f.options)
	return file, module, err
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
