package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Each block of the README that follows a link to a file holds lines of that file, in order.
func TestReadmeQuotesTheExample(t *testing.T) {
	readme, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	quotes := regexp.MustCompile("(?s)\\]\\((examples/[^)]+)\\)[^\n]*:\\s+```\\w+(.*?)```").FindAllStringSubmatch(string(readme), -1)
	if len(quotes) != 2 {
		t.Fatalf("found %d quotes, want the shader and the Go", len(quotes))
	}
	for _, quote := range quotes {
		source, err := os.ReadFile(filepath.Join("..", quote[1]))
		if err != nil {
			t.Fatal(err)
		}
		rest := string(source)
		for line := range strings.Lines(quote[2]) {
			var found bool
			if _, rest, found = strings.Cut(rest, strings.TrimSpace(line)); !found {
				t.Fatalf("%s lacks the line %q", quote[1], line)
			}
		}
	}
}
