package lsp

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/wgslgen/wgslgen/internal/testenv"
)

// sourcesIn returns the shaders and frame files of a folder, by their paths.
func sourcesIn(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && IsSource(path) {
			data, err := os.ReadFile(filepath.Join(dir, path))
			files[path] = string(data)
			return err
		}
		return err
	}); err != nil || len(files) == 0 {
		t.Fatalf("%s has %d sources: %v", dir, len(files), err)
	}
	return files
}

// TestTypingTheExamples types each example in, a character at a time, and asks for everything at each step.
// An error or a panic fails it, and so does a member that completion does not offer where the example goes on to write it.
func TestTypingTheExamples(t *testing.T) {
	before := debug.SetGCPercent(1000) // the heap is small, and collecting it would take a third of the time
	t.Cleanup(func() { debug.SetGCPercent(before) })
	examples := filepath.Join(testenv.Root(), "examples")
	folders, _ := filepath.Glob(filepath.Join(examples, "*", "shaders"))
	for _, dir := range append(folders, filepath.Join(examples, "shaders")) {
		files := sourcesIn(t, dir)
		for path := range files {
			t.Run(filepath.Base(filepath.Dir(dir))+"/"+path, func(t *testing.T) {
				t.Parallel()
				typeIn(start(t, neededBy(path, files)), path)
			})
		}
	}
}

// neededBy returns a file and those that it names, so that a search of the folder is quick.
func neededBy(path string, files map[string]string) map[string]string {
	needed := map[string]string{path: files[path]}
	for known := 0; known < len(needed); {
		known = len(needed)
		for other := range files {
			stem, _, _ := strings.Cut(filepath.Base(other), ".")
			for _, text := range needed {
				if strings.Contains(text, stem+"::") || strings.Contains(text, stem+".wgsl") || strings.HasSuffix(path, ".toml") && strings.HasSuffix(other, ".wgsl") {
					needed[other] = files[other]
				}
			}
		}
	}
	return needed
}

var questions = []string{
	"codeAction", "completion", "definition", "documentHighlight", "documentSymbol", "formatting",
	"hover", "inlayHint", "references", "rename", "semanticTokens/full", "signatureHelp",
}

func typeIn(e *editor, path string) {
	whole := e.text(path)
	e.openWith(path, "")
	for offset, r := range whole {
		e.splice(path, offset, offset, string(r))
		p := e.about(path)
		p.Position, p.NewName = e.mapper(path).positionOf(int32(len(e.texts[path]))), "renamed"
		// The questions go straight to the handler, as encoding the answers would take most of the time.
		var offered []completionItem
		params, _ := json.Marshal(p)
		for _, question := range questions {
			answer, err := e.server.handle(e.Context(), e.server.conn, &jsonrpc2.Request{Method: "textDocument/" + question, Params: new(json.RawMessage(params))})
			if list, ok := answer.(*completionList); ok {
				offered = list.Items
			} else if err != nil && question != "rename" { // that may refuse, and a panic in it is logged
				e.Fatalf("%s after %q: %v", question, e.texts[path], err)
			}
		}
		if next := member.FindStringSubmatch(whole[offset:]); next != nil && !strings.HasSuffix(path, ".toml") && isCode(whole[:offset]) && len(offered) == 0 {
			e.Errorf("nothing is offered for .%s on line %d", next[1], p.Position.Line+1)
		}
	}
	e.expectVet()
}

var member = regexp.MustCompile(`^\.([a-z_]\w*)`)

// isCode reports whether a text ends outside a comment.
func isCode(text string) bool {
	return !strings.Contains(text[strings.LastIndexByte(text, '\n')+1:], "//")
}
