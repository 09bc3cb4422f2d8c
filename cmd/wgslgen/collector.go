package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// largeShader is the size from which analysing a shader takes more memory than all else.
const largeShader = 256 << 10

// tuneCollector suits the garbage collector to a shader folder. A run is short, so it
// collects seldom, unless the heap is large or a large shader would soon make it so.
func tuneCollector(dir string) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent := 400
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, _ error) error { // loading the folder reports an error
		if ext := strings.ToLower(filepath.Ext(path)); ext == ".wgsl" || ext == ".wesl" {
			if info, err := entry.Info(); err == nil && info.Size() > largeShader {
				percent = 20
				return fs.SkipAll
			}
		}
		return nil
	})
	debug.SetGCPercent(percent)
	debug.SetMemoryLimit(1 << 30)
}
