package emit

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
)

// A listedFS lists each folder once, and describes files from those lists. Several steps
// go through the shader folder, and an os.Root opens every folder on the way to each file.
type listedFS struct {
	fs.FS
	lists sync.Map // of []fs.DirEntry, by path
}

func (f *listedFS) ReadDir(dir string) ([]fs.DirEntry, error) {
	if list, ok := f.lists.Load(dir); ok {
		return slices.Clone(list.([]fs.DirEntry)), nil
	}
	list, err := fs.ReadDir(f.FS, dir)
	if err == nil {
		f.lists.Store(dir, slices.Clone(list))
	}
	return list, err
}

func (f *listedFS) Stat(file string) (fs.FileInfo, error) {
	listed, _ := f.lists.Load(path.Dir(file))
	list, _ := listed.([]fs.DirEntry)
	i, found := slices.BinarySearchFunc(list, path.Base(file), func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
	if found && list[i].Type().IsRegular() {
		return list[i].Info()
	}
	return fs.Stat(f.FS, file)
}
