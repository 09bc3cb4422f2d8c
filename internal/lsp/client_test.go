package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/wgslgen/wgslgen/emit"
	wesl "github.com/wgslgen/wgslgen/internal/project"
	"github.com/wgslgen/wgslgen/internal/testenv"
)

// An editor is a client of a server for a folder. Its files go by their paths in that.
type editor struct {
	testing.TB
	dir      string
	conn     *jsonrpc2.Conn
	server   *server
	encoding encoding
	texts    map[string]string // of the open files
	version  int

	mu        sync.Mutex
	published map[string]publishDiagnosticsParams // by URI
	shown     []string                            // the messages that a test has not yet taken
	news      chan struct{}
}

// failingLog fails a test with anything that the server logs, such as a panic that it has survived.
type failingLog struct{ testing.TB }

func (l failingLog) Write(line []byte) (int, error) {
	l.Errorf("the server logged: %s", line)
	return len(line), nil
}

func folderOf(t testing.TB, files map[string]string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return testenv.WriteFiles(t, dir, files)
}

func locate(file, workspace string) (string, emit.Options) {
	return cmp.Or(wesl.Root(filepath.Dir(file)), workspace, filepath.Dir(file)), emit.Options{}
}

func start(t testing.TB, files map[string]string, offered ...encoding) *editor {
	return startIn(t, folderOf(t, files), offered...)
}

