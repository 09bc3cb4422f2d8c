package install

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/rogpeppe/go-internal/robustio"
)

// scratchPrefix starts the name of each folder in which a part is put together.
const scratchPrefix = ".partial-"

// provide makes a folder of the cache, unless installed says that it is sound. fill creates the content
// at another path, which then takes the folder's place, so that no program ever sees a part of it.
func (in *Installer) provide(ctx context.Context, dir string, installed func() bool, fill func(stage string) error) error {
	if installed() { // before the lock, so that the cache may be read-only
		return nil
	}
	if err := os.MkdirAll(in.Cache, 0o755); err != nil {
		return err
	}
	unlock, err := in.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if installed() {
		return nil
	}
	in.sweep() // what a run that was killed has left
	defer in.sweep()
	scratch, err := os.MkdirTemp(in.Cache, scratchPrefix)
	if err != nil {
		return err
	}
	stage := filepath.Join(scratch, "new")
	if err := fill(stage); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return err
	}
	return replace(dir, stage, filepath.Join(scratch, "old"))
}

// replace moves stage to dir, and what was there to aside.
func replace(dir, stage, aside string) error {
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		return robustio.Rename(stage, dir) // which waits for Windows' virus scanner to let go
	}
	if err := robustio.Rename(dir, aside); err != nil {
		return err
	}
	if err := robustio.Rename(stage, dir); err != nil {
		return errors.Join(err, robustio.Rename(aside, dir))
	}
	return nil
}

// sweep removes every scratch folder. The caller holds the lock, so none is in use.
func (in *Installer) sweep() {
	entries, _ := os.ReadDir(in.Cache)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), scratchPrefix) {
			_ = os.RemoveAll(filepath.Join(in.Cache, entry.Name())) // the next run tries again
		}
	}
}

// lock waits until no other installer is at work in the cache. The system frees the lock of a process that dies.
func (in *Installer) lock(ctx context.Context) (unlock func(), _ error) {
	type result struct {
		unlock func()
		err    error
	}
	locked := make(chan result)
	go func() {
		unlock, err := lockedfile.MutexAt(filepath.Join(in.Cache, ".lock")).Lock()
		select {
		case locked <- result{unlock, err}:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	for slow := time.After(time.Second); ; {
		select {
		case r := <-locked:
			return r.unlock, r.err
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-slow:
			in.say("waiting for another wgslgen setup to finish")
		}
	}
}
