package main

import (
	"context"
	"os"

	"github.com/wgslgen/wgslgen/internal/doctor"
)

func examine(args []string) error {
	switch paths, err := newFlags().parse(args); {
	case err != nil:
		return err
	case len(paths) > 0:
		return wrongCallf("doctor takes no arguments")
	case !doctor.Run(context.Background(), os.Stdout, version()):
		return errReported
	}
	return nil
}
