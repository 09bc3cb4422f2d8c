//go:build !js

package doctor

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native"
)

func TestReport(t *testing.T) {
	info := testenv.Device(t, native.Driver{}).Info()
	t.Setenv("WGSLGEN_OFF", "bundles")
	t.Setenv("WGSLGEN_MIRROR", "http://me:secret@127.0.0.1")
	var out strings.Builder
	if !Run(t.Context(), &out, "v1.2.3") || strings.Contains(out.String(), "secret") {
		t.Errorf("the report is:\n%s", &out)
	}
	for _, want := range []string{"v1.2.3, built by go1.", "WGSLGEN_OFF=bundles", testenv.Library(t), "on " + info.Backend, "is right on " + info.Name} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the report lacks %q:\n%s", want, &out)
		}
	}
}

// faulty is a device whose shaders give the wrong blue.
type faulty struct{ driver.Device }

func (d faulty) CreateShader(ctx context.Context, label, source string) (driver.Handle, error) {
	return d.Device.CreateShader(ctx, label, strings.Replace(source, "0.8", "0.6", 1))
}

func TestWrongPixel(t *testing.T) {
	var out strings.Builder
	right := report{&out}.pixel(t.Context(), testenv.Opened{Device: faulty{testenv.Device(t, native.Driver{})}})
	if right || !strings.Contains(out.String(), "it is {51 102 153 255}, and should be {51 102 204 255}") {
		t.Errorf("the report is:\n%s", &out)
	}
}

func TestWindow(t *testing.T) {
	t.Setenv("CGO_ENABLED", "1")
	if err := CheckWindow(t.Context()); err != nil {
		testenv.Missing(t, "what GLFW builds with", err)
	}
	t.Setenv("CGO_CFLAGS", "-nostdinc")
	if err := CheckWindow(t.Context()); !errors.Is(err, ErrNoGLFW) || !strings.Contains(err.Error(), ".h") {
		t.Errorf("with no headers, the error is %v", err)
	}
	t.Setenv("PATH", "")
	if remedy := WindowRemedy(CheckWindow(t.Context())); remedy != installGo {
		t.Errorf("with no Go, the remedy is %q", remedy)
	}
}

func TestWords(t *testing.T) {
	if got := words(`"C:\Program Files\gcc"  -m64`, "", `'-I/a b' -O2`); !slices.Equal(got, []string{`C:\Program Files\gcc`, "-m64", "-I/a b", "-O2"}) {
		t.Errorf("the words are %q", got)
	}
}
