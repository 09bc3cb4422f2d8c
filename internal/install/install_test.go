//go:build !js

package install

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

// hostLibrary returns a library that loads here, and reports a version.
func hostLibrary(t *testing.T, version string) []byte {
	return testenv.SharedLibrary(t, "unsigned wgpuGetVersion(void) { return "+version+"; }")
}

const rightVersion, oldVersion = "0x1b000400", "0x19000202"

func TestEachRelease(t *testing.T) {
	for _, release := range releases {
		t.Run(release.build, func(t *testing.T) {
			target, library := release.target, headersOf(t, release.target)
			if target == Host {
				library = hostLibrary(t, rightVersion)
			}
			archive := releaseOf(t, target, library)
			r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
				switch request.URL.Path {
				case "/v27.0.4.0/wgpu-" + release.build + "-release.zip": // GitHub redirects too
					http.Redirect(w, request, "/asset", http.StatusFound)
				case "/asset":
					w.Header().Set("Content-Length", strconv.Itoa(len(archive)))
					_, _ = w.Write(archive)
				}
			})
			r.pin(target, archive)
			r.wantLibrary(target, library)
			r.wantLibrary(target, library)
			var want []string
			for _, name := range []string{"", "/include", "/include/webgpu.h", "/include/wgpu.h", "/lib", "/lib/" + wgpulib.FileName(target.OS)} {
				want = append(want, target.folder()+name)
			}
			if !slices.Equal(r.files(), want) || r.requests.Load() != 2 || !strings.Contains(r.log.String(), "0.0 of 0.0 MB") {
				t.Errorf("after %d requests the files are %q, and the log is:\n%s", r.requests.Load(), r.files(), &r.log)
			}
		})
	}
}

func TestBadDownloads(t *testing.T) {
	archive := releaseOf(t, foreign, headersOf(t, foreign))
	half := func(w http.ResponseWriter) {
		w.Header().Set("Content-Length", strconv.Itoa(len(archive)))
		_, _ = w.Write(archive[:len(archive)/2])
		w.(http.Flusher).Flush()
	}
	for cause, serve := range map[string]http.HandlerFunc{
		"has the SHA-256 " + checksum(archive[1:]): serving(archive[1:]),
		"the server answered 404 Not Found":        http.NotFound,
		"wgslgen setup -archive FILE":              http.NotFound,
		"it was cut off after":                     func(w http.ResponseWriter, _ *http.Request) { half(w) },
		"larger than 1 GiB":                        func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "2000000000") },
		"the server sent nothing for": func(w http.ResponseWriter, request *http.Request) {
			half(w)
			<-request.Context().Done()
		},
	} {
		t.Run(cause, func(t *testing.T) {
			if strings.Contains(cause, "nothing") {
				defer func(old time.Duration) { patience = old }(patience)
				patience = 100 * time.Millisecond
			}
			r := newRig(t, serve)
			r.pin(foreign, archive)
			r.wantRefusal(foreign, cause)
		})
	}
}

func TestPasswordIsNotShown(t *testing.T) {
	r := newRig(t, http.NotFound)
	t.Setenv(MirrorVariable, strings.Replace(r.url, "://", "://me:secret@", 1))
	if _, err := r.Library(t.Context(), foreign); err == nil || strings.Contains(err.Error()+r.log.String(), "secret") {
		t.Errorf("the error is %v, and the log is %s", err, &r.log)
	}
}

// TestBadArchives gives each archive in place of a library that is installed, which must stay.
func TestBadArchives(t *testing.T) {
	library, name := headersOf(t, foreign), wgpulib.FileName(foreign.OS)
	good := releaseOf(t, foreign, library)
	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	_, err := w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: 1 << 40})
	must(t, errors.Join(err, w.Close()))

	archives := map[string][]byte{
		"not a valid zip file":                        good[:len(good)/2],
		"it has no " + name:                           zipOf(t, entry{name: "README"}),
		"more than one " + name:                       releaseOf(t, foreign, library, entry{name: "debug/" + name}),
		"is not a plain file":                         zipOf(t, entry{name, []byte("../../other"), fs.ModeSymlink}),
		"larger than 1 GiB":                           bomb.Bytes(),
		"is not a whole library":                      releaseOf(t, foreign, library[:20]),
		"not a whole library for " + foreign.String(): releaseOf(t, foreign, headersOf(t, Target{foreign.OS, "amd64"})),
	}
	for _, path := range []string{"../../../../wgpu.h", "lib/../../wgpu.h", "/wgpu.h", `..\..\wgpu.h`, "C:/wgpu.h"} {
		archives["the path "+strconv.Quote(path)+" leaves its folder"] = releaseOf(t, foreign, library, entry{name: path})
	}
	for cause, archive := range archives {
		t.Run(cause, func(t *testing.T) {
			r := newRig(t, serving(good))
			r.pin(foreign, good)
			r.wantLibrary(foreign, library)
			r.give(archive)
			r.wantRefusal(foreign, cause)
		})
	}
}

