// Package reload swaps edited shaders into a running program.
//
//	if err := reload.Watch(ctx, dev, "shaders"); err != nil { ... }
//
// It links the WGSL front end, so import it only in builds for development.
package reload

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/wgslgen/wgslgen/internal/watch"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// ErrRestart is wrapped by the error for an edit that changes what Go sees.
var ErrRestart = errors.New("regenerate and restart")

// Watch keeps a device's shaders as they are in the folder that they were
// generated from, until ctx ends or the device is closed. It returns at once,
// with an error if the folder cannot be watched. What becomes of each edit is
// printed to standard error, and one that fails leaves the old shader running.
func Watch(ctx context.Context, dev *gpu.Device, dir string) error {
	return WatchFunc(ctx, dev, dir, func(file string, err error) {
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
		} else {
			fmt.Fprintln(os.Stderr, "reloaded", filepath.Join(dir, file))
		}
	})
}

// WatchFunc is Watch, but calls report in place of printing: from one goroutine,
// with a shader's path in the folder and nil once that is running, or else the reason.
func WatchFunc(ctx context.Context, dev *gpu.Device, dir string, report func(file string, err error)) error {
	if report == nil {
		return errors.New("the function that reports reloads is nil")
	}
	if err := errors.Join(ctx.Err(), dev.Err(), checkFolder(dir)); err != nil {
		return err
	}
	watcher, err := watch.New(dir, ".wgsl", ".wesl")
	if err != nil {
		return err
	}
	saves := make(chan error, 1)
	go func() {
		for {
			err := watcher.Wait(ctx)
			saves <- err
			if err != nil {
				close(saves)
				return
			}
		}
	}()
	go func() {
		newReloader(dev, dir, report).run(ctx, saves)
		watcher.Close()
		for range saves { // until the watcher has seen that it is closed
		}
	}()
	return nil
}

func checkFolder(dir string) error {
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file: give the folder that wgslgen was given", dir)
	}
	return err
}

// lookEvery is how often to look for modules that a Compile has added, whose files may have been edited already.
const lookEvery = 100 * time.Millisecond

func (r *reloader) run(ctx context.Context, saves <-chan error) {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for saved := false; ctx.Err() == nil && r.dev.Err() == nil; {
		r.update(ctx, saved)
		select {
		case <-ticker.C:
			saved = false
		case err := <-saves:
			if err != nil && ctx.Err() == nil {
				r.report("", fmt.Errorf("%s is no longer watched: %w", r.dir, err))
				return
			}
			saved = true
		}
	}
}
