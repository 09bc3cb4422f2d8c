package testscripts

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/testenv"
)

func TestDocsChart(t *testing.T) {
	t.Parallel()
	chart, err := emit.Graph(filepath.Join(testenv.Root(), "examples", "shaders"), "post.frame.toml", 1920, 1080, emit.Options{})
	path := filepath.Join(testenv.Root(), "docs", "post-plan.svg")
	if err == nil && *update {
		err = os.WriteFile(path, []byte(chart.SVG), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	if saved, err := os.ReadFile(path); string(saved) != chart.SVG {
		t.Errorf("%s is stale (%v): run go test ./testscripts -run TestDocsChart -update", path, err)
	}
}
