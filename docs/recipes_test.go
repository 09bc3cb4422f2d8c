package docs

import (
	"os"
	"strings"
	"testing"
)

// Each line of Go or WGSL in a recipe is one that the runtime's tests run.
func TestRecipesAreRun(t *testing.T) {
	const shaders = "internal/fixture/recipes/shaders/"
	for _, recipe := range []struct{ page, heading, language, source string }{
		{"reading.md", "Picking", "go", "recipes_test.go"},
		{"reading.md", "Picking", "wgsl", shaders + "pick.wgsl"},
		{"textures.md", "Baking once", "go", "recipes_test.go"},
		{"recipes.md", "Shadows", "go", "recipes_depth_test.go"},
		{"recipes.md", "Shadows", "wgsl", shaders + "shadow.wgsl"},
		{"recipes.md", "Reversed depth", "go", "recipes_depth_test.go"},
		{"recipes.md", "Two windows", "go", "window/recipe_test.go"},
	} {
		source, err := os.ReadFile("../runtime/" + recipe.source)
		if err != nil {
			t.Fatal(err)
		}
		heading, code := "", ""
		for _, b := range readBlocks(t, recipe.page) {
			if b.heading() != "" {
				heading = b.heading()
			} else if heading == recipe.heading && b.language == recipe.language {
				code += b.text
			}
		}
		if code == "" {
			t.Errorf("%s has no %s under %q", recipe.page, recipe.language, recipe.heading)
		}
		for line := range strings.Lines(code) {
			if !strings.Contains(string(source), strings.TrimSpace(line)) {
				t.Errorf("%s: no test runs %q", recipe.page, line)
			}
		}
	}
}
