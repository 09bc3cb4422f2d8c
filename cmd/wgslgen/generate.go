package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/watch"
)

func generateFlags() (f *flags, checking, watching *bool) {
	f = newFlags()
	f.StringVar(&f.options.Out, "o", "", "")
	f.StringVar(&f.options.Package, "pkg", "", "")
	f.BoolVar(&f.options.SkipInvalid, "skip-invalid", false, "")
	f.list(&f.options.Types, "type")
	f.list(&f.options.Exclude, "exclude")
	return f, f.Bool("check", false, ""), f.Bool("watch", false, "")
}

func generate(args []string) error {
	f, checking, watching := generateFlags()
	paths, err := f.parse(args)
	switch {
	case err != nil:
		return err
	case len(paths) != 1:
		return wrongCallf("give one shader folder, or a command")
	case *checking && *watching:
		return wrongCallf("-check and -watch cannot be used together")
	}
	dir, file, err := locate(paths[0], "")
	switch {
	case err != nil:
		return err
	case file != "":
		return wrongCallf("%s is a file: give its folder, %s", paths[0], dir)
	}
	tuneCollector(dir)
	switch {
	case *checking:
		return check(dir, f.options)
	case *watching:
		return keepWriting(dir, f.options)
	}
	_, err = write(dir, f.options)
	return err
}

// write generates a package, and returns its folder.
func write(dir string, options emit.Options) (string, error) {
	pkg, err := emit.Generate(dir, options)
	if err != nil {
		return "", err
	}
	show(pkg.Warnings)
	return pkg.Dir, pkg.Write()
}

func check(dir string, options emit.Options) error {
	pkg, err := emit.Generate(dir, options)
	if err != nil {
		return err
	}
	show(pkg.Warnings)
	diff, err := pkg.Diff()
	if err != nil || len(diff) == 0 {
		return err
	}
	fmt.Printf("%s", diff)
	return fmt.Errorf("%s is stale: run go generate", pkg.Dir)
}

// keepWriting generates after every change, until it is interrupted.
func keepWriting(dir string, options emit.Options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	watcher, err := watch.New(dir, ".wgsl", ".wesl", "frame.toml")
	if err != nil {
		return err
	}
	defer watcher.Close()
	for {
		if out, err := write(dir, options); report(err) == 0 {
			fmt.Fprintf(os.Stderr, "wgslgen: %s is up to date\n", out)
		}
		if err := watcher.Wait(ctx); ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
}
