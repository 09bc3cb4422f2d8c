package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/wgslgen/wgslgen/internal/doctor"
	"github.com/wgslgen/wgslgen/internal/starter"
	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

func initProject(args []string) error {
	f, options := newFlags(), starter.Options{Log: os.Stderr}
	f.StringVar(&options.Module, "module", "", "")
	f.StringVar(&options.Checkout, "checkout", "", "")
	paths, err := f.parse(args)
	if err != nil {
		return err
	} else if len(paths) != 1 || paths[0] == "" {
		return wrongCallf("give init one folder, such as . or rings")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	noWindow := doctor.CheckWindow(ctx)
	options.NoGLFW = errors.Is(noWindow, doctor.ErrNoGLFW)
	made, err := starter.Write(ctx, paths[0], options)
	if err != nil {
		return err
	}

	for _, path := range made.Files {
		fmt.Println("wrote", path)
	}
	if made.HasProgram && noWindow != nil {
		fmt.Printf("\nThe program writes out.png, as no window can be built: %v\nTo mend that: %s\n", noWindow, doctor.WindowRemedy(noWindow))
	}
	if paths[0] == "." {
		fmt.Println("\nNext:")
	} else {
		fmt.Printf("\nNext, in %s:\n", paths[0])
	}
	for _, command := range made.Next {
		fmt.Println(" ", command)
	}
	if library, _ := wgpulib.Find(nil); library.Path == "" {
		fmt.Println("  go tool wgslgen setup")
	}
	if made.HasProgram {
		fmt.Println("  go run .")
	} else {
		fmt.Println("  go doc ./gen")
	}
	return nil
}
