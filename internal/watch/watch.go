// Package watch reports changes to the source files of a shader folder, and of all that its project file leads to.
package watch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/wgslgen/wgslgen/internal/project"
)

// settle is how long files must stay unchanged before a change is reported.
// An editor's save is several steps, between which a file may be empty or gone.
const settle = 15 * time.Millisecond

// A Watcher watches a project. It watches folders and not files, so it keeps up
// with editors that save by renaming.
type Watcher struct {
	dir      string
	suffixes []string
	events   *fsnotify.Watcher
	roots    map[string]bool // folders that count whatever their names
	folders  map[string]bool // those and all below them
	files    map[string]bool // that count wherever they are: project files, and what links lead to
}

// New starts to watch the project of a folder, for the files whose names end in one of the suffixes.
// It passes over files and folders whose names start with a dot, unless a symbolic link leads there.
func New(dir string, suffixes ...string) (*Watcher, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{dir: dir, suffixes: suffixes, events: events, roots: map[string]bool{}, folders: map[string]bool{}, files: map[string]bool{}}
	if err := w.addProject(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// addProject watches all that the project has now.
func (w *Watcher) addProject() error {
	folders, files, err := project.Sources(w.dir)
	for _, file := range files {
		w.addFile(file)
	}
	for _, folder := range folders {
		_, failed := w.addRoot(folder)
		err = errors.Join(err, failed)
	}
	return err
}

// addRoot watches a folder, and reports whether it has sources.
func (w *Watcher) addRoot(dir string) (sources bool, err error) {
	dir, err = filepath.EvalSymlinks(dir)
	if err != nil {
		return false, err
	}
	w.roots[dir] = true
	// Its parent shows when the folder itself is replaced, as by a checkout. That may not be readable.
	_ = w.events.Add(filepath.Dir(dir))
	return w.add(dir)
}

// addFile watches a file, which need not exist, and what it leads to if it is a link.
func (w *Watcher) addFile(file string) {
	dir, _ := filepath.EvalSymlinks(filepath.Dir(file))
	target, _ := filepath.EvalSymlinks(file)
	for _, path := range []string{filepath.Join(dir, filepath.Base(file)), target} {
		if filepath.IsAbs(path) {
			w.files[path] = true
			_ = w.events.Add(filepath.Dir(path)) // what cannot be read cannot be loaded either
		}
	}
}

// addLink watches what a symbolic link leads to, and reports whether there are sources there.
func (w *Watcher) addLink(link string) (sources bool, err error) {
	target, _ := filepath.EvalSymlinks(link)
	if info, err := os.Stat(target); err == nil && info.IsDir() && !isHidden(link) {
		if w.folders[target] || !w.isInRoot(target) { // nothing is loaded from outside
			return w.folders[target], nil
		}
		return w.addRoot(target)
	}
	if w.isSource(link) {
		w.addFile(link)
	}
	return w.isSource(link), nil
}

func (w *Watcher) isInRoot(path string) bool {
	for !w.roots[path] && filepath.Dir(path) != path {
		path = filepath.Dir(path)
	}
	return w.roots[path]
}

// Close stops watching, and ends a Wait with [fs.ErrClosed].
func (w *Watcher) Close() error { return w.events.Close() }

// Wait returns nil once files have been changed, added or removed since New or
// the last Wait. Only one goroutine may call it.
func (w *Watcher) Wait(ctx context.Context) error {
	var settled <-chan time.Time
	var leadsElsewhere bool // a project file or a link may do so now
	for {
		var changed bool
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-settled:
			if leadsElsewhere {
				_ = w.addProject() // whoever loads it next reports the fault
			}
			return nil
		case event, open := <-w.events.Events:
			if !open {
				return fs.ErrClosed
			}
			leadsElsewhere = leadsElsewhere || w.files[event.Name]
			var err error
			changed, err = w.handle(event)
			if err != nil {
				return err
			}
		case err, open := <-w.events.Errors:
			if !open {
				return fs.ErrClosed
			}
			if errors.Is(err, fsnotify.ErrEventOverflow) { // anything may have changed
				err = w.addProject()
			}
			changed = true
			if err != nil {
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
	case w.files[event.Name]:
		return true, nil
	case !w.roots[event.Name] && (!w.folders[filepath.Dir(event.Name)] || isHidden(event.Name)):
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
		case entry.Type()&fs.ModeSymlink != 0:
			var linked bool
			linked, err = w.addLink(path)
			sources = sources || linked
		case !entry.IsDir():
			sources = sources || w.isSource(path)
		case !w.roots[path] && (isHidden(path) || entry.Name() == "node_modules"):
			return filepath.SkipDir
		default:
			w.folders[path], err = true, w.events.Add(path)
		}
		// What is gone again has an event of its own, and what cannot be read cannot be loaded either.
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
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
