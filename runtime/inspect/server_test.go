//go:build !js

package inspect_test

import (
	"context"
	"encoding/xml"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/inspect"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/inspected/gen"
)

func TestListensOnLoopback(t *testing.T) {
	for _, address := range []string{"", ":0"} {
		server, err := inspect.Serve(nil, address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { server.Close() })
		// A server that listens everywhere has the same URL, but answers to any address as its host.
		r := &rig{TB: t, server: server}
		request := r.newRequest("GET status.json")
		request.Host = "192.0.2.1"
		if status, _ := r.send(request); status != http.StatusForbidden || !strings.HasPrefix(server.URL(), "http://127.0.0.1:") {
			t.Errorf("for %q it is at %s, and answers another address with %d", address, server.URL(), status)
		}
	}
	if _, err := inspect.Serve(nil, "6060"); err == nil || !strings.Contains(err.Error(), "such as localhost:6060") {
		t.Errorf("a bare port gives %v", err)
	}
}

func TestRefusesOtherHostsAndOrigins(t *testing.T) {
	r := newRig(t)
	own := strings.TrimSuffix(r.server.URL(), "/")
	for _, c := range []struct {
		line, header, value string
		want                int
	}{
		{"GET status.json", "Host", "localhost:1", http.StatusOK},
		{"GET status.json", "Host", "[::1]:1", http.StatusOK},
		{"GET status.json", "Host", "other.example", http.StatusForbidden},
		{"GET ", "Host", "localhost.other.example", http.StatusForbidden},
		{"POST release", "Origin", own, http.StatusOK},
		{"POST release", "Origin", "http://other.example", http.StatusForbidden},
		{"POST release", "Origin", "http://127.0.0.1:1", http.StatusForbidden},
		{"POST release", "Origin", "null", http.StatusForbidden},
		{"GET status.json", "Sec-Fetch-Site", "same-origin", http.StatusOK},
		{"GET texture.png", "Sec-Fetch-Site", "cross-site", http.StatusForbidden},
		{"GET texture.png", "Sec-Fetch-Site", "same-site", http.StatusForbidden},
		{"GET ", "Sec-Fetch-Site", "cross-site", http.StatusOK}, // a link to the page
	} {
		request := r.newRequest(c.line)
		request.Header.Set(c.header, c.value)
		request.Host = request.Header.Get("Host")
		if status, _ := r.send(request); status != c.want {
			t.Errorf("%s with %s %s: status %d, want %d", c.line, c.header, c.value, status, c.want)
		}
	}
}

func TestGetChangesNothing(t *testing.T) {
	r := newRig(t)
	r.addChain()
	r.start()
	r.ask("POST edit?name=look&path=gain&value=0.8")
	for _, path := range []string{"switch?pass=4&to=off", "edit?name=look&path=gain&value=0", "release", "input?paused=true", "diagnose"} {
		r.refuses("GET "+path, http.StatusMethodNotAllowed, "")
	}
	r.expectBlue(204)
	if r.server.Paused() {
		t.Error("it is paused")
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `<b x="&">é</b>`
	r := newRig(t)
	target := gpu.NewTarget(r.g, name, gpu.RGBA16Float)
	pass := gpu.NewPass(r.g, name, gen.ColorTargets{Color: target})
	pass.OnDraw(gen.NewRamp(pass, gen.LookGroup{Look: gpu.NewBufferOf(r.dev, plainLook)}).Draw)
	gen.AddInvert(r.g, gen.SourceGroup{Source: target}, r.g.Screen())
	r.start()
	r.expect("GET texels.json?"+url.Values{"name": {name}, "after": {name}}.Encode(), "rows", "[[[0,0,0.25,1]]]")

	var chart struct {
		Inner string `xml:",innerxml"`
	}
	r.must(xml.Unmarshal([]byte(r.ask("GET plan.svg")), &chart))
	if strings.Contains(chart.Inner, "<b ") || !strings.Contains(chart.Inner, "&lt;b x=") {
		t.Errorf("the chart does not have the name as text:\n%s", chart.Inner)
	}
	for _, path := range []string{"frame.json", "plan.txt", "texture.png?name=%3Cb%3E"} {
		response, err := http.DefaultClient.Do(r.newRequest("GET " + path))
		r.must(err)
		response.Body.Close()
		if h := response.Header; strings.Contains(h.Get("Content-Type"), "html") || h.Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("a browser could take %s for HTML: %v", path, h)
		}
	}
}

// If a client could stall a frame, this would not end.
func TestClientThatStopsReading(t *testing.T) {
	r := newRig(t)
	r.screen.Resize(2048, 2048) // its picture is more than a socket's buffers hold
	gen.AddRamp(r.g, gen.LookGroup{Look: gpu.NewBufferOf(r.dev, plainLook)}, r.g.Screen())
	r.start()
	stalled, err := http.DefaultClient.Do(r.newRequest("GET texture.png?compress=false"))
	r.must(err)
	defer stalled.Body.Close()
	r.between(func() { r.screen.Resize(width, height) })
	r.expectBlue(64)
	r.expect("GET texture.json", "width", "8")
}

func TestClientThatVanishes(t *testing.T) {
	r := newRig(t)
	r.addChain()
	r.show()
	ctx, vanish := context.WithCancel(t.Context())
	request, gone := r.newRequest("GET texture.png").WithContext(ctx), make(chan error)
	go func() {
		response, err := http.DefaultClient.Do(request)
		if err == nil {
			response.Body.Close()
		}
		gone <- err
	}()
	r.must(r.server.Wait(t.Context()))
	vanish()
	if err := <-gone; !errors.Is(err, context.Canceled) {
		t.Fatalf("the request ended with %v", err)
	}
	r.expectBlue(191)
	r.renderOnDemand()
	r.expect("GET texels.json?name=a", "rows", "[[[0,0,0.25,1]]]")
}

// A rendering that the inspector looks into allocates, and a plain one does not.
func TestNoCostWithNoPageOpen(t *testing.T) {
	if testenv.Race() {
		t.Skip("the race detector makes sync.Pool drop values")
	}
	r := newRig(t)
	r.addChain()
	r.start()
	r.picture("name=b")
	r.ask("POST edit?name=look&path=gain&value=2")
	if testing.AllocsPerRun(5, r.render) == 0 {
		t.Error("a frame with an edit made no allocation, so counting them shows nothing")
	}
	r.ask("POST release")
	if allocations := testing.AllocsPerRun(100, r.render); allocations != 0 {
		t.Errorf("a frame made %v allocations", allocations)
	}
}

func TestInputAndPause(t *testing.T) {
	r := newRig(t)
	r.ask("POST input?x=3&y=4&down=true&wheel=2&width=640&height=99999&paused=true")
	r.ask("POST input?wheel=-0.5")
	r.refuses("POST input?x=9&y=NaN", http.StatusBadRequest, `y is "NaN"`)
	if got, want := r.server.Input(), (inspect.Input{X: 3, Y: 4, Down: true, Wheel: 1.5, Width: 640, Height: 8192}); got != want || !r.server.Paused() {
		t.Errorf("the input is %+v, want %+v and a pause", got, want)
	}
	r.must(r.server.Close())
	if err := r.server.Wait(t.Context()); !errors.Is(err, gpu.ErrClosed) {
		t.Errorf("Wait gives %v after Close", err)
	}
}
