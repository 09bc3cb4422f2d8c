package browser

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"syscall/js"
	"testing"

	"github.com/wgslgen/wgslgen/internal/browsertest"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/driver/drivertest"
)

// inspected gives the conformance suite its optional methods.
type inspected struct{ *Device }

func (d inspected) Destroy() { d.Raw().Call("destroy") }

func (d inspected) Live() int { return d.objects.Call("filter", js.Global().Get("Boolean")).Length() }

func TestConformance(t *testing.T) {
	drivertest.RunStrict(t, func(t testing.TB) driver.Device { return inspected{open(t)} }, "FormatTiers") // SwiftShader lacks those
}

func TestPortable(t *testing.T) {
	d := must(Driver{Portable: true, Software: true}.Open(t.Context()))
	t.Cleanup(func() { d.Close() })
	drivertest.WantPortable(t, d)
}

func TestOpenAsksForAllOnOffer(t *testing.T) {
	info := open(t).Info()
	adapter := must(await(t.Context(), eval("navigator.gpu.requestAdapter()")))
	for _, name := range texts[string](eval("a => { const names = []; for (const n in a.limits) names.push(n); return names; }").Invoke(adapter)) {
		if got, want := info.Limits[desc.Limit(name)], int64(adapter.Get("limits").Get(name).Float()); got != want {
			t.Errorf("%s is %d, want %d", name, got, want)
		}
	}
	for _, feature := range append(texts[desc.Feature](adapter.Get("features")), "pointer_composite_access") {
		if !info.Has(feature) {
			t.Errorf("%s is missing", feature)
		}
	}
}

func TestOpenWithoutWebGPU(t *testing.T) {
	for advice, script := range map[string]string{
		"update it":             "hide(navigator, 'gpu', undefined)",
		"HTTPS":                 "hide(navigator, 'gpu', undefined); hide(window, 'isSecureContext', false)",
		"hardware acceleration": "hide(navigator, 'gpu', { requestAdapter: async () => null })",
	} {
		restore := eval(`{
			const undo = [], hide = (object, name, value) => {
				const old = Object.getOwnPropertyDescriptor(object, name);
				undo.push(() => old ? Object.defineProperty(object, name, old) : delete object[name]);
				Object.defineProperty(object, name, { value, configurable: true });
			};
			` + script + `; () => undo.forEach(f => f())
		}`)
		_, err := Driver{}.Open(t.Context())
		restore.Invoke()
		wantError(t, err, advice)
		if !errors.Is(err, ErrNoWebGPU) {
			t.Errorf("%v is not ErrNoWebGPU", err)
		}
	}
}

func TestContentSecurityPolicy(t *testing.T) {
	load := func(scripts string) error {
		frame := eval(`policy => {
			const frame = document.body.appendChild(document.createElement("iframe")), page = frame.contentDocument;
			page.head.append(Object.assign(page.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: policy }));
			return frame;
		}`).Invoke("script-src 'self' 'wasm-unsafe-eval' " + scripts)
		defer frame.Call("remove")
		loaded, err := loadGlue(frame.Get("contentWindow"))
		if err == nil && loaded.Get("bind").Type() != js.TypeFunction {
			t.Errorf("under %s the glue is %v", scripts, loaded)
		}
		return err
	}
	err := load("")
	wantError(t, err, "Content-Security-Policy")
	for _, source := range []string{regexp.MustCompile(`'sha256-.*?'`).FindString(err.Error()), "'unsafe-inline'", "'unsafe-eval'"} {
		if err := load(source); err != nil {
			t.Errorf("under %s: %v", source, err)
		}
	}
}

func TestShaderErrorHasItsPlace(t *testing.T) {
	d := open(t)
	_, err := d.CreateShader(t.Context(), "bad", "// 🎨\r\nfn f() {\n/* é🎨 */ let x = missing;\n}")
	fault, ok := errors.AsType[*driver.ShaderError](err)
	wantError(t, err, "missing")
	if !ok || fault.Line != 3 || fault.Column != 18 {
		t.Errorf("got %v, want a ShaderError at 3:18", err)
	}
	if err := d.ReadBuffer(t.Context(), readable(d, 4), make([]byte, 4)); err != nil {
		t.Errorf("the fault is told twice: %v", err)
	}
}

func TestOnlyFirefoxLacksReadOnlyBundles(t *testing.T) {
	d := open(t)
	_, err := d.CreateBundle(driver.Bundle{Attachments: driver.Attachments{Depth: "depth32float", Samples: 1}, DepthReadOnly: true})
	if err != nil && !browsertest.InFirefox() {
		t.Error(err)
	}
}

func TestOnlyFirefoxWantsNativeEdits(t *testing.T) {
	if got := open(t).Info().Quirks.Has(desc.WantsNativeEdits); got != browsertest.InFirefox() {
		t.Errorf("the device has the quirk: %v", got)
	}
}

func TestEnablesThatNativeEditsDropArePutBack(t *testing.T) {
	d := open(t)
	if !d.info.Has("subgroups") {
		t.Skip("the device has no subgroups")
	}
	d.info.Quirks |= desc.WantsNativeEdits
	must(d.CreateShader(t.Context(), "", "fn sum() -> u32 { return subgroupAdd(1u); }"))
	_, err := d.CreateShader(t.Context(), "", "const a = b;")
	if fault, ok := errors.AsType[*driver.ShaderError](err); !ok || fault.Line != 1 || fault.Column != 11 {
		t.Errorf("the error is %#v, want one at 1:11", err)
	}
}

