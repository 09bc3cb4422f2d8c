//go:build !js

package main

import (
	"context"
	_ "embed"
	"fmt"
	"go/doc"
	"go/parser"
	"go/token"
	"html/template"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed pages.html
var pagesText string

var pages = template.Must(template.New("").Parse(pagesText))

// example is a program in the checkout.
type example struct {
	Name, Summary string
	root          string
}

func newGallery() (http.Handler, error) {
	paths, err := exec.Command("go", "env", "GOMOD", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	gomod, goroot, _ := strings.Cut(strings.TrimSpace(string(paths)), "\n")
	examples, err := findExamples(filepath.Dir(gomod))
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", page("index", examples))
	mux.Handle("GET /wasm_exec.js", file(goroot, "lib", "wasm", "wasm_exec.js"))
	for _, e := range examples {
		mux.Handle("GET /"+e.Name, page("example", e))
		mux.Handle("GET /"+e.Name+".png", file(e.root, "docs", "images", e.Name+".png"))
		mux.HandleFunc("GET /"+e.Name+".wasm", e.serveProgram)
	}
	return localOnly(mux), nil
}

// findExamples returns the programs in a checkout, each with the first sentence of its comment.
func findExamples(root string) (examples []example, err error) {
	folders, err := os.ReadDir(filepath.Join(root, "examples"))
	if err != nil {
		return nil, fmt.Errorf("run the gallery inside a checkout of wgslgen: %w", err)
	}
	for _, folder := range folders {
		path := filepath.Join(root, "examples", folder.Name(), "main.go")
		if _, err := os.Stat(path); err != nil || folder.Name() == "web" {
			continue
		}
		source, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil {
			return nil, err
		}
		examples = append(examples, example{folder.Name(), new(doc.Package).Synopsis(source.Doc.Text()), root})
	}
	return examples, nil
}

// serveProgram builds the example afresh, so that reloading its page shows an edit.
func (e example) serveProgram(w http.ResponseWriter, r *http.Request) {
	program, err := e.build(r.Context())
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/wasm")
	_, _ = w.Write(program) // the visitor may have left
}

func (e example) build(ctx context.Context) ([]byte, error) {
	dir, err := os.MkdirTemp("", "wgslgen-web")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	output := filepath.Join(dir, "main.wasm")
	build := exec.CommandContext(ctx, "go", "build", "-ldflags=-s", "-o", output, "./examples/"+e.Name)
	build.Dir, build.Env = e.root, append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if messages, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building %s: %w\n%s", e.Name, err, messages)
	}
	return os.ReadFile(output)
}

func page[T example | []example](name string, data T) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if err := pages.ExecuteTemplate(w, name, data); err != nil {
			log.Print(err)
		}
	}
}

func file(path ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, filepath.Join(path...)) }
}

// localOnly refuses a page of another site whose name has been pointed at loopback.
func localOnly(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if host := (&url.URL{Host: r.Host}).Hostname(); host != "127.0.0.1" && host != "localhost" {
			http.Error(w, "open the gallery at 127.0.0.1 or localhost", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	}
}
