//go:build !js

package reload_test

import (
	"image/color"
	"os"
	"path/filepath"
	"testing"

	"github.com/wgslgen/wgslgen/emit"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/reload/internal/packaged/gen"
)

const packaged = "internal/packaged"

func TestPackagedIsUpToDate(t *testing.T) {
	pkg, err := emit.Generate(packaged, emit.Options{WholeGroups: true, Constants: map[string]string{"BLUE": "0.6"}})
	must(t, err)
	if diff, err := pkg.Diff(); err != nil || len(diff) > 0 {
		t.Errorf("run go generate: %v\n%s", err, diff)
	}
}

// runningProject returns a program that draws with one pipeline of the project.
func runningProject(t *testing.T, add func(*gpu.Graph, gen.ListedGroup, gpu.Texture2D[gpu.Float], ...gpu.Option) gpu.RenderPass[gen.ColorTargets]) *program {
	p, dir := newProgram(t), t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(packaged)))
	p.dir, p.graph = filepath.Join(dir, "shaders"), gpu.NewGraph(p.dev)
	add(p.graph, gen.ListedGroup{Gain: gpu.NewBufferOf[float32](p.dev, 1), Spare: gpu.NewBufferOf[float32](p.dev, 0.25)}, p.graph.Screen())
	p.compile()
	p.watch(t.Context())
	return p
}

func TestFollowsTheProjectFile(t *testing.T) {
	p := runningProject(t, gen.AddListed)
	p.shows(0, generated)
	for _, c := range []struct {
		file, old, new string
		want           color.NRGBA
	}{
		{"../inks/package.wesl", "0.4", "0.8", color.NRGBA{51, 204, 153, 255}},
		{"../wesl.toml", "RED = 0.2", "RED = 0.4", color.NRGBA{102, 204, 153, 255}},
		{"fill.wesl", "gain * ", "spare * ", color.NRGBA{102, 51, 153, 255}}, // which only a whole group has
		{"../wesl.toml", "ALPHA = 1 }", "ALPHA = 1 }\nfeatures.dark = true", color.NRGBA{102, 0, 153, 255}},
	} {
		p.edit(c.file, c.old, c.new)
		p.reloads("fill.wesl")
		p.shows(0, c.want)
	}
	p.edit("../wesl.toml", `path = "inks"`, `path = "gone"`)
	p.refuses("wesl.toml:4:", "is missing")
	p.edit("../wesl.toml", `path = "gone"`, `path = "inks"`)
	p.reloads("fill.wesl")
	p.edit("../wesl.toml", "pipelines.listed", "pipelines.renamed")
	p.refuses("`listed`", "regenerate and restart")
}

func TestRefusesSettingsThatAreInTheGo(t *testing.T) {
	p := runningProject(t, gen.AddListed)
	for _, c := range []struct{ old, new, key string }{
		{"ALPHA = 1 }", "ALPHA = 1 }\nblend.color = \"add\"", "pipelines.listed.blend.color"},
		{`:fs_main"`, `:fs_other"`, "pipelines.listed.fragment"},
		{`fragment =`, `# fragment =`, "pipelines.listed.fragment"},
		{"ALPHA = 1 }", "ALPHA = 1 }\nfeatures.pale = true", "pipelines.listed.features.pale"},
		{"BLUE = 0 }", "BLUE = 0 }\nfeatures.pale = true", "features.pale"},
	} {
		p.edit("../wesl.toml", c.old, c.new)
		p.refuses("wesl.toml: `"+c.key+"` has changed", "regenerate and restart")
		p.shows(0, generated)
		p.edit("../wesl.toml", c.new, c.old)
		p.reloads("fill.wesl")
	}
}

func TestKeepsTheValuesOfADirective(t *testing.T) {
	p := runningProject(t, gen.AddDirected)
	p.edit("../inks/package.wesl", "return 0;", "return 0.2;")
	p.reloads("fill.wesl")
	p.shows(0, color.NRGBA{255, 51, 153, 255})
}
