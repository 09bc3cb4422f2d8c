package starter

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/wgslgen/wgslgen/internal/atomicfile"
)

// A journal changes files, and keeps the steps that undo each change.
type journal []func() error

func (j *journal) add(undo func() error) { *j = append(*j, undo) }

// run undoes the changes.
func (j journal) run() (err error) {
	for _, undo := range slices.Backward(j) {
		err = errors.Join(err, undo())
	}
	return err
}

func (j *journal) mkdirAll(dir string) error {
	dir = filepath.Clean(dir)
	if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return os.MkdirAll(dir, 0o777) // which refuses a file
	}
	if err := j.mkdirAll(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	j.add(func() error { return os.Remove(dir) })
	return nil
}

// create writes a file that is not there yet.
func (j *journal) create(path string, content []byte) error {
	if err := j.mkdirAll(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	j.add(func() error { return os.Remove(path) })
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// save notes how a file is, before another program changes or creates it.
func (j *journal) save(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		j.add(func() error { return os.RemoveAll(path) })
		return nil
	} else if err != nil {
		return err
	}
	content, err := os.ReadFile(path)
	if err == nil {
		j.add(func() error { return atomicfile.Write(path, content, info.Mode().Perm()) })
	}
	return err
}
