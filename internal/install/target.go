package install

import (
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/wgslgen/wgslgen/internal/wgpulib"
)

// A Target is a system and a processor, in the words of GOOS and GOARCH.
type Target struct{ OS, Arch string }

// Host is the target that this program runs on.
var Host = Target{runtime.GOOS, runtime.GOARCH}

func (t Target) String() string { return t.OS + "/" + t.Arch }

// A release is the archive that gfx-rs publishes for one target.
type release struct {
	target        Target
	build, sha256 string
}

func (r release) path() string { return "v" + wgpulib.Version + "/wgpu-" + r.build + "-release.zip" }

// The checksums of wgpulib.Version are those that xmake's package index pins, and at least two other
// projects pin the same. They have not been compared with figures from gfx-rs itself.
var releases = []release{
	{Target{"linux", "amd64"}, "linux-x86_64", "271481ef76fbf3ea09631a6079e9493636ecf813cd9c92306c44a1a452991ba1"},
	{Target{"linux", "arm64"}, "linux-aarch64", "a2f22248200997b69373273b10d50a58164f6ed840877289f3e46bff317b134e"},
	{Target{"darwin", "amd64"}, "macos-x86_64", "660fe9be59b555ec1d7c839e5cf8b6c71762938af61ab444a7a58dd87970dba2"},
	{Target{"darwin", "arm64"}, "macos-aarch64", "15367c26fdbe6892db35007d39f3883593384e777360b70e6bd704cb5dedde53"},
	{Target{"windows", "amd64"}, "windows-x86_64-msvc", "f14ca334b4d253881bde2605bd147f332178d705f56fbd74f81458797c77fce1"},
	{Target{"windows", "arm64"}, "windows-aarch64-msvc", "71271c3671bbcbb8935211dc18bfc1f765326d72f6d1710c93afb0d597000aa9"},
}

// ParseTarget reads a target such as "windows/amd64". It must be one that the native driver runs on.
func ParseTarget(text string) (Target, error) {
	r, err := releaseFor(text)
	return r.target, err
}

func releaseFor(target string) (release, error) {
	var known []string
	for _, r := range releases {
		if r.target.String() == target {
			return r, nil
		}
		known = append(known, r.target.String())
	}
	return release{}, fmt.Errorf("the native driver does not run on %q, but on %s", target, strings.Join(known, ", "))
}

// folder returns the name of the target's folder in the cache.
func (t Target) folder() string {
	if t == Host {
		return wgpulib.Folder
	}
	return wgpulib.Folder + "-" + t.OS + "-" + t.Arch
}

// libraryIn returns the path of the library in a folder, if that has a sound one for the target.
func (t Target) libraryIn(dir string) (string, error) {
	for _, path := range wgpulib.Within(dir, t.OS) {
		if _, err := os.Stat(path); err == nil {
			return path, t.check(path)
		}
	}
	return "", fmt.Errorf("it has no %s", wgpulib.FileName(t.OS))
}

// check reads a library's headers, since loading one that is cut short would end the process.
// Then it loads the library to check its version, if it is one for this machine.
func (t Target) check(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if architecture(file, t.OS) != t.Arch {
		return fmt.Errorf("its %s is not a whole library for %s", wgpulib.FileName(t.OS), t)
	}
	if t != Host {
		return nil
	}
	library, err := wgpulib.Open(path)
	if err != nil {
		return fmt.Errorf("its %s does not load as wgpu-native %s: %w", wgpulib.FileName(t.OS), wgpulib.Version, err)
	}
	library.Close()
	return nil
}

// architecture returns the processor that a library of some system is for, or nothing if the file is no such library.
func architecture(file io.ReaderAt, goos string) string {
	switch goos {
	case "linux":
		if f, err := elf.NewFile(file); err == nil {
			return map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64"}[f.Machine]
		}
	case "darwin":
		if f, err := macho.NewFile(file); err == nil {
			return map[macho.Cpu]string{macho.CpuAmd64: "amd64", macho.CpuArm64: "arm64"}[f.Cpu]
		}
	case "windows":
		if f, err := pe.NewFile(file); err == nil {
			return map[uint16]string{pe.IMAGE_FILE_MACHINE_AMD64: "amd64", pe.IMAGE_FILE_MACHINE_ARM64: "arm64"}[f.Machine]
		}
	}
	return ""
}
