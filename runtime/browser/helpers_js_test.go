package browser

import (
	"strings"
	"syscall/js"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("got the error %v, want one with %q", err, word)
		}
	}
}

func eval(script string) js.Value { return js.Global().Call("eval", script) }

// open returns a device that must end the test with no error pending.
func open(t testing.TB) *Device {
	d := must(Driver{}.Open(t.Context())).(*Device)
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}

func readable(d *Device, size int) driver.Handle {
	return must(d.CreateBuffer(driver.Buffer{Label: "readback", Size: size, Usage: driver.BufferMapRead | driver.BufferCopyDst}))
}

func pipelineOf(t testing.TB, d *Device, source string, format desc.Format, groups ...driver.Handle) driver.Handle {
	shader := must(d.CreateShader(t.Context(), "test", source))
	return must(d.CreateRenderPipeline(t.Context(), &driver.RenderPipeline{
		Layout:      must(d.CreatePipelineLayout("test", groups)),
		Vertex:      driver.Stage{Shader: shader, Entry: "vs"},
		Fragment:    driver.Stage{Shader: shader, Entry: "fs"},
		Attachments: driver.Attachments{Colors: []desc.Format{format}, Samples: 1},
	}))
}

func clearingPass(view driver.Handle) []driver.Pass {
	return []driver.Pass{{Label: "première 🎨", Colors: []driver.ColorAttachment{{
		View: view, Slice: driver.NoSlice, Ops: driver.Ops{Load: driver.LoadClear, Store: true}, Clear: [4]float64{0, 0, 0, 1},
	}}}}
}

func drawOf(vertices uint32) driver.Command {
	return driver.Command{Op: driver.Draw, Args: [driver.MaxOffsets]uint32{vertices, 1}}
}
