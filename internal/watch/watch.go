// Package watch reports changes to the source files in a folder and below it.
package watch

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle is how long files must stay unchanged before a change is reported.
// An editor's save is several steps, between which a file may be empty or gone.
const settle = 15 * time.Millisecond

// A Watcher watches a folder. It watches folders and not files, so it keeps up
// with editors that save by renaming.
type Watcher struct {
	root     string
	suffixes []string
	events   *fsnotify.Watcher
	folders  map[string]bool
}

// New starts to watch the files whose names end in one of the suffixes. It
// passes over files and folders whose names start with a dot.
func New(dir string, suffixes ...string) (*Watcher, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{root: root, suffixes: suffixes, events: events, folders: map[string]bool{}}
	// Its parent shows when the folder itself is replaced, as by a checkout. That may not be readable.
	_ = events.Add(filepath.Dir(root))
	if _, err := w.add(root); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Close stops watching, and ends a Wait with [fs.ErrClosed].
func (w *Watcher) Close() error { return w.events.Close() }

// Wait returns nil once files have been changed, added or removed since New or
// the last Wait. Only one goroutine may call it.
func (w *Watcher) Wait(ctx context.Context) error {
	var settled <-chan time.Time
	for {
		var changed bool
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-settled:
			return nil
		case event, open := <-w.events.Events:
			if !open {
				return fs.ErrClosed
			}
			var err error
			if changed, err = w.handle(event); err != nil {
				return err
			}
		case err, open := <-w.events.Errors:
			if !open {
				return fs.ErrClosed
			}
			if errors.Is(err, fsnotify.ErrEventOverflow) { // anything may have changed
				_, err = w.add(w.root)
			}
			if changed = true; err != nil {
				return err
			}
		}
		if changed {
			settled = time.After(settle)
		}
	}
}

// handle reports whether an event changes the sources.
func (w *Watcher) handle(event fsnotify.Event) (bool, error) {
	switch {
	case event.Op == fsnotify.Chmod:
		return false, nil
	case event.Name != w.root && (!w.folders[filepath.Dir(event.Name)] || isHidden(event.Name)):
		return false, nil
	case event.Has(fsnotify.Create):
		return w.add(event.Name)
	case w.folders[event.Name] && event.Has(fsnotify.Remove|fsnotify.Rename):
		w.forget(event.Name)
		return true, nil
	}
	return w.isSource(event.Name), nil
}

// add watches the folders at and below a path, and reports whether there are sources there.
func (w *Watcher) add(path string) (sources bool, err error) {
	err = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case !entry.IsDir():
			sources = sources || w.isSource(path)
		case path != w.root && isHidden(path):
			return filepath.SkipDir
		default:
			w.folders[path], err = true, w.events.Add(path)
		}
		if errors.Is(err, fs.ErrNotExist) { // gone again, which has an event of its own
			return nil
		}
		return err
	})
	return sources, err
}

// forget stops watching a folder and those below it, which a rename would leave watched under their old names.
func (w *Watcher) forget(dir string) {
	for folder := range w.folders {
		if folder == dir || strings.HasPrefix(folder, dir+string(filepath.Separator)) {
			delete(w.folders, folder)
			_ = w.events.Remove(folder) // a removed folder's watch is gone already
		}
	}
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

func (w *Watcher) isSource(path string) bool {
	return !isHidden(path) && slices.ContainsFunc(w.suffixes, func(s string) bool { return strings.HasSuffix(strings.ToLower(path), s) })
}
