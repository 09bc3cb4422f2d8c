package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestReadmeQuotesTheExample(t *testing.T) { checkQuotes(t, "../README.md", "examples/", 2) }

func TestReadmeQuotesTheStarter(t *testing.T) { checkQuotes(t, "../README.md", "internal/starter/", 3) }

func TestMaterialsQuoteTheRecipe(t *testing.T) { checkQuotes(t, "materials.md", "../runtime/", 3) }

func TestRecipesQuoteTheExamples(t *testing.T) {
	checkQuotes(t, "recipes.md", "../examples/recipes/", 6)
}

// checkQuotes checks that each block of a page that follows a link to a file in some folder holds lines of that file, in order.
func checkQuotes(t *testing.T, page, folder string, count int) {
	readme, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	quotes := regexp.MustCompile("(?s)\\]\\(("+regexp.QuoteMeta(folder)+"[^)]+)\\)[^\n]*:\\s+```\\w+(.*?)```").FindAllStringSubmatch(string(readme), -1)
	if len(quotes) != count {
		t.Fatalf("found %d quotes, want %d", len(quotes), count)
	}
	for _, quote := range quotes {
		source, err := os.ReadFile(filepath.Join(filepath.Dir(page), quote[1]))
		if err != nil {
			t.Fatal(err)
		}
		rest := string(source)
		for line := range strings.Lines(quote[2]) {
			var found bool
			_, rest, found = strings.Cut(rest, strings.TrimSpace(line))
			if !found {
				t.Fatalf("%s lacks the line %q", quote[1], line)
			}
		}
	}
}
