package install

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

// mostBytes bounds an archive, and what is unpacked from it.
const mostBytes = 1 << 30

var errTooLarge = errors.New("it is larger than 1 GiB")

// unpackArchive makes a folder from the zip file at a path or URL, if that has the checksum and a library for the target.
func (in *Installer) unpackArchive(ctx context.Context, source, checksum string, target Target, dir string) error {
	file, err := os.Create(dir + ".zip") // a copy, so that what is unpacked is what was checked
	if err != nil {
		return err
	}
	defer file.Close()
	size, got, err := in.copyArchive(ctx, file, source)
	if err != nil {
		return err
	}
	if !strings.EqualFold(got, checksum) {
		return in.mismatch(source, got, checksum)
	}
	err = unzip(file, size, wgpulib.FileName(target.OS), dir)
	if err == nil {
		_, err = target.libraryIn(dir)
	}
	if err != nil {
		return fmt.Errorf("unpacking %s: %w", shown(source), err)
	}
	return nil
}

func (in *Installer) copyArchive(ctx context.Context, to io.Writer, source string) (size int64, checksum string, err error) {
	var from io.ReadCloser
	if isURL(source) {
		from, err = in.download(ctx, source)
	} else {
		from, err = os.Open(source)
	}
	if err != nil {
		return 0, "", err
	}
	defer from.Close()
	hash := sha256.New()
	size, err = io.Copy(io.MultiWriter(to, hash), io.LimitReader(from, mostBytes+1))
	if size > mostBytes {
		err = fmt.Errorf("%s: %w", shown(source), errTooLarge)
	}
	return size, hex.EncodeToString(hash.Sum(nil)), err
}

func (in *Installer) mismatch(source, got, want string) error {
	for _, r := range releases {
		if r.sha256 == got {
			return fmt.Errorf("%s is the release for %s", shown(source), r.target)
		}
	}
	err := fmt.Errorf("%s has the SHA-256 %s, not %s", shown(source), got, want)
	if in.Archive != "" && in.SHA256 == "" {
		return fmt.Errorf("%w\nIf it is a build of your own, give its checksum with -sha256", err)
	}
	return err
}

// unzip takes the shared library and the headers from an archive, into lib and include. The rest of a release is large, and not needed.
func unzip(archive io.ReaderAt, size int64, library, dir string) error {
	reader, err := zip.NewReader(archive, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // the path is named below
		return err
	}
	room := uint64(mostBytes)
	for _, file := range reader.File {
		name := strings.ReplaceAll(file.Name, `\`, "/") // as some programs on Windows write it
		if !filepath.IsLocal(name) || strings.Contains(name, ":") {
			return fmt.Errorf("the path %q leaves its folder", file.Name)
		}
		base := path.Base(name)
		to := filepath.Join(dir, "lib", base)
		if slices.Contains([]string{"webgpu.h", "wgpu.h"}, base) {
			to = filepath.Join(dir, "include", base)
		} else if base != library {
			continue
		}
		switch {
		case !file.Mode().IsRegular():
			return fmt.Errorf("%q is not a plain file", file.Name)
		case file.UncompressedSize64 > room: // the reader checks that the size is true
			return errTooLarge
		}
		room -= file.UncompressedSize64
		if err := extract(file, to); errors.Is(err, os.ErrExist) {
			return fmt.Errorf("it has more than one %s", base)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func extract(file *zip.File, path string) error {
	from, err := file.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Sync(), to.Close())
}
