package starter

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
)

// A source is where a module takes wgslgen from.
type source struct {
	version  string
	fork     string // another module with its version, if one replaces wgslgen
	checkout string // an absolute folder, if one does
}

// findSource returns the checkout that the user gave, or else where this program was built from.
func findSource(checkout string) (source, error) {
	if checkout != "" {
		return checkoutAt(checkout)
	}
	// Only a module that was downloaded has a checksum. A build from a checkout may have a version too, which no proxy knows.
	if info, ok := debug.ReadBuildInfo(); ok {
		switch m := info.Main; {
		case m.Replace == nil && m.Sum != "":
			return source{version: m.Version}, nil
		case m.Replace != nil && m.Replace.Sum != "":
			return source{version: m.Version, fork: m.Replace.Path + "@" + m.Replace.Version}, nil
		}
	}
	if _, file, _, _ := runtime.Caller(0); filepath.IsAbs(file) {
		if s, err := checkoutAt(filepath.Join(filepath.Dir(file), "..", "..")); err == nil {
			return s, nil
		}
	}
	return source{}, errors.New("this wgslgen was built from a checkout that it cannot find: give that folder with -checkout")
}

func checkoutAt(dir string) (source, error) {
	for _, name := range []string{"go.mod", "cmd/wgslgen"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			return source{}, fmt.Errorf("%s is not a checkout of wgslgen: %w", dir, err)
		}
	}
	absolute, err := filepath.Abs(dir)
	return source{version: "v0.0.0", checkout: absolute}, err
}

// edits returns the flags of `go mod edit` that take wgslgen from the source.
func (s source) edits() []string {
	edits := []string{"-require=" + ourModule + "@" + s.version}
	if replacement := s.fork + s.checkout; replacement != "" {
		edits = append(edits, "-replace="+ourModule+"="+replacement)
	}
	return edits
}
