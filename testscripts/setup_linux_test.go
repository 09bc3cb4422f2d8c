package testscripts

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

// TestSetup covers what takes a whole process: signals, proxy variables, a full disk, and doctor before and after.
// Each run is given its archive, so none asks conda or the release's own server.
func TestSetup(t *testing.T) {
	t.Parallel()
	command, archive := buildCommand(t), installedRelease(t)
	sum := fmt.Sprintf("%x", sha256.Sum256(archive))
	whole := func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive) }
	serve := func(t *testing.T, handler http.HandlerFunc) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	type machine struct {
		cache string
		out   strings.Builder
	}
	prepare := func(m *machine, args ...string) *exec.Cmd {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+m.cache, wgpulib.PathVariable+"=", "CONDA_PREFIX=", "NO_PROXY=", "no_proxy=")
		m.out.Reset()
		cmd.Stdout, cmd.Stderr = &m.out, &m.out
		return cmd
	}
	setup := func(m *machine, url string) *exec.Cmd {
		return prepare(m, command, "setup", "-archive", url, "-sha256", sum)
	}
	want := func(t *testing.T, m *machine, err error, succeeds bool, text, left string) {
		t.Helper()
		folders, _ := filepath.Glob(filepath.Join(m.cache, "wgslgen", "*-*"))
		for i := range folders {
			folders[i] = filepath.Base(folders[i])
		}
		if (err == nil) != succeeds || !strings.Contains(m.out.String(), text) || strings.Join(folders, " ") != left {
			t.Fatalf("the run gives %v, leaves %q, and prints:\n%s", err, folders, &m.out)
		}
	}

	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			m, begun := &machine{cache: t.TempDir()}, make(chan bool)
			cmd := setup(m, serve(t, func(w http.ResponseWriter, request *http.Request) {
				_, _ = w.Write(archive[:len(archive)/2])
				close(begun)
				<-request.Context().Done()
			}))
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			<-begun
			if err := errors.Join(cmd.Process.Signal(signal), cmd.Wait()); signal == syscall.SIGINT {
				want(t, m, err, false, "was not installed: interrupt", "")
			}
			want(t, m, setup(m, serve(t, whole)).Run(), true, "is at "+m.cache, wgpulib.Folder)
		})
	}
	t.Run("no room", func(t *testing.T) {
		m := &machine{cache: t.TempDir()}
		for _, bytes := range []int{len(archive) / 2, len(archive) + 1024} { // the first stops the download, and the second the unpacking
			limited := append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, bytes/512), "sh"}, setup(m, serve(t, whole)).Args...)
			want(t, m, prepare(m, limited...).Run(), false, "file too large", "")
		}
	})
	t.Run("proxy", func(t *testing.T) {
		m := &machine{cache: t.TempDir()}
		// Go takes no proxy for "localhost", but compares that name's case.
		cmd := setup(m, strings.Replace(serve(t, http.NotFound), "127.0.0.1", "LOCALHOST", 1))
		cmd.Env = append(cmd.Env, "HTTP_PROXY="+serve(t, whole))
		want(t, m, cmd.Run(), true, "is at", wgpulib.Folder)
	})
	t.Run("doctor", func(t *testing.T) {
		m := &machine{cache: t.TempDir()}
		err := prepare(m, command, "doctor").Run()
		if strings.Contains(m.out.String(), wgpulib.Version+", at") {
			t.Skip("the system has a library of its own")
		}
		want(t, m, err, false, "to mend    Run `wgslgen setup`", "")
		want(t, m, setup(m, serve(t, whole)).Run(), true, "", wgpulib.Folder)
		cmd := prepare(m, command, "doctor")
		cmd.Env = append(cmd.Env, "VK_DRIVER_FILES="+os.DevNull, "CGO_ENABLED=0")
		err = cmd.Run()
		for _, text := range []string{", at " + m.cache, "cannot be built: cgo is off", "there is none\n  to mend    unset VK_DRIVER_FILES"} {
			want(t, m, err, false, text, wgpulib.Folder)
		}
	})
}

// installedRelease returns an archive of the library that this machine has.
func installedRelease(t *testing.T) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	content, err := os.ReadFile(testenv.Library(t))
	if err != nil {
		t.Fatal(err)
	}
	file, err := w.Create("lib/libwgpu_native.so")
	if err == nil {
		_, err = file.Write(content)
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}
