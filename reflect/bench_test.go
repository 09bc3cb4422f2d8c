package reflect_test

import (
	"cmp"
	"flag"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect"
)

var shaderDir = flag.String("shaders", filepath.Join(testenv.Root(), "examples", "shaders"), "the folder that BenchmarkParse reads")

// A sample is a file, and the time spent on it so far.
type sample struct {
	src   []byte
	spent time.Duration
}

// samples returns the files with an extension under dir that parse accepts.
func samples(b *testing.B, dir, ext string, recurse bool, parse func([]byte) error) (all []sample) {
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != dir && !recurse {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(path) != ext {
			return err
		}
		src, err := os.ReadFile(path)
		if err == nil && len(src) > 0 && parse(src) == nil {
			all = append(all, sample{src: src})
		}
		return err
	})
	if err != nil || all == nil {
		b.Fatalf("found %d valid %s files in %s: %v", len(all), ext, dir, err)
	}
	return all
}

// pass parses every file once.
func pass(files []sample, parse func([]byte) error) {
	for i := range files {
		start := clock()
		_ = parse(files[i].src) // accepted before
		files[i].spent += clock() - start
	}
}

// speed returns bytes per second over files that have each had some passes.
func speed(files []sample, passes int) float64 {
	bytes, seconds := 0, 0.0
	for _, f := range files {
		bytes, seconds = bytes+len(f.src), seconds+f.spent.Seconds()
	}
	return float64(bytes*passes) / seconds
}

// BenchmarkParse reports the bytes per second of reflect.Parse as a ratio to
// those of go/parser on net/http, over all bytes and for the file of median
// speed. The two take turns on one thread, which also collects their garbage.
//
//	go test ./reflect -run '^$' -bench 'Parse$' -shaders DIR
func BenchmarkParse(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	parseWGSL := func(src []byte) error {
		_, err := reflect.Parse("a.wgsl", src)
		return err
	}
	parseGo := func(src []byte) error {
		_, err := parser.ParseFile(token.NewFileSet(), "a.go", src, parser.ParseComments|parser.SkipObjectResolution)
		return err
	}
	shaders := samples(b, *shaderDir, ".wgsl", true, parseWGSL)
	yardstick := samples(b, filepath.Join(build.Default.GOROOT, "src", "net", "http"), ".go", false, parseGo)

	// Each turn is long enough to pay for its own collections.
	const turn = 30 * time.Millisecond
	passes := 0
	for b.Loop() {
		pass(yardstick, parseGo)
		for start := clock(); clock()-start < turn; passes++ {
			pass(shaders, parseWGSL)
		}
	}
	slices.SortFunc(shaders, func(x, y sample) int { return cmp.Compare(speed([]sample{x}, 1), speed([]sample{y}, 1)) })
	ours, median, theirs := speed(shaders, passes), speed(shaders[len(shaders)/2:][:1], passes), speed(yardstick, b.N)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(shaders)), "shaders")
	b.ReportMetric(ours/1e6, "MB/s")
	b.ReportMetric(theirs/1e6, "go/parser-MB/s")
	b.ReportMetric(ours/theirs, "ratio-all")
	b.ReportMetric(median/theirs, "ratio-median")
}
