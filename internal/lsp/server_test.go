package lsp

import (
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestDiagnosticsFollowUnsavedFiles(t *testing.T) {
	e := start(t, game)
	e.open(solid)
	e.awaitVersion(solid)
	e.expectVet()

	e.replace(light, "tint", "hue")
	e.expect(solid + ":7 tint: `Light` has no member `tint`")
	e.tell("textDocument/didClose", e.about(light))
	delete(e.texts, light)
	e.expect()

	e.replace(solid, "import noise", "import package::fresh::file::one;\nconst two = 2 * one;\nimport noise")
	e.expectVet()
	e.replace(solid, "const two = 2 * one;\n", "")
	e.replace(solid, "hash(1)", "one")
	e.openWith("shaders/fresh/file.wgsl", "const one = vec2(1);")
	e.expect(solid + ":8 sun.tint * gain * one: `*` cannot be applied to `vec3<f32>` and `vec2<abstract-int>`")
	e.replace("shaders/fresh/file.wgsl", "vec2", "vec3")
	e.expect()

	e.replace(post, "fs_blur", "fs_blue")
	e.expect(frame + ":14 blur: there is no pipeline `blur`")
	e.replace(frame, `"blur"`, `"blue"`)
	e.replace(frame, "rounds = 2", "rounds = 2\nspare = 1")
	e.expect(frame + ":3 spare: nothing uses the parameter `spare`")
}

func TestDiagnosticsFollowTheDisk(t *testing.T) {
	e := start(t, game)
	e.open(solid)
	e.awaitVersion(solid)
	write := func(path, text string) {
		if err := os.WriteFile(filepath.Join(e.dir, path), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range [][3]string{{light, "BOOST", "LIFT"}, {"noise/white.wesl", "hash", "mash"}, {"wesl.toml", "fog", "mist"}} {
		write(c[0], strings.ReplaceAll(game[c[0]], c[1], c[2]))
		if e.expectVet() == 0 {
			t.Errorf("the change to %s is no fault", c[0])
		}
		write(c[0], game[c[0]])
		e.expect()
	}
}

func TestAnErrorInTheProjectFileIsShown(t *testing.T) {
	e := start(t, map[string]string{"wesl.toml": "edition = \"2026_pre\"\n[wgslgen]\nfeturs = {}\n", solid: "fn f() { nope(); }"})
	e.open(solid)
	e.await(func() bool { return len(e.shown) > 0 })
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.shown) != 1 || !strings.Contains(e.shown[0], "wesl.toml:3: unknown key `feturs`") {
		t.Errorf("the server showed %q", e.shown)
	}
	e.shown = nil
}

func TestAWorkspaceBehindALink(t *testing.T) {
	const white = "noise/white.wesl"
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(folderOf(t, game), link); err != nil {
		t.Skip("there are no symbolic links here:", err)
	}
	e := startIn(t, link)
	e.open(solid)
	if got := e.showAll(ask[[]location](e, "textDocument/definition", e.at(solid, "‸hash(1)"))); !slices.Equal(got, []string{white + ":2 hash"}) {
		t.Errorf("the definition is at %q", got)
	}
	p := e.at(white, "‸hash")
	p.NewName = "random"
	e.apply(ask[workspaceEdit](e, "textDocument/rename", p).Changes)
	if got := e.text(solid); got != strings.ReplaceAll(game[solid], "hash", "random") {
		t.Errorf("the rename left\n%s", got)
	}
	e.replace(white, "random", "other")
	e.replace("noise/layers.wesl", "::random", "::other as random")
	e.expect(solid + ":2 random: @noise/white.wesl declares no `random`")
}

func TestDiagnosticsAreThoseOfVet(t *testing.T) {
	e, random, total := start(t, game), rand.New(rand.NewPCG(1, 1)), 0
	for range 12 {
		path := []string{light, solid, post, frame}[random.IntN(4)]
		start := random.IntN(len(e.text(path)) - 3)
		cut := e.text(path)[start : start+3]
		e.splice(path, start, start+3, "")
		total += e.expectVet()
		e.splice(path, start, start, cut)
	}
	e.expect()
	if total < 10 {
		t.Errorf("the edits made only %d faults", total)
	}
}

func TestPositions(t *testing.T) {
	// The form feed and the line separator end lines of WGSL, and not of the protocol.
	const text = "\ufeff/*😀é*/ const a = nope;\r\n\f// \u2028const 𝔁é = 1; const b = 𝔁é + gone;\rconst c = lost;"
	for _, c := range []struct {
		offered []encoding
		want    []position
	}{
		{nil, []position{{0, 19}, {1, 36}, {2, 10}}},
		{[]encoding{"utf-32", utf16Units, utf8Bytes}, []position{{0, 24}, {1, 44}, {2, 10}}},
	} {
		e := start(t, nil, c.offered...)
		e.openWith("a b#é.wgsl", text)
		e.awaitVersion("a b#é.wgsl")
		var got []position
		e.await(func() bool {
			for _, d := range e.published[e.uri("a b#é.wgsl")].Diagnostics {
				got = append(got, d.Range.Start)
			}
			return true
		})
		if !slices.Equal(got, c.want) {
			t.Errorf("in %s: got %v, want %v", e.encoding, got, c.want)
		}
		p := e.at("a b#é.wgsl", "= 𝔁‸é")
		p.NewName = "x"
		e.apply(map[string][]textEdit{"a b#é.wgsl": ask[workspaceEdit](e, "textDocument/rename", p).Changes[e.uri("a b#é.wgsl")]})
		if got := e.text("a b#é.wgsl"); got != strings.ReplaceAll(text, "𝔁é", "x") {
			t.Errorf("in %s, renaming gives %q", e.encoding, got)
		}
	}
}

func TestEditsAreTakenInOrder(t *testing.T) {
	e := start(t, nil)
	e.openWith("untitled:Untitled-1", "const a = ;")
	var digits string
	for i := range 2000 {
		e.splice("untitled:Untitled-1", len("const a = "), len("const a = ")+len(digits), fmt.Sprint("x", i))
		digits = fmt.Sprint("x", i)
	}
	e.expect("untitled:Untitled-1:1 x1999: cannot find a value named `x1999`")
}

func TestBadInputIsAnsweredAndOutlived(t *testing.T) {
	var in strings.Builder
	send := func(body string) { fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(body), body) }
	call := func(id int, method, params string) {
		send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params))
	}
	call(1, "textDocument/hover", "{}")
	call(2, "initialize", "{}")
	for _, body := range []string{"{", "", "[]", "7", `{"id":{}}`, `{"id":99,"result":1}`, `{"method":"$/unknown"}`, `{"method":"textDocument/didChange","params":{}}`} {
		send(body)
	}
	in.WriteString("no header\n\nContent-Length: 2\r\n\r\n{\"too\": \"long\"}")
	call(3, "nonsense", "null")
	call(4, "textDocument/hover", `{"position":"here"}`)
	call(5, "textDocument/hover", `{"textDocument":{"uri":"file:///no/such.wgsl"},"position":{"line":-1,"character":99}}`)
	call(6, "shutdown", "null")
	call(7, "textDocument/hover", "{}")
	var out strings.Builder
	config := Config{Log: log.New(io.Discard, "", 0), Locate: locate}
	if err := Serve(strings.NewReader(in.String()), &out, config); err != nil {
		t.Error(err)
	}
	for _, want := range []string{
		`"id":1,"error":{"code":-32002`, `{"code":-32700`, `"id":3,"error":{"code":-32601`, `"id":4,"error":{"code":-32602`,
		`"id":5,"result":null`, `"id":6,"result":null`, `"id":7,"error":{"code":-32600`,
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in\n%s", want, out.String())
		}
	}
	if Serve(strings.NewReader(""), io.Discard, config) == nil {
		t.Error("leaving with no shutdown is no error")
	}
}
