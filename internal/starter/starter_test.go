//go:build !js

package starter

import (
	"testing"

	"github.com/wgslgen/wgslgen/emit"
)

func TestTemplateIsUpToDate(t *testing.T) {
	pkg, err := emit.Generate("template/shaders", emit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if diff, err := pkg.Diff(); len(diff) > 0 || err != nil {
		t.Errorf("run go generate ./internal/starter/...: %v\n%s", err, diff)
	}
}

func TestPathFor(t *testing.T) {
	for folder, want := range map[string]string{"rings": "rings", "My Game (2)": "my-game-2", "картинка": "app", "v2": "app", "-a.b.": "a-b"} {
		if got := pathFor(folder); got != "example.com/"+want {
			t.Errorf("the folder %q gives %q", folder, got)
		}
	}
}