// give has the installer take an archive from a file, with its checksum.
func (r *rig) give(archive []byte) {
	r.Archive, r.SHA256 = filepath.Join(r.TempDir(), "given.zip"), strings.ToUpper(checksum(archive))
	must(r.T, os.WriteFile(r.Archive, archive, 0o666))
}

func TestGivenArchive(t *testing.T) {
	library, old := hostLibrary(t, rightVersion), hostLibrary(t, oldVersion)
	other, newer := releaseOf(t, foreign, nil), hostLibrary(t, rightVersion+" + 1")
	r := newRig(t, http.NotFound)
	r.pin(foreign, other)
	r.give(other)
	r.SHA256 = ""
	r.wantRefusal(Host, "is the release for "+foreign.String())
	r.give(releaseOf(t, Host, old))
	r.wantRefusal(Host, "it is version 25.0.2.2")
	r.SHA256 = ""
	r.wantRefusal(Host, "give its checksum with -sha256")
	r.give(releaseOf(t, Host, library))
	r.wantLibrary(Host, library)
	r.give(zipOf(t, entry{name: `mine\out\` + wgpulib.FileName(Host.OS), content: newer}))
	r.wantLibrary(Host, newer)
	if r.requests.Load() > 0 {
		t.Error("something was downloaded")
	}
}

func TestDamageIsMended(t *testing.T) {
	library := hostLibrary(t, rightVersion)
	archive := releaseOf(t, Host, library)
	r := newRig(t, serving(archive))
	r.pin(Host, archive)
	testenv.WriteFiles(t, r.Cache, map[string]string{
		Host.folder() + "/lib/" + wgpulib.FileName(Host.OS): string(library[:100]),
		scratchPrefix + "1/new.zip":                         "of a run that was killed",
	})
	r.wantLibrary(Host, library)
	if files := r.files(); strings.HasPrefix(files[0], scratchPrefix) {
		t.Errorf("the files are %q", files)
	}
}

func TestSeveralAtOnce(t *testing.T) {
	archive := releaseOf(t, foreign, headersOf(t, foreign))
	r := newRig(t, serving(archive))
	r.pin(foreign, archive)
	r.Log = io.Discard
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			if _, err := r.Library(t.Context(), foreign); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if r.requests.Load() != 1 {
		t.Errorf("there were %d downloads", r.requests.Load())
	}
}

func TestWaitingCanBeInterrupted(t *testing.T) {
	r := newRig(t, http.NotFound)
	must(t, os.MkdirAll(r.Cache, 0o777))
	unlock, err := r.lock(t.Context())
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := r.Library(ctx, foreign); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the error is %v", err)
	}
	unlock()
	r.wantRefusal(foreign, "404") // so the lock is free again
}

func TestConda(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for conda is a shell script")
	}
	fromConda, fromRelease := hostLibrary(t, rightVersion), hostLibrary(t, rightVersion+" + 1")
	archive, name, path := releaseOf(t, Host, fromRelease), wgpulib.FileName(Host.OS), os.Getenv("PATH")
	withConda := func(t *testing.T, script string) *rig {
		r := newRig(t, serving(archive))
		r.pin(Host, archive)
		dir := testenv.WriteFiles(t, t.TempDir(), map[string]string{name: string(fromConda)})
		script = "#!/bin/sh\nPATH='" + path + "'; cd '" + dir + "'; prefix=$4; mkdir -p \"$prefix/lib\"\n" + script
		must(t, os.WriteFile(filepath.Join(dir, "mamba"), []byte(script), 0o777))
		t.Setenv("PATH", dir)
		return r
	}
	t.Run("comes first", func(t *testing.T) {
		withConda(t, `cp `+name+` "$prefix/lib"`).wantLibrary(Host, fromConda)
	})
	t.Run("fails", func(t *testing.T) {
		withConda(t, `cp `+name+` "$prefix/lib"; exit 1`).wantLibrary(Host, fromRelease)
	})
	t.Run("gives no library", func(t *testing.T) { withConda(t, "").wantLibrary(Host, fromRelease) })
	t.Run("lavapipe", func(t *testing.T) {
		r := withConda(t, `mkdir -p "$prefix/share/vulkan/icd.d"; echo "{\"library_path\": \"$prefix/lib/lvp.so\"}" >"$prefix/share/vulkan/icd.d/lvp.json"`)
		dir, err := r.Lavapipe(t.Context())
		must(t, err)
		if got, _ := os.ReadFile(wgpulib.Manifests(dir)[0]); string(got) != `{"library_path": "../../../lib/lvp.so"}`+"\n" {
			t.Errorf("the manifest is %s", got)
		}
	})
}
