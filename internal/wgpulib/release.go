// Package wgpulib knows which wgpu-native library wgslgen needs, where that may be, and how to open it.
// The native driver and the commands setup and doctor share it.
package wgpulib

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

const (
	// Version is the release whose ABI the native driver mirrors. Only the last number may differ.
	Version = "27.0.4.0"
	// LavapipeVersion is the release of Mesa's software GPU that setup installs.
	LavapipeVersion = "26.2.3"
	// PathVariable names the library, or a folder that holds it.
	PathVariable = "WGPU_NATIVE_PATH"

	// Folder and LavapipeFolder are the folders of the cache that hold those releases.
	Folder         = "wgpu-native-" + Version
	LavapipeFolder = "lavapipe-" + LavapipeVersion
)

// Cache returns wgslgen's folder in the user's cache.
func Cache() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "wgslgen"), err
}

// FileName returns the library's name on a system, such as "linux".
func FileName(goos string) string {
	switch goos {
	case "darwin":
		return "libwgpu_native.dylib"
	case "windows":
		return "wgpu_native.dll"
	}
	return "libwgpu_native.so"
}

// Within lists where a release or a conda prefix keeps the library of a system.
func Within(dir, goos string) []string {
	name := FileName(goos)
	paths := []string{filepath.Join(dir, "lib", name), filepath.Join(dir, name)}
	if goos == "windows" {
		paths = append(paths, filepath.Join(dir, "Library", "bin", name))
	}
	return paths
}

// Manifests lists the files that describe a conda prefix's drivers to Vulkan's loader.
func Manifests(prefix string) []string {
	folder := filepath.Join(prefix, "share", "vulkan", "icd.d")
	entries, _ := os.ReadDir(folder) // a prefix that is not there has none
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = filepath.Join(folder, entry.Name())
	}
	return paths
}

// MayHaveHardware looks for a GPU's device file, and so loads no driver. Only on Linux can it tell that there is none.
func MayHaveHardware() bool {
	return runtime.GOOS != "linux" || slices.ContainsFunc([]string{"/dev/dri/renderD*", "/dev/nvidia[0-9]*", "/dev/dxg"}, func(pattern string) bool {
		files, _ := filepath.Glob(pattern)
		return len(files) > 0
	})
}
