package docs

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	codeSpan = regexp.MustCompile("`[^`]*`")
	// The target of an inline link or picture, of a link's definition, or of an HTML tag.
	linkTarget  = regexp.MustCompile(`(?:\]\(|^\[[^\]]+\]: +|(?:src|href)=")([^)\s"]+)`)
	notInAnchor = regexp.MustCompile(`\]\([^)]*\)|[^\pL\pN _-]`)
)

func TestLinks(t *testing.T) {
	pages, _ := filepath.Glob("*.md")
	top, _ := filepath.Glob("../*.md")
	followed := 0
	for _, page := range append(pages, top...) {
		for _, b := range readBlocks(t, page) {
			if b.fenced {
				continue
			}
			for _, link := range linkTarget.FindAllStringSubmatch(codeSpan.ReplaceAllString(b.text, ""), -1) {
				followed++
				if err := follow(t, page, link[1]); err != nil {
					t.Errorf("%s:%d: the link to %s is broken: %v", page, b.line, link[1], err)
				}
			}
		}
	}
	if followed == 0 {
		t.Error("found no links")
	}
}

// follow checks a link, unless it leaves the checkout.
func follow(t *testing.T, page, link string) error {
	to, err := url.Parse(link)
	if err != nil || to.IsAbs() {
		return err
	}
	if to.Path != "" {
		page = filepath.Join(filepath.Dir(page), to.Path)
	}
	if _, err := os.Stat(page); err != nil {
		return err
	}
	if to.Fragment != "" && filepath.Ext(page) == ".md" && !anchors(t, page)[to.Fragment] {
		return fmt.Errorf("%s has no such heading", page)
	}
	return nil
}

// anchors returns the names that GitHub gives a page's headings.
func anchors(t *testing.T, page string) map[string]bool {
	names := map[string]bool{}
	for _, b := range readBlocks(t, page) {
		if heading := b.heading(); heading != "" {
			base := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
			name := base
			for n := 1; names[name]; n++ {
				name = fmt.Sprintf("%s-%d", base, n)
			}
			names[name] = true
		}
	}
	return names
}
