//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"context"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/driver"
	dt "github.com/wgslgen/wgslgen/runtime/driver/drivertest"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// submissions returns how many the library counts during some work.
func submissions(d *Device, work func()) int {
	before := d.progress.last
	work()
	return int(d.progress.last - before)
}

func TestManyPassesAreSubmittedInParts(t *testing.T) {
	d := open(t)
	r := dt.NewRig(t, d)
	list := dt.RenderList(dt.Cleared(r.Target("rgba8unorm")))
	one := list.Commands
	for passes, want := range map[int]int{1: 1, driver.PassesPerSubmission: 1, driver.PassesPerSubmission + 1: 2, 2100: 5} {
		list.Commands = slices.Repeat(one, passes)
		if got := submissions(d, func() { r.Must(d.Submit(list)) }); got != want {
			t.Errorf("%d passes took %d submissions, want %d", passes, got, want)
		}
	}

	// The driver's own passes count too: it clears each level of each layer.
	layered := texel("depth24plus-stencil8", driver.TextureSampled, 1)
	layered.Width, layered.Layers, layered.Mips = 4, 256, 3
	if got := submissions(d, func() { r.Keep(driver.KindTexture)(d.CreateTexture(layered)) }); got != 2 {
		t.Errorf("768 clears took %d submissions, want 2", got)
	}

	list.Passes = append(list.Passes, list.Passes[0])
	list.Passes[1].Label = "late"
	list.Commands = append(slices.Repeat(one, 600), dt.Do(driver.BeginRenderPass, 0, 1), dt.Do(driver.Draw, 0, 3, 1), dt.Do(driver.EndPass, 0))
	wantError(t, d.Submit(list), `pass "late"`)
}

func TestTimestampsAsOnMetal(t *testing.T) {
	d := open(t)
	d.describe(GPU{Backend: "metal"})
	if !d.info.Has("timestamp-query") {
		t.Skip("this GPU has no timestamps")
	}
	r := dt.NewRig(t, d)
	pass, times := dt.Cleared(r.Target("rgba8unorm")), r.Buffer(driver.BufferQueryResolve, make([]byte, 16))
	pass.Timestamps = r.Keep(driver.KindQuerySet)(d.CreateTimestamps("", 2))
	list := dt.RenderList(pass, r.Use(r.Columns()), dt.Do(driver.Draw, 0, 24, 1000))
	list.Copies = []driver.Copy{{From: pass.Timestamps, Size: 2, To: times}}
	list.Commands = append(list.Commands, dt.Do(driver.ResolveTimestamps, 0))
	if got := submissions(d, func() { r.Must(d.Submit(list)) }); got != 2 {
		t.Errorf("the pass and the resolve took %d submissions, want 2", got)
	}
	data := r.Read(times, 16)
	if begin, end := binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:]); begin == 0 || end <= begin {
		t.Errorf("the pass ran from %d to %d", begin, end)
	}
}

func TestChoosingTheBackEnd(t *testing.T) {
	own, foreign := open(t).Info().Backend, "metal"
	if runtime.GOOS == "darwin" {
		foreign = "d3d12"
	}
	t.Setenv("WGSLGEN_BACKEND", foreign)
	_, err := Driver{}.Open(t.Context())
	wantError(t, err, "the back end "+foreign+" has no GPU")
	_, err = Driver{Backend: "opengl"}.GPUs()
	wantError(t, err, `"opengl" is not a back end`)
	// The settings of Direct3D 12 pass through the library on every system.
	d := testenv.Device(t, Driver{Backend: own, DirectComposition: true})
	if got := d.Info().Backend; got != own {
		t.Errorf("asking for %s gave %s", own, got)
	}
}

func TestSettingsOfDirect3D(t *testing.T) {
	extras := Driver{Backend: "d3d12", DXC: "dxcompiler.dll", DirectComposition: true}.extras()
	if extras.Backends != wgpu.InstanceBackendDX12 || extras.Flags != 0 || extras.Dx12ShaderCompiler != wgpu.Dx12CompilerDxc ||
		unsafe.String(extras.DxcPath.Data, extras.DxcPath.Length) != "dxcompiler.dll" || extras.Dx12PresentationSystem != wgpu.Dx12SwapchainKindDxgiFromVisual {
		t.Errorf("the library is given %+v", extras)
	}
}

func TestFaultyGPUIsTakenOnlyOnRequest(t *testing.T) {
	open(t)
	machine := []adapter{{GPU: oldLavapipe}}
	for setting, want := range map[string]int{"": 0, "0": 0, "1": 1} {
		t.Setenv("WGSLGEN_ALLOW_FAULTY", setting)
		if o, err := (Driver{Software: true}).prepare(); err != nil || len(o.rank(machine, nil)) != want {
			t.Errorf("with the setting %q, the driver may take %v (%v)", setting, o.rank(machine, nil), err)
		}
	}
	wantError(t, Driver{}.whyNone(machine), "the lavapipe of Mesa 22.3.6")
	wantError(t, Driver{Name: "radeon"}.whyNone(machine), `no GPU with "radeon"`)
}

func TestNoHDROnWindows(t *testing.T) {
	if Win32(1, 1).mayShowHDR() || Metal(1).mayShowHDR() {
		t.Error("a window whose display is not known is taken for HDR")
	}
}

func TestWaitToSubmitHonoursDeadline(t *testing.T) {
	d := open(t)
	d.submitsInTurn = true
	r := dt.NewRig(t, d)
	pass, use := dt.Cleared(r.Target("rgba8unorm")), r.Use(r.Columns())
	var err error
	for instances := uint32(20_000); err == nil && instances < 1e8; instances *= 4 { // until the GPU is slower than the timer
		r.Render(pass, use, dt.Do(driver.Draw, 0, 24, instances))
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		err = d.WaitToSubmit(ctx)
		cancel()
	}
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the error is %v", err)
	}
	r.Must(d.WaitToSubmit(t.Context()))
	if empty := wgpu.C.DevicePoll.Call(d.device, 0, 0); uint32(empty) == 0 {
		t.Error("work is left after the wait")
	}
}

// The mappings of released groups last until the submission that used them has been polled, and all devices share the limit.
func TestMappingsBelongToTheProcess(t *testing.T) {
	first, second := open(t), open(t)
	if !first.mapsGroups {
		t.Skip("this GPU has no such limit")
	}
	fill := func(d *Device, count int) (made []driver.Handle, err error) {
		for len(made) < count {
			h, err := d.CreateBuffer(driver.Buffer{Size: 16, Usage: driver.BufferIndirect | driver.BufferCopyDst})
			if err != nil {
				return made, err
			}
			made = append(made, h)
		}
		return made, nil
	}
	const most = mostMappings / 3 // buffers, of which twice as many do not fit
	r := dt.NewRig(t, first)
	for range 2 {
		made, err := fill(first, most)
		r.Must(err)
		var list driver.List
		for _, h := range made {
			list.Commands = append(list.Commands, dt.Do(driver.ClearBuffer, h, 0, 16))
		}
		r.Must(first.Submit(&list))
		for _, h := range made {
			first.Release(driver.KindBuffer, h)
		}
	}
	_, err := fill(first, most)
	r.Must(err)
	made, err := fill(second, most)
	wantError(t, err, "lavapipe would crash")
	r.Must(first.Close())
	_, err = fill(second, most-len(made))
	r.Must(err)
}
