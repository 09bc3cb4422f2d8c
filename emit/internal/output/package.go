package output

import (
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// PackageIn returns the package name of the user's own Go files in a folder, or "" if it has none.
func PackageIn(dir string) string {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read is reported when it is written
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || isGeneratedName(name) {
			continue
		}
		if built, _ := build.Default.MatchFile(dir, name); !built {
			continue
		}
		if file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.PackageClauseOnly); err == nil {
			return file.Name.Name
		}
	}
	return ""
}

// isGeneratedName reports whether a generated file can have a name.
func isGeneratedName(name string) bool {
	return name == SharedFile || slices.ContainsFunc([]string{".wgsl.go", ".wesl.go", ".toml.go", ".wgsl_test.go", ".wesl_test.go"}, func(suffix string) bool {
		return strings.HasSuffix(name, suffix)
	})
}
