// Package testenv tells tests what the machine has. What is missing skips a
// test on a developer's machine and fails it in CI.
package testenv

import (
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
)

// Missing ends a test that needs something the machine lacks.
func Missing(t testing.TB, what string, cause error) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI needs %s: %v", what, cause)
	}
	t.Skipf("needs %s: %v", what, cause)
}

// Race reports whether the race detector is on. It empties pools, so code allocates that otherwise would not.
func Race() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Root returns the directory of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	root, _ := filepath.Abs(filepath.Join(filepath.Dir(file), "..", "..")) // under Wine, this adds the drive
	return root
}

// CorpusFile returns the path of a file of the public test corpus, which lies
// in $WGSLGEN_CORPUS or else in ../shared/corpus beside the checkout.
func CorpusFile(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("WGSLGEN_CORPUS")
	if dir == "" {
		dir = filepath.Join(Root(), "..", "shared", "corpus")
		if _, err := os.Stat(dir); err != nil {
			t.Skipf("needs the corpus, which is no part of the repository: %v", err) // in CI too
		}
	}
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "the corpus", err)
	}
	return path
}

// Corpus decodes a corpus file of gzipped JSON lines.
func Corpus[Case any](t testing.TB, name string) []Case {
	t.Helper()
	file, err := os.Open(CorpusFile(t, name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	lines, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var cases []Case
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var c Case
		if err := decoder.Decode(&c); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		cases = append(cases, c)
	}
	return cases
}
