package shadertest

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/atomicfile"
)

// Tolerance is how far a picture may be from the stored one. Its zero value asks for the same bytes.
type Tolerance struct {
	Steps  int // of 255, by which each channel of any pixel may differ
	Pixels int // that may differ by more
}

const updateVariable = "WGSLGEN_UPDATE"

// ComparePicture fails the test unless a picture is within a tolerance of the PNG file at a path, in 8-bit
// colour and straight alpha. For sky.png it then writes sky.got.png and sky.diff.png, which the next success removes.
// With WGSLGEN_UPDATE=1 in the environment, it stores a picture that is missing or would fail.
func ComparePicture(t testing.TB, got image.Image, path string, tolerance Tolerance) {
	t.Helper()
	if err := comparePicture(t, got, path, tolerance); err != nil {
		t.Errorf("%s: %v", path, err)
	}
}

func comparePicture(t testing.TB, picture image.Image, path string, tolerance Tolerance) error {
	t.Helper()
	stem, isPNG := strings.CutSuffix(path, ".png")
	switch nrgba, isNRGBA := picture.(*image.NRGBA); {
	case !isPNG:
		return errors.New("the name of a stored picture must end in .png")
	case picture == nil || isNRGBA && nrgba == nil || picture.Bounds().Empty():
		return errors.New("the picture to compare with it has no pixels")
	}
	got, gotPath, diffPath := toNRGBA(picture), stem+".got.png", stem+".diff.png"
	if err := errors.Join(remove(gotPath), remove(diffPath)); err != nil {
		return err
	}
	diff, mismatch := compareWithFile(got, path, tolerance)
	if mismatch == nil {
		return nil
	}
	if os.Getenv(updateVariable) == "1" {
		t.Logf("updating %s: %v", path, mismatch)
		return writePNG(path, got)
	}
	written, err := gotPath, writePNG(gotPath, got)
	if diff != nil {
		written, err = written+" and "+diffPath, errors.Join(err, writePNG(diffPath, diff))
	}
	if err != nil {
		return errors.Join(mismatch, err)
	}
	return fmt.Errorf("%w\nsee %s, and if the new picture is right, run the test with %s=1", mismatch, written, updateVariable)
}

// compareWithFile returns why a picture does not match a stored one, if so, with their difference if they have one size.
func compareWithFile(got *image.NRGBA, path string, tolerance Tolerance) (*image.NRGBA, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("no picture is stored yet")
	} else if err != nil {
		return nil, err
	}
	stored, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the stored picture cannot be read: %w", err)
	}
	if size := stored.Bounds().Size(); size != got.Rect.Max {
		return nil, fmt.Errorf("the picture is %d × %d, but the stored one is %d × %d", got.Rect.Dx(), got.Rect.Dy(), size.X, size.Y)
	}
	return compare(got, toNRGBA(stored), tolerance)
}

// compare returns a difference that shows the stored picture in dim grey, with red where it is missed by more than the tolerance.
func compare(got, want *image.NRGBA, tolerance Tolerance) (*image.NRGBA, error) {
	diff := image.NewNRGBA(got.Rect)
	strays, most, worst := 0, -1, image.Point{}
	for y := range got.Rect.Dy() {
		for x := range got.Rect.Dx() {
			steps := distance(got.NRGBAAt(x, y), want.NRGBAAt(x, y))
			if steps > most {
				most, worst = steps, image.Pt(x, y)
			}
			if steps > tolerance.Steps {
				strays++
				diff.SetNRGBA(x, y, color.NRGBA{R: 255, A: 255})
			} else {
				diff.Set(x, y, color.Gray{Y: color.GrayModel.Convert(want.At(x, y)).(color.Gray).Y / 3})
			}
		}
	}
	if strays <= tolerance.Pixels {
		return nil, nil
	}
	return diff, fmt.Errorf("%d of %d pixels differ by more than %d steps, where %d may; the worst is (%d, %d), which is %v in place of %v",
		strays, got.Rect.Dx()*got.Rect.Dy(), tolerance.Steps, tolerance.Pixels, worst.X, worst.Y, got.At(worst.X, worst.Y), want.At(worst.X, worst.Y))
}

// distance returns the greatest difference in any channel.
func distance(a, b color.NRGBA) int {
	apart := func(x, y uint8) uint8 { return max(x, y) - min(x, y) }
	return int(max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B), apart(a.A, b.A)))
}

// toNRGBA returns a copy that starts at (0, 0). Unlike draw.Draw, it keeps the colours of pixels with little alpha.
func toNRGBA(picture image.Image) *image.NRGBA {
	from := picture.Bounds()
	to := image.NewNRGBA(image.Rectangle{Max: from.Size()})
	for y := range from.Dy() {
		for x := range from.Dx() {
			to.Set(x, y, picture.At(from.Min.X+x, from.Min.Y+y))
		}
	}
	return to
}

func writePNG(path string, picture image.Image) error {
	var data bytes.Buffer
	if err := errors.Join(png.Encode(&data, picture), os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	return atomicfile.Write(path, data.Bytes(), 0o666)
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