func TestLateErrorsAreToldOnce(t *testing.T) {
	d := open(t)
	buffer, into := readable(d, 4), make([]byte, 4)
	provoke := func(label string) { // an error that quotes the label, in every browser
		check(d.WriteBuffer(driver.Write{Buffer: must(d.CreateBuffer(driver.Buffer{Label: label, Size: 4, Usage: driver.BufferVertex})), Data: into}))
	}
	settle := func() { must(await(t.Context(), d.glue.Call("settle"))) }

	provoke("first")
	provoke("second")
	wantError(t, d.ReadBuffer(t.Context(), buffer, into), "first", "second")

	check(d.Submit(&driver.List{Passes: clearingPass(0), Commands: []driver.Command{{Op: driver.BeginRenderPass}, {Op: driver.EndPass}}}))
	settle()
	named := "première 🎨"
	if browsertest.InFirefox() { // which does not quote a pass's label
		named = "attachment"
	}
	wantError(t, d.Submit(&driver.List{Writes: []driver.Write{{Buffer: buffer, Data: []byte{1, 2, 3, 4}}}}), named)
	if err := d.ReadBuffer(t.Context(), buffer, into); err != nil || !bytes.Equal(into, []byte{1, 2, 3, 4}) {
		t.Errorf("after the errors: read %v, %v", into, err)
	}

	provoke("last")
	settle()
	wantError(t, d.Close(), "last")
}

func TestLostDevice(t *testing.T) {
	d := open(t)
	buffer := readable(d, 4)
	d.Raw().Call("destroy")
	readErr := d.ReadBuffer(t.Context(), buffer, make([]byte, 4))
	_, createErr := d.CreateShader(t.Context(), "", "")
	for _, err := range []error{readErr, createErr, d.Submit(&driver.List{})} {
		if !errors.Is(err, driver.ErrLost) {
			t.Errorf("got %v, want ErrLost", err)
		}
	}
}

func TestReadBufferLeavesThePageRunning(t *testing.T) {
	d := open(t)
	buffer, into := readable(d, 4), make([]byte, 4)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupt := js.FuncOf(func(js.Value, []js.Value) any { cancel(); return nil })
	defer interrupt.Release()
	js.Global().Call("queueMicrotask", interrupt)
	if err := d.ReadBuffer(ctx, buffer, into); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the read to be called off from JavaScript", err)
	}
	if err := d.ReadBuffer(t.Context(), buffer, into); err != nil {
		t.Errorf("the next read: %v", err)
	}
}

func TestUploadLargerThanTheStage(t *testing.T) {
	d, data := open(t), make([]byte, 2*maxStaged+12)
	must(rand.NewChaCha8([32]byte{}).Read(data))
	buffer, got := readable(d, len(data)+8), make([]byte, len(data)+8)
	check(d.WriteBuffer(driver.Write{Buffer: buffer, Offset: 8, Data: data}))
	check(d.ReadBuffer(t.Context(), buffer, got))
	if !bytes.Equal(got[8:], data) || d.stagedData.size > 2*maxStaged {
		t.Errorf("the bytes differ, or a stage of %d bytes is too large", d.stagedData.size)
	}
}

func TestImportsAreBorrowed(t *testing.T) {
	d := open(t)
	raw := d.Raw().Call("createBuffer", dict{"label": "mine", "size": 8, "usage": 9})
	h, buffer, err := d.ImportBuffer(raw)
	if want := (driver.Buffer{Label: "mine", Size: 8, Usage: driver.BufferMapRead | driver.BufferCopyDst}); err != nil || buffer != want || !d.Object(h).Equal(raw) {
		t.Fatalf("got %v, %v, want %v", buffer, err, want)
	}
	d.Release(driver.KindBuffer, h)
	wantError(t, d.WriteBuffer(driver.Write{Buffer: h, Data: make([]byte, 4)}), "names no object")
	h, _, _ = d.ImportBuffer(raw)
	if d.ReadBuffer(t.Context(), h, make([]byte, 8)) != nil {
		t.Error("Release destroyed the program's buffer")
	}

	want := driver.Texture{Label: "t", Format: "r8unorm", Dimension: desc.D3, Width: 8, Height: 4, Layers: 3, Mips: 2, Samples: 1, Usage: driver.TextureSampled}
	if _, got, err := d.ImportTexture(d.Object(must(d.CreateTexture(want)))); err != nil || got != want {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	_, _, err = d.ImportTexture(raw)
	wantError(t, err, "not a GPUTexture")
}

func TestManyPassesAreSubmittedInParts(t *testing.T) {
	d := open(t)
	r := drivertest.NewRig(t, d)
	counter := eval(`queue => {
		const submit = queue.submit, counter = { calls: 0 };
		queue.submit = buffers => { counter.calls++; submit.call(queue, buffers); };
		return counter;
	}`).Invoke(d.Raw().Get("queue"))
	list := drivertest.RenderList(drivertest.Cleared(r.Target("rgba8unorm")))
	list.Commands = slices.Repeat(list.Commands, 2*driver.PassesPerSubmission+1)
	check(d.Submit(list))
	if calls := counter.Get("calls").Int(); calls != 3 {
		t.Errorf("the list took %d submissions, want 3", calls)
	}
}
