// Package caller tells where the user's code called the runtime from. It walks
// the stack, so it is only for paths that are rare, or about to fail.
package caller

import (
	"fmt"
	"iter"
	"regexp"
	"runtime"
	"strings"
)

const root = "github.com/wgslgen/wgslgen/runtime"

// Run calls the function of a pass.
func Run(f func()) { f() }

// InPass reports whether this goroutine is in a call of Run.
func InPass() bool {
	for frame := range stack() {
		if frame.Function == root+"/internal/caller.Run" {
			return true
		}
	}
	return false
}

// Goroutine returns what tells this goroutine from all others: the start of its stack trace, such as "goroutine 7".
func Goroutine() string {
	var trace [32]byte
	name, _, _ := strings.Cut(string(trace[:runtime.Stack(trace[:], false)]), "[")
	return name
}

var generatedFile = regexp.MustCompile(`(?i)\.(wgsl|wesl|toml)\b[^/]*\.go$`)

// Blame puts before an error the file and line of the nearest call that is in neither the runtime nor generated code.
func Blame(err error) error {
	for frame := range stack() {
		if !inRuntime(frame.Function) && !generatedFile.MatchString(frame.File) {
			return fmt.Errorf("%s:%d: %w", frame.File, frame.Line, err)
		}
	}
	return err
}

func inRuntime(function string) bool {
	rest, ok := strings.CutPrefix(function, root)
	return ok && (strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "/impl.") || strings.HasPrefix(rest, "/internal/"))
}

// stack yields the calls that led here, the nearest first.
func stack() iter.Seq[runtime.Frame] {
	counters := make([]uintptr, 64)
	n := runtime.Callers(1, counters)
	for ; n == len(counters); n = runtime.Callers(1, counters) {
		counters = make([]uintptr, 2*n)
	}
	return func(yield func(runtime.Frame) bool) {
		frames := runtime.CallersFrames(counters[:n])
		for more := true; more; {
			var frame runtime.Frame
			if frame, more = frames.Next(); !yield(frame) {
				return
			}
		}
	}
}