func startIn(t testing.TB, dir string, offered ...encoding) *editor {
	e := &editor{TB: t, dir: dir, texts: map[string]string{}, published: map[string]publishDiagnosticsParams{}, news: make(chan struct{}, 1)}
	fromEditor, toServer := io.Pipe()
	fromServer, toEditor := io.Pipe()
	done := make(chan error)
	e.server = newServer(Config{Log: log.New(failingLog{t}, "", 0), Locate: locate})
	go func() { done <- e.server.serve(fromEditor, toEditor) }()
	e.conn = jsonrpc2.NewConn(context.Background(), newStream(fromServer, toServer), jsonrpc2.HandlerWithError(e.receive), jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	t.Cleanup(func() {
		ask[any](e, "shutdown", nil)
		e.tell("exit", nil)
		if err := <-done; err != nil {
			t.Error(err)
		}
		toEditor.Close()
		e.mu.Lock()
		defer e.mu.Unlock()
		if len(e.shown) > 0 {
			t.Errorf("the server showed %q", e.shown)
		}
	})
	e.encoding = ask[struct {
		Capabilities struct{ PositionEncoding encoding }
	}](e, "initialize",
		object{"rootUri": e.uri("."), "capabilities": object{"general": object{"positionEncodings": offered}}}).Capabilities.PositionEncoding
	e.tell("initialized", object{})
	return e
}

func (e *editor) receive(_ context.Context, _ *jsonrpc2.Conn, message *jsonrpc2.Request) (any, error) {
	var params publishDiagnosticsParams
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := json.Unmarshal(*message.Params, &params); err != nil || params.URI == "" {
		e.shown = append(e.shown, string(*message.Params))
	} else {
		e.published[params.URI] = params
	}
	wake(e.news)
	return nil, nil
}

func (e *editor) uri(path string) string {
	if strings.HasPrefix(path, "untitled:") {
		return path
	}
	return new(server).uriOf(filepath.Join(e.dir, path))
}

func (e *editor) path(uri string) string { return strings.TrimPrefix(uri, e.uri(".")+"/") }

func (e *editor) tell(method string, params any) {
	if err := e.conn.Notify(context.Background(), method, params); err != nil {
		e.Fatal(err)
	}
}

func try[Result any](e *editor, method string, params any) (result Result, err error) {
	err = e.conn.Call(context.Background(), method, params, &result)
	return result, err
}

func ask[Result any](e *editor, method string, params any) Result {
	e.Helper()
	result, err := try[Result](e, method, params)
	if err != nil {
		e.Fatalf("%s: %v", method, err)
	}
	return result
}

func (e *editor) text(path string) string {
	if text, ok := e.texts[path]; ok {
		return text
	}
	data, _ := os.ReadFile(filepath.Join(e.dir, path))
	return string(data)
}

func (e *editor) mapper(path string) *mapper { return newMapper(e.text(path), e.encoding, true) }

func (e *editor) about(path string) *documentParams {
	p := new(documentParams)
	p.TextDocument.URI, p.Context.IncludeDeclaration, p.Range.End.Line = e.uri(path), true, 1<<20
	return p
}

// at returns the place of ‸ in the first part of a file that is like a text without it.
func (e *editor) at(path, marked string) *documentParams {
	e.Helper()
	before, after, _ := strings.Cut(marked, "‸")
	offset := strings.Index(e.text(path), before+after)
	if offset < 0 {
		e.Fatalf("%s has no %q", path, marked)
	}
	p := e.about(path)
	p.Position = e.mapper(path).positionOf(int32(offset + len(before)))
	return p
}

func (e *editor) open(path string) { e.openWith(path, e.text(path)) }

func (e *editor) openWith(path, text string) {
	p := e.about(path)
	e.version++
	e.texts[path], p.TextDocument.Text, p.TextDocument.Version = text, text, e.version
	e.tell("textDocument/didOpen", p)
}

// splice puts a text in place of some bytes of a file, which it opens if it must.
func (e *editor) splice(path string, start, end int, text string) {
	if _, ok := e.texts[path]; !ok {
		e.open(path)
	}
	m, p := e.mapper(path), e.about(path)
	e.version++
	p.TextDocument.Version, p.ContentChanges = e.version, []contentChange{{&textRange{m.positionOf(int32(start)), m.positionOf(int32(end))}, text}}
	e.texts[path] = m.text[:start] + text + m.text[end:]
	e.tell("textDocument/didChange", p)
}

func (e *editor) replace(path, old, text string) {
	e.Helper()
	start := strings.Index(e.text(path), old)
	if start < 0 {
		e.Fatalf("%s has no %q", path, old)
	}
	e.splice(path, start, start+len(old), text)
}

func (e *editor) apply(changes map[string][]textEdit) {
	for uri, edits := range changes {
		for _, edit := range slices.Backward(edits) {
			s := e.mapper(e.path(uri)).spanOf(edit.Range)
			e.splice(e.path(uri), int(s.Start), int(s.End), edit.NewText)
		}
	}
}

// show returns a place as path:line and the text there.
func (e *editor) show(at location) string {
	m := e.mapper(e.path(at.URI))
	s := m.spanOf(at.Range)
	return fmt.Sprintf("%s:%d %s", e.path(at.URI), at.Range.Start.Line+1, m.text[s.Start:s.End])
}

func (e *editor) showAll(places []location) (shown []string) {
	for _, at := range places {
		shown = append(shown, e.show(at))
	}
	return shown
}

const patience = time.Minute

// await returns once what has been published passes a test, and reports whether it did in time.
func (e *editor) await(done func() bool) bool {
	timeout := time.NewTimer(patience)
	defer timeout.Stop()
	for {
		e.mu.Lock()
		ok := done()
		e.mu.Unlock()
		if ok {
			return true
		}
		select {
		case <-e.news:
		case <-timeout.C:
			return false
		}
	}
}

// awaitVersion waits for the diagnostics of a file's latest edit.
func (e *editor) awaitVersion(path string) {
	if !e.await(func() bool { v := e.published[e.uri(path)].Version; return v != nil && *v == e.version }) {
		e.Fatalf("%s got no diagnostics", path)
	}
}

// expect waits until the diagnostics of all files are some, each as its place and the first line of its message.
func (e *editor) expect(want ...string) {
	e.Helper()
	var got []string
	if !e.await(func() bool {
		got = nil
		for _, uri := range slices.Sorted(maps.Keys(e.published)) {
			for _, d := range e.published[uri].Diagnostics {
				message, _, _ := strings.Cut(d.Message, "\n")
				got = append(got, e.show(location{uri, d.Range})+": "+message)
			}
		}
		return slices.Equal(got, want)
	}) {
		e.Fatalf("the diagnostics are\n%s\nand should be\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// expectVet saves a copy of the files, and waits until the diagnostics are those that vet has for that. It returns how many there are.
func (e *editor) expectVet() int {
	e.Helper()
	dir := folderOf(e, e.texts)
	if err := filepath.WalkDir(e.dir, func(file string, entry os.DirEntry, err error) error {
		path, _ := filepath.Rel(e.dir, file)
		if err != nil || entry.IsDir() {
			return os.MkdirAll(filepath.Join(dir, path), 0o777)
		}
		return os.WriteFile(filepath.Join(dir, path), []byte(e.text(filepath.ToSlash(path))), 0o666)
	}); err != nil {
		e.Fatal(err)
	}
	found, err := emit.Vet(dir, "", emit.Options{})
	if err != nil {
		e.Fatal(err)
	}
	var want []string
	for _, d := range found {
		path, _ := filepath.Rel(dir, d.At.Filename())
		want = append(want, fmt.Sprintf("%s:%d %s: %s", filepath.ToSlash(path), d.At.Line(), d.At.Text(), strings.ReplaceAll(d.Message, dir, e.dir)))
	}
	e.expect(want...)
	return len(want)
}
