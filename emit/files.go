package emit

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"golang.org/x/sync/semaphore"
)

// smallFiles is how many bytes of shaders can be analysed at once, however small the largest is.
const smallFiles = 256 << 10

// eachFile is inParallel for files. Analysing a shader takes many times its size in memory,
// so those that are worked on together are no larger than the largest one alone.
func eachFile(fsys fs.FS, paths []string, do func(i int) error) error {
	sizes := make([]int64, len(paths))
	for i, path := range paths {
		if info, err := fs.Stat(fsys, path); err == nil { // reading it reports an error
			sizes[i] = info.Size()
		}
	}
	room := semaphore.NewWeighted(slices.Max(append(sizes, smallFiles)))
	return inParallel(len(paths), func(i int) error {
		if err := room.Acquire(context.Background(), sizes[i]); err != nil {
			return err
		}
		defer room.Release(sizes[i])
		return do(i)
	})
}

// loadLenders loads the files that are left out, but that bindings are imported from, so that
// the groups which they declare are whole. One that is not valid by itself declares none.
func (l *loader) loadLenders() {
	lenders := map[string]bool{}
	for _, s := range l.folder.Shaders {
		for i := 0; s.Module != nil && i < len(s.Module.Bindings); i++ {
			lenders[l.folder.Path(s.Module.Bindings[i].Pos.Filename())] = true
		}
	}
	for _, s := range l.folder.Shaders {
		delete(lenders, s.Path)
	}
	for _, path := range slices.Sorted(maps.Keys(lenders)) {
		if s, err := l.loadShader(path); err == nil {
			l.folder.Lenders = append(l.folder.Lenders, s)
		}
	}
}
