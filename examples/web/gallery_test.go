//go:build !js

package main

import (
	"bytes"
	"context"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/wgslgen/wgslgen/internal/browsertest"
)

func TestGalleryInChromium(t *testing.T) {
	site, err := newGallery()
	must(t, err)
	server := httptest.NewServer(site)
	defer server.Close()
	tab, cancel := context.WithTimeout(browsertest.Tab(t), 2*time.Minute)
	defer cancel()

	must(t, chromedp.Do(tab, chromedp.EmulateViewport(800, 300), chromedp.Navigate(server.URL)))
	pictured, err := chromedp.Run(tab, chromedp.Evaluate[[]string](
		`[...document.querySelectorAll("nav a")].filter(a => a.querySelector("img").naturalWidth > 0).map(a => a.getAttribute("href"))`))
	must(t, err)
	if want := strings.Fields("bloom blur deferred inset msaa outline particles post prepass shadow viewer"); !slices.Equal(pictured, want) {
		t.Errorf("the index has pictures of %q, want %q", pictured, want)
	}

	must(t, chromedp.Do(tab, chromedp.Navigate(server.URL+"/msaa")))
	first := awaitCanvas(tab, t, hasSpokes)
	awaitCanvas(tab, t, func(later *image.RGBA) bool { return hasSpokes(later) && !bytes.Equal(later.Pix, first.Pix) })
}

// awaitCanvas takes screenshots of the canvas until one is wanted.
func awaitCanvas(tab context.Context, t *testing.T, wanted func(*image.RGBA) bool) *image.RGBA {
	t.Helper()
	for ; ; time.Sleep(100 * time.Millisecond) {
		message, err := chromedp.Run(tab, chromedp.Evaluate[string](`document.querySelector("output").textContent`))
		must(t, err)
		if message != "" && message != "Building…" {
			t.Fatalf("the page says: %s", message)
		}
		file, err := chromedp.Run(tab, chromedp.Screenshot(chromedp.CSS("canvas")))
		must(t, err)
		shot, err := png.Decode(bytes.NewReader(file))
		must(t, err)
		if shot, ok := shot.(*image.RGBA); ok && wanted(shot) {
			return shot
		}
	}
}

// hasSpokes reports whether a picture has the msaa example's backdrop, and its share of full colours.
func hasSpokes(shot *image.RGBA) bool {
	bright := 0
	for pixel := range slices.Chunk(shot.Pix, 4) {
		if slices.Max(pixel[:3]) > 180 && slices.Min(pixel[:3]) < 100 {
			bright++
		}
	}
	corner := shot.RGBAAt(2, 2)
	return corner.R == 15 && corner.G == 18 && bright > shot.Rect.Dy()*shot.Rect.Dy()/10
}

func TestServesOnlyTheGallery(t *testing.T) {
	site, err := newGallery()
	must(t, err)
	for target, want := range map[string]int{
		"http://localhost:8080/deferred":         http.StatusOK,
		"http://127.0.0.1:8080/wasm_exec.js":     http.StatusOK,
		"http://127.0.0.1:8080/web.wasm":         http.StatusNotFound,
		"http://127.0.0.1:8080/deferred/main.go": http.StatusNotFound,
		"http://example.com:8080/deferred":       http.StatusForbidden,
	} {
		response := httptest.NewRecorder()
		site.ServeHTTP(response, httptest.NewRequest(http.MethodGet, target, nil))
		if response.Code != want {
			t.Errorf("%s: status %d, want %d", target, response.Code, want)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
