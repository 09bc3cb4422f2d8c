package main

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"github.com/wgslgen/wgslgen/internal/install"
	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

func setup(args []string) error {
	f := newFlags()
	in := &install.Installer{Log: os.Stderr, Terminal: term.IsTerminal(int(os.Stderr.Fd()))}
	f.StringVar(&in.Archive, "archive", "", "")
	f.Func("sha256", "", func(text string) error {
		if sum, err := hex.DecodeString(text); err != nil || len(sum) != 32 {
			return errors.New("want 64 hexadecimal digits")
		}
		in.SHA256 = text
		return nil
	})
	targetName := f.String("target", "", "")
	copyTo, embedIn, software := f.String("o", "", ""), f.String("embed", "", ""), f.Bool("software", false, "")
	paths, err := f.parse(args)
	if err != nil {
		return err
	}
	target, shipping := install.Host, *copyTo != "" || *embedIn != ""
	if shipping { // for the system that the go command would build for
		target = install.Target{OS: cmp.Or(os.Getenv("GOOS"), target.OS), Arch: cmp.Or(os.Getenv("GOARCH"), target.Arch)}
	}
	target, err = install.ParseTarget(cmp.Or(*targetName, target.String()))
	switch {
	case err != nil:
		return wrongCall{err}
	case len(paths) > 0:
		return wrongCallf("setup takes only flags")
	case in.SHA256 != "" && in.Archive == "":
		return wrongCallf("-sha256 is the checksum of an -archive")
	case target != install.Host && !shipping:
		return wrongCallf("say where the library for %s is to go, with -o or -embed", target)
	case *software && (shipping || install.Host.OS != "linux"):
		return wrongCallf("-software installs lavapipe, which is only for Linux and cannot be shipped")
	}

	if shipping && in.Archive != "" { // a library that is given for shipping does not replace the one that is installed
		in.Cache, err = os.MkdirTemp("", "wgslgen")
		defer os.RemoveAll(in.Cache)
	} else {
		in.Cache, err = wgpulib.Cache()
	}
	if err != nil {
		return fmt.Errorf("there is no folder to install into: %w", err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	library, err := in.Library(ctx, target)
	if err != nil {
		return err
	}
	if shipping {
		return ship(library, target, *copyTo, *embedIn)
	}
	fmt.Printf("wgpu-native %s is at %s\n", wgpulib.Version, library)
	return setUpLavapipe(ctx, in, *software)
}

// setUpLavapipe installs the software GPU if the user asks for it, or if the machine has no other.
// Whoever gives an archive may have no network, and is not made to wait for one.
func setUpLavapipe(ctx context.Context, in *install.Installer, asked bool) error {
	if !asked && (in.Archive != "" || !install.WantsLavapipe()) {
		return nil
	}
	dir, err := in.Lavapipe(ctx)
	switch {
	case err == nil:
		fmt.Printf("lavapipe %s is in %s\n", wgpulib.LavapipeVersion, dir)
	case !asked && ctx.Err() == nil: // the system may have a software GPU of its own
		fmt.Fprintf(os.Stderr, "wgslgen: this machine has no GPU, and %v\nRun wgslgen doctor to see whether it can draw.\n", err)
		return nil
	}
	return err
}

func ship(library string, target install.Target, copyTo, embedIn string) error {
	if copyTo != "" {
		path, err := install.Copy(library, target, copyTo)
		if err != nil {
			return err
		}
		fmt.Printf("wgpu-native %s for %s is at %s\n", wgpulib.Version, target, path)
	}
	if embedIn != "" {
		if err := install.Embed(library, target, embedIn); err != nil {
			return err
		}
		fmt.Printf("wgpu-native %s for %s is in each program that links the package in %s\n", wgpulib.Version, target, embedIn)
	}
	return nil
}
