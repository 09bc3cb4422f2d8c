package docs

import (
	"os"
	"strings"
	"testing"
)

// A block is a line of prose, or a fenced block of code.
type block struct {
	line     int
	fenced   bool
	language string
	text     string
}

// heading returns the text of a heading, or nothing.
func (b block) heading() string {
	marks, text, _ := strings.Cut(b.text, " ")
	if b.fenced || marks == "" || strings.Trim(marks, "#") != "" {
		return ""
	}
	return text
}

func readBlocks(t *testing.T, file string) (blocks []block) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	inCode := false
	for i, line := range strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n") {
		switch language, isFence := strings.CutPrefix(strings.TrimSpace(line), "```"); {
		case isFence && inCode:
			inCode = false
		case isFence:
			blocks, inCode = append(blocks, block{line: i + 1, fenced: true, language: language}), true
		case inCode:
			blocks[len(blocks)-1].text += line + "\n"
		default:
			blocks = append(blocks, block{line: i + 1, text: line})
		}
	}
	return blocks
}
