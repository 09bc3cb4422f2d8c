// Package embedded lets a program carry the wgpu-native library, so that it ships as one file.
// Only the code that `wgslgen setup -embed` writes calls it.
package embedded

import (
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/wgslgen/wgslgen/internal/atomicfile"
	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

// Register gives the native driver a gzipped library, with the SHA-256 that it has once it is unpacked.
// It does no work until the first device opens.
func Register(packed, checksum string) { wgpulib.OpenEmbedded = library{packed, checksum}.open }

type library struct{ packed, checksum string }

// open loads the library from the user's cache, where it stays for the next run. If the user has no cache
// that is private and that code can run from, it takes a temporary folder for this run alone.
func (l library) open() (wgpulib.Library, error) {
	opened, cacheErr := l.openInCache()
	if cacheErr == nil {
		return opened, nil
	}
	opened, err := l.openOnce()
	if err != nil && err.Error() != cacheErr.Error() { // they are the same if the fault is the library's own
		err = fmt.Errorf("in the cache, %w; in a temporary folder, %w", cacheErr, err)
	}
	return opened, err
}

func (l library) openInCache() (wgpulib.Library, error) {
	cache, err := wgpulib.Cache()
	if err != nil {
		return wgpulib.Library{}, err
	}
	return l.openIn(filepath.Join(cache, "embedded-"+l.checksum))
}

func (l library) openOnce() (wgpulib.Library, error) {
	dir, err := os.MkdirTemp("", "wgslgen")
	if err != nil {
		return wgpulib.Library{}, err
	}
	defer os.RemoveAll(dir) // a library that is loaded needs its file no more, though Windows keeps it
	return l.openIn(dir)
}

// openIn loads the library from a folder, where it first unpacks it unless a sound copy is there.
// As nobody else can write there, the file cannot change between the check and the loading.
func (l library) openIn(dir string) (wgpulib.Library, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return wgpulib.Library{}, err
	}
	dir, err := privateFolder(dir)
	if err != nil {
		return wgpulib.Library{}, err
	}
	path := filepath.Join(dir, wgpulib.FileName(runtime.GOOS))
	if l.check(path) != nil {
		// Windows refuses to replace a library that another run has just unpacked and loaded, so the check has the last word.
		unpackErr := l.unpack(path)
		if err := l.check(path); err != nil {
			return wgpulib.Library{}, cmp.Or(unpackErr, err)
		}
	}
	return wgpulib.Open(path)
}

// privateFolder returns a folder's path with no symbolic links, if only the user can change it or a folder above it.
func privateFolder(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", err
	}
	for path, below := dir, ""; path != below; path, below = filepath.Dir(path), path {
		if info, err := os.Lstat(path); err != nil {
			return "", err
		} else if othersCanChange(info, path != dir) {
			return "", fmt.Errorf("other users can write to %s", path)
		}
	}
	return dir, nil
}

func (l library) unpack(path string) error {
	unpacker, err := gzip.NewReader(strings.NewReader(l.packed))
	if err != nil {
		return err
	}
	content, err := io.ReadAll(unpacker)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, content, 0o700)
}

var errChanged = errors.New("it does not have the checksum that it was embedded with")

// check returns an error unless a file is the library, and is the user's alone.
func (l library) check(path string) error {
	if info, err := os.Lstat(path); err != nil {
		return err
	} else if !info.Mode().IsRegular() || othersCanChange(info, false) {
		return fmt.Errorf("other users can write to %s", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	} else if hex.EncodeToString(hash.Sum(nil)) != l.checksum {
		return errChanged
	}
	return nil
}
