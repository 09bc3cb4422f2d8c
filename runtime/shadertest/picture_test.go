//go:build !js

package shadertest_test

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/shadertest"
)

// spy takes a test's failures in its place.
type spy struct {
	testing.TB
	failure string
}

func (s *spy) Errorf(format string, args ...any) { s.failure += fmt.Sprintf(format, args...) }

// folder is where a test stores the picture sky.png.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) folder {
	t.Setenv("WGSLGEN_UPDATE", "")
	return folder{t, filepath.Join(t.TempDir(), "testdata")}
}

// compare checks the words of the failure, or with "" that there is none, and which files there are afterwards.
func (f folder) compare(got image.Image, tolerance shadertest.Tolerance, failure, files string) {
	f.Helper()
	s := &spy{TB: f}
	shadertest.ComparePicture(s, got, filepath.Join(f.dir, "sky.png"), tolerance)
	if !strings.Contains(s.failure, failure) || failure == "" && s.failure != "" {
		f.Errorf("the failure is %q, want %q", s.failure, failure)
	}
	entries, _ := os.ReadDir(f.dir)
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	if got := strings.Join(names, " "); got != files {
		f.Errorf("the files are %q, want %q", got, files)
	}
}

func (f folder) update(got image.Image, tolerance shadertest.Tolerance) {
	f.Helper()
	f.Setenv("WGSLGEN_UPDATE", "1")
	f.compare(got, tolerance, "", "sky.png")
	f.Setenv("WGSLGEN_UPDATE", "")
}

func (f folder) holds(name string, want ...color.NRGBA) {
	f.Helper()
	file, err := os.Open(filepath.Join(f.dir, name))
	if err != nil {
		f.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	picture, err := png.Decode(file)
	if err != nil {
		f.Fatal(err)
	}
	for x, c := range want {
		if got := color.NRGBAModel.Convert(picture.At(x, 0)); got != c {
			f.Errorf("pixel %d of %s is %v, want %v", x, name, got, c)
		}
	}
}

// row returns a picture that does not start at (0, 0).
func row(pixels ...color.NRGBA) image.Image {
	picture := image.NewNRGBA(image.Rect(5, 7, 5+len(pixels), 8))
	for x, c := range pixels {
		picture.SetNRGBA(5+x, 7, c)
	}
	return picture
}

var (
	white, offWhite  = color.NRGBA{255, 255, 255, 255}, color.NRGBA{255, 253, 255, 255}
	faint, lessFaint = color.NRGBA{200, 101, 7, 1}, color.NRGBA{200, 101, 7, 4}
	exact            = shadertest.Tolerance{}
)

func TestTolerance(t *testing.T) {
	f := newFolder(t)
	f.update(row(white, faint), exact)
	changed := row(offWhite, lessFaint)
	f.compare(changed, shadertest.Tolerance{Steps: 2},
		"1 of 2 pixels differ by more than 2 steps, where 0 may; the worst is (1, 0), which is {200 101 7 4} in place of {200 101 7 1}", "sky.diff.png sky.got.png sky.png")
	f.holds("sky.diff.png", color.NRGBA{85, 85, 85, 255}, color.NRGBA{255, 0, 0, 255})
	f.holds("sky.got.png", offWhite, lessFaint)
	f.holds("sky.png", white, faint)
	f.compare(changed, shadertest.Tolerance{Steps: 1, Pixels: 1}, "2 of 2 pixels", "sky.diff.png sky.got.png sky.png")
	f.compare(row(white), exact, "the picture is 1 × 1, but the stored one is 2 × 1", "sky.got.png sky.png")
	f.compare(changed, shadertest.Tolerance{Steps: 2, Pixels: 1}, "", "sky.png")
	f.compare(changed, shadertest.Tolerance{Steps: 3}, "", "sky.png")
	f.compare(row(white, faint), exact, "", "sky.png")
}

func TestUpdate(t *testing.T) {
	f := newFolder(t)
	f.compare((*image.NRGBA)(nil), exact, "has no pixels", "")
	f.compare(row(white), exact, "no picture is stored yet", "sky.got.png")
	f.update(row(white), exact)
	f.update(row(offWhite), shadertest.Tolerance{Steps: 2})
	f.holds("sky.png", white)
	f.update(row(offWhite), exact)
	f.holds("sky.png", offWhite)
	if err := os.WriteFile(filepath.Join(f.dir, "sky.png"), []byte("<<<<<<< a conflict"), 0o666); err != nil {
		t.Fatal(err)
	}
	f.compare(row(white), exact, "the stored picture cannot be read", "sky.got.png sky.png")
}
