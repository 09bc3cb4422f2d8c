//go:build !js

package install

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

// foreign is a target whose library is never loaded, so that its headers will do.
var foreign = Target{"windows", "arm64"}

func init() {
	if Host == foreign {
		foreign.OS = "linux"
	}
}

// A rig is an installer with an empty cache and no conda, whose releases come from a server on loopback.
type rig struct {
	*testing.T
	*Installer
	log      strings.Builder
	url      string
	requests atomic.Int32
}

func newRig(t *testing.T, serve http.HandlerFunc) *rig {
	r := &rig{T: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.requests.Add(1)
		serve(w, request)
	}))
	t.Cleanup(server.Close)
	r.url, r.Installer = server.URL, &Installer{Cache: filepath.Join(t.TempDir(), "wgslgen"), Log: &r.log}
	for name, value := range map[string]string{MirrorVariable: server.URL, "PATH": "", "MAMBA_EXE": "", "CONDA_EXE": "", wgpulib.PathVariable: ""} {
		t.Setenv(name, value)
	}
	return r
}

// pin makes an archive the release of a target.
func (r *rig) pin(target Target, archive []byte) {
	old := releases
	r.Cleanup(func() { releases = old })
	releases = slices.Clone(old)
	releases[slices.IndexFunc(old, func(r release) bool { return r.target == target })].sha256 = checksum(archive)
}

// wantLibrary installs a library, and checks its content.
func (r *rig) wantLibrary(target Target, want []byte) {
	r.Helper()
	path, err := r.Library(r.Context(), target)
	must(r.T, err)
	if got, err := os.ReadFile(path); !bytes.Equal(got, want) {
		r.Errorf("%s is not the library that was given (%v)", path, err)
	}
}

// wantRefusal checks that installing fails for some cause, and changes no file in or beside the cache.
func (r *rig) wantRefusal(target Target, cause string) {
	r.Helper()
	before := r.files()
	if _, err := r.Library(r.Context(), target); err == nil || !strings.Contains(err.Error(), cause) {
		r.Errorf("the error lacks %q: %v", cause, err)
	}
	if after := r.files(); !slices.Equal(before, after) {
		r.Errorf("the files were %q, and are %q", before, after)
	}
}

// files lists what is in the cache and beside it, other than the lock.
func (r *rig) files() (paths []string) {
	must(r.T, fs.WalkDir(os.DirFS(filepath.Dir(r.Cache)), ".", func(path string, _ fs.DirEntry, err error) error {
		if !slices.Contains([]string{".", "wgslgen", "wgslgen/.lock"}, path) {
			paths = append(paths, strings.TrimPrefix(path, "wgslgen/"))
		}
		return err
	}))
	return paths
}

func serving(content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) }
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type entry struct {
	name    string
	content []byte
	mode    fs.FileMode
}

// releaseOf returns an archive that is laid out as wgpu-native's Makefile does it, with more entries.
func releaseOf(t *testing.T, target Target, library []byte, more ...entry) []byte {
	return zipOf(t, append([]entry{
		{name: "include/webgpu/webgpu.h"}, {name: "include/webgpu/wgpu.h"}, {name: "lib/", mode: fs.ModeDir},
		{name: "lib/libwgpu_native.a"}, {name: "lib/" + wgpulib.FileName(target.OS), content: library},
		{name: "wgpu-native-meta/webgpu.yml"},
	}, more...)...)
}

func zipOf(t *testing.T, entries ...entry) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate}
		header.SetMode(e.mode | 0o644)
		file, err := w.CreateHeader(header)
		must(t, err)
		_, err = file.Write(e.content)
		must(t, err)
	}
	must(t, w.Close())
	return archive.Bytes()
}

// headersOf returns the least that is taken for a library of some target.
func headersOf(t *testing.T, target Target) []byte {
	var file bytes.Buffer
	put := func(header any) { must(t, binary.Write(&file, binary.LittleEndian, header)) }
	switch target.OS {
	case "linux":
		machine := map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[target.Arch]
		put(elf.Header64{Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Type: uint16(elf.ET_DYN), Machine: uint16(machine), Version: 1})
	case "darwin":
		cpu := map[string]macho.Cpu{"amd64": macho.CpuAmd64, "arm64": macho.CpuArm64}[target.Arch]
		put(macho.FileHeader{Magic: macho.Magic64, Cpu: cpu, Type: macho.TypeDylib})
	case "windows":
		put([68]byte{'M', 'Z', 0x3c: 64, 64: 'P', 'E'})
		put(pe.FileHeader{Machine: map[string]uint16{"amd64": pe.IMAGE_FILE_MACHINE_AMD64, "arm64": pe.IMAGE_FILE_MACHINE_ARM64}[target.Arch]})
	}
	return append(file.Bytes(), make([]byte, 100)...)
}
