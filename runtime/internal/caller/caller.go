// Package caller reads the goroutine's stack, to word an error or to raise one. It never
// chooses between two results. Reading is slow, so it is for no path that a steady frame takes.
package caller

import (
	"fmt"
	"iter"
	"path"
	"runtime"
	"slices"
	"strings"
)

const (
	module = "github.com/wgslgen/wgslgen"
	root   = module + "/runtime"
)

// Record calls a function that records a frame.
func Record(f func()) { f() }

// Recordings returns how many calls of Record this goroutine is in. User code that finds any is in the function of a pass.
func Recordings() int { return count("Record") }

// Declare calls a user's function that adds to a graph, with that graph locked.
func Declare(f func()) { f() }

// Declaring reports whether this goroutine is in a call of Declare.
func Declaring() bool { return count("Declare") > 0 }

func count(function string) (calls int) {
	for frame := range stack() {
		if name, ok := strings.CutPrefix(frame.Function, root+"/internal/caller."); ok && name == function {
			calls++
		}
	}
	return calls
}

// Blame puts before an error the file and line of the nearest call that is in neither the runtime nor generated code.
func Blame(err error) error {
	for frame := range stack() {
		if isUsers(frame) {
			return fmt.Errorf("%s:%d: %w", frame.File, frame.Line, err)
		}
	}
	return err
}

func isUsers(frame runtime.Frame) bool {
	return !inRuntime(frame.Function) && !strings.HasPrefix(frame.Function, module+"/internal/") && !isGenerated(frame.File)
}

func inRuntime(function string) bool {
	rest, ok := strings.CutPrefix(function, root)
	return ok && (strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "/impl.") || strings.HasPrefix(rest, "/internal/"))
}

// isGenerated reports whether a Go file is named after a shader or a frame file, as blur.wgsl.go is.
func isGenerated(file string) bool {
	extensions := strings.Split(strings.ToLower(path.Base(file)), ".")[1:]
	return slices.ContainsFunc(extensions, func(extension string) bool {
		extension, _, _ = strings.Cut(extension, "-")
		return extension == "wgsl" || extension == "wesl" || extension == "toml"
	})
}

// stack yields the calls that led here, the nearest first.
func stack() iter.Seq[runtime.Frame] {
	counters := make([]uintptr, 64)
	n := runtime.Callers(1, counters)
	for n == len(counters) {
		counters = make([]uintptr, 2*n)
		n = runtime.Callers(1, counters)
	}
	return func(yield func(runtime.Frame) bool) {
		frames := runtime.CallersFrames(counters[:n])
		for {
			frame, more := frames.Next()
			if !yield(frame) || !more {
				return
			}
		}
	}
}
