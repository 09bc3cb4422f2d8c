// Package install is the command setup. It puts wgpu-native and lavapipe into the
// user's cache, and copies the library from there for a program that ships.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

const (
	// MirrorVariable names a URL to use in place of that of wgpu-native's releases.
	MirrorVariable = "WGSLGEN_MIRROR"
	releasesURL    = "https://github.com/gfx-rs/wgpu-native/releases/download"

	// headersVersion is that of the webgpu.h that the driver's tests compare their structs with.
	headersVersion = "0.0.0.2024.11.12"
)

// An Installer installs into one cache. Each part is installed whole or not at all, and several installers may run at once.
type Installer struct {
	Cache string
	// Log is told what is being done. If it is a Terminal, a download's progress is kept on one line.
	Log      io.Writer
	Terminal bool

	// Archive is the path or URL of a zip file to take wgpu-native from. It replaces what is installed.
	Archive string
	// SHA256 is the checksum of Archive, if that is not the release.
	SHA256 string
}

func (in *Installer) say(format string, args ...any) {
	fmt.Fprintf(in.Log, "wgslgen: "+format+"\n", args...)
}

// Library installs wgpu-native for a target unless it is there already, and returns its path.
func (in *Installer) Library(ctx context.Context, target Target) (string, error) {
	r, err := releaseFor(target.String())
	if err != nil {
		return "", err
	}
	if target == Host && in.Archive == "" && os.Getenv(wgpulib.PathVariable) != "" {
		library, refusals := wgpulib.Find(nil)
		if library.Path == "" {
			return "", refusals
		}
		library.Close()
		return library.Path, nil
	}
	dir := filepath.Join(in.Cache, target.folder())
	installed := func() bool {
		_, err := target.libraryIn(dir)
		return err == nil && in.Archive == ""
	}
	if err := in.provide(ctx, dir, installed, func(stage string) error { return in.fetch(ctx, r, stage) }); err != nil {
		return "", fmt.Errorf("wgpu-native %s for %s was not installed: %w", wgpulib.Version, target, err)
	}
	return target.libraryIn(dir)
}

// fetch makes a folder that holds the library: from the user's archive, else with conda, else from the release.
func (in *Installer) fetch(ctx context.Context, r release, stage string) error {
	if in.Archive != "" {
		return in.unpackArchive(ctx, in.Archive, cmp.Or(in.SHA256, r.sha256), r.target, stage)
	}
	if r.target == Host && findConda() != "" {
		err := in.conda(ctx, stage, "wgpu-native="+wgpulib.Version, "webgpu-headers="+headersVersion)
		if err == nil {
			_, err = Host.libraryIn(stage)
		}
		if err == nil || ctx.Err() != nil {
			return err
		}
		in.say("conda gave no library, so the release is taken: %v", err)
		if err := os.RemoveAll(stage); err != nil {
			return err
		}
	}
	err := in.unpackArchive(ctx, releaseURL(r), r.sha256, r.target, stage)
	if errors.As(err, new(downloadError)) {
		err = fmt.Errorf("%w\nTry again, set HTTPS_PROXY or %s, or get that file some other way and run: wgslgen setup -archive FILE", err, MirrorVariable)
	}
	return err
}
