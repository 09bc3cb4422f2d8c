//go:build !js

package inspect_test

import (
	"context"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/inspect"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/inspected/gen"
	"github.com/wgslgen/wgslgen/runtime/native"
)

const width, height = 8, 4

// rig is a program with an inspector, and a client of that.
type rig struct {
	testing.TB
	dev    *gpu.Device
	g      *gpu.Graph
	screen *gpu.Offscreen
	frame  *gpu.Frame
	server *inspect.Server

	rendering sync.Mutex
	update    func() // comes before each frame
}

func newRig(t testing.TB) *rig {
	r := &rig{TB: t, update: func() {}}
	var err error
	r.dev, err = gpu.Open(t.Context(), testenv.Opened{Device: testenv.Device(t, native.Driver{})})
	r.must(err)
	t.Cleanup(func() { r.dev.Close() })
	r.g, r.screen = gpu.NewGraph(r.dev), gpu.NewOffscreen(r.dev, width, height)
	r.server, err = inspect.Serve(nil, "")
	r.must(err)
	t.Cleanup(func() { r.server.Close() })
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// show compiles the graph and gives it to the inspector.
func (r *rig) show() {
	r.Helper()
	var err error
	r.frame, err = r.g.Compile(r.Context())
	r.must(err)
	r.server.Show(r.frame)
}

// start shows the graph, and renders it whenever a client waits.
func (r *rig) start() {
	r.Helper()
	r.show()
	r.renderOnDemand()
}

func (r *rig) renderOnDemand() {
	var loop sync.WaitGroup
	ctx, stop := context.WithCancel(context.Background())
	loop.Go(func() {
		for r.server.Wait(ctx) == nil {
			r.render()
		}
	})
	r.Cleanup(func() {
		stop()
		loop.Wait()
	})
}

// between does something between two frames.
func (r *rig) between(do func()) {
	r.rendering.Lock()
	defer r.rendering.Unlock()
	do()
}

func (r *rig) render() {
	r.between(func() {
		r.update()
		if err := r.frame.Render(r.screen); err != nil {
			r.Error(err)
		}
	})
}

// displayed returns what the latest frame has left on the program's own screen.
func (r *rig) displayed() (picture *image.NRGBA) {
	r.Helper()
	r.between(func() {
		var err error
		picture, err = r.screen.Image(r.Context())
		r.must(err)
	})
	return picture
}

// newRequest takes a method and a path, such as "GET frame.json".
func (r *rig) newRequest(line string) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(r.Context(), method, r.server.URL()+strings.ReplaceAll(path, " ", "+"), nil)
	r.must(err)
	return request
}

func (r *rig) send(request *http.Request) (status int, body string) {
	r.Helper()
	response, err := http.DefaultClient.Do(request)
	r.must(err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	r.must(err)
	return response.StatusCode, string(data)
}

// ask returns the answer to a request that must succeed.
func (r *rig) ask(line string) string {
	r.Helper()
	status, body := r.send(r.newRequest(line))
	if status != http.StatusOK {
		r.Fatalf("%s: %d %s", line, status, body)
	}
	return body
}

func decoded[T any](r *rig, line string) (value T) {
	r.Helper()
	r.must(json.Unmarshal([]byte(r.ask(line)), &value))
	return value
}

// expect checks the JSON of one member of an answer.
func (r *rig) expect(line, member, want string) {
	r.Helper()
	if got := string(decoded[map[string]json.RawMessage](r, line)[member]); got != want {
		r.Errorf("%s: %s is\n%s\nwant\n%s", line, member, got, want)
	}
}

func (r *rig) refuses(line string, wantStatus int, want string) {
	r.Helper()
	if status, body := r.send(r.newRequest(line)); status != wantStatus || !strings.Contains(body, want) {
		r.Errorf("%s: %d %swant %d with %q", line, status, body, wantStatus, want)
	}
}

func (r *rig) picture(parameters string) image.Image {
	r.Helper()
	picture, err := png.Decode(strings.NewReader(r.ask("GET texture.png?" + parameters)))
	r.must(err)
	return picture
}

var plainLook = gen.Look{Tint: [3]float32{1, 1, 1}, Gain: 1}

// addChain adds a ramp and three passes that each invert the one before. The targets "a" and "c" can share a texture.
func (r *rig) addChain() gpu.Buffer[gen.Look] {
	look := gpu.NewBufferOf(r.dev, plainLook)
	a, b, c := gpu.NewTarget(r.g, "a", gpu.RGBA16Float), gpu.NewTarget(r.g, "b", gpu.RGBA16Float), gpu.NewTarget(r.g, "c", gpu.RGBA16Float)
	gen.AddRamp(r.g, gen.LookGroup{Look: look}, a)
	gen.AddInvert(r.g, gen.SourceGroup{Source: a}, b)
	gen.AddInvert(r.g, gen.SourceGroup{Source: b}, c)
	gen.AddInvert(r.g, gen.SourceGroup{Source: c}, r.g.Screen())
	return look
}
