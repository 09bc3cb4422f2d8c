package lower

import (
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkSource lowers the examples' shaders that stand alone, and beside that only parses and checks them.
func BenchmarkSource(b *testing.B) {
	paths, _ := filepath.Glob("../../../examples/shaders/*.wgsl")
	var sources []string
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		if _, err := Source(string(text)); err == nil {
			sources = append(sources, string(text))
		}
	}
	if len(sources) == 0 {
		b.Fatal("no shader stands alone")
	}
	for name, rewrites := range map[string][2][]rewrite{"all": {standard, native}, "none": {}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, source := range sources {
					_, _ = lower(source, rewrites[0], rewrites[1])
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(sources)), "ns/shader")
		})
	}
}
