package docs

import (
	"os"
	"strings"
	"testing"
)

// Each line of Go in a recipe is one that the runtime's tests run.
func TestRecipesAreRun(t *testing.T) {
	source, err := os.ReadFile("../runtime/recipes_test.go")
	if err != nil {
		t.Fatal(err)
	}
	for file, recipe := range map[string]string{"reading.md": "Picking", "textures.md": "Baking once"} {
		heading, code := "", ""
		for _, b := range readBlocks(t, file) {
			if b.heading() != "" {
				heading = b.heading()
			} else if heading == recipe && b.language == "go" {
				code += b.text
			}
		}
		if code == "" {
			t.Errorf("%s has no Go under %q", file, recipe)
		}
		for line := range strings.Lines(code) {
			if !strings.Contains(string(source), strings.TrimSpace(line)) {
				t.Errorf("%s: no test runs %q", file, line)
			}
		}
	}
}
