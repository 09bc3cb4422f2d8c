package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
)

const (
	// largeShader is the size from which analysing a shader takes more memory than all else.
	largeShader = 256 << 10
	leastMemory = 16 << 20
	// The bytes of memory for each of the shader that is being analysed, and for each of the small ones, which are mostly declarations.
	toAnalyse, keptOfSmall = 22, 100
)

// tuneCollector suits the garbage collector to a shader folder. A run is short, so it collects seldom.
// With a large shader it also aims at the least memory that will do, and gives the rest back to the system.
func tuneCollector(dir string) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	var largest, kept int64
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, _ error) error { // loading the folder reports an error
		if ext := strings.ToLower(filepath.Ext(path)); ext == ".wgsl" || ext == ".wesl" {
			if info, err := entry.Info(); err == nil && info.Size() > largeShader {
				largest, kept = max(largest, info.Size()), kept+info.Size()
			} else if err == nil {
				kept += keptOfSmall * info.Size()
			}
		}
		return nil
	})
	limit := int64(1 << 30)
	if largest > 0 {
		limit = min(limit, leastMemory+kept+toAnalyse*largest)
	}
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(limit)
}
