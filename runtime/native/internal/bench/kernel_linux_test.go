//go:build cgo && (amd64 || arm64)

package bench

import (
	"slices"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/driver/drivertest"
	"github.com/wgslgen/wgslgen/runtime/native"
	"github.com/wgslgen/wgslgen/runtime/native/internal/bench/gen"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// directKernel returns a function that uploads values, scales them and reads them
// back, in one submission and with everything made ahead.
func directKernel(b *testing.B, device *native.Device, values, into []float32) func() {
	d := &direct{Rig: drivertest.NewRig(b, device), raw: device.Raw()}
	held = d
	size := uintptr(4 * len(values))
	buffer := func(usage driver.BufferUsage) driver.Handle {
		return d.Keep(driver.KindBuffer)(device.CreateBuffer(driver.Buffer{Size: int(size), Usage: usage | driver.BufferCopyDst}))
	}
	array, staging := buffer(driver.BufferStorage|driver.BufferCopySrc), buffer(driver.BufferMapRead)
	layout := d.Keep(driver.KindGroupLayout)(device.CreateGroupLayout(gen.ScaleDesc.Groups[0]))
	group := d.group(layout, uniform(0, array, int(size)))
	pipeline := d.Keep(driver.KindComputePipeline)(device.CreateComputePipeline(b.Context(), &driver.ComputePipeline{
		Layout:  d.Keep(driver.KindPipelineLayout)(device.CreatePipelineLayout("", []driver.Handle{layout})),
		Compute: driver.Stage{Entry: "scale", Shader: d.Shader(gen.ScaleModule.Source)},
	}))
	mapped := wgpu.Listen(func(wgpu.Event) {})
	b.Cleanup(mapped.Stop)
	return func() {
		c := &wgpu.C
		Call(c.QueueWriteBuffer, d.raw.Queue, uintptr(array), 0, address(&values[0]), size, 0)
		encoder := Call(c.DeviceCreateCommandEncoder, d.raw.Device, 0, 0, 0, 0, 0)
		pass := Call(c.CommandEncoderBeginComputePass, encoder, 0, 0, 0, 0, 0)
		Call(c.ComputePassEncoderSetPipeline, pass, uintptr(pipeline), 0, 0, 0, 0)
		Call(c.ComputePassEncoderSetBindGroup, pass, 0, group, 0, 0, 0)
		Call(c.ComputePassEncoderDispatchWorkgroups, pass, uintptr(len(values)+511)/512, 1, 1, 0, 0)
		Call(c.ComputePassEncoderEnd, pass, 0, 0, 0, 0, 0)
		Call(c.ComputePassEncoderRelease, pass, 0, 0, 0, 0, 0)
		Call(c.CommandEncoderCopyBufferToBuffer, encoder, uintptr(array), 0, uintptr(staging), 0, size)
		d.commandBuffer = Call(c.CommandEncoderFinish, encoder, 0, 0, 0, 0, 0)
		Call(c.QueueSubmitForIndex, d.raw.Queue, 1, address(&d.commandBuffer), 0, 0, 0)
		Call(c.CommandBufferRelease, d.commandBuffer, 0, 0, 0, 0, 0)
		Call(c.CommandEncoderRelease, encoder, 0, 0, 0, 0, 0)
		wgpu.MapAsync(wgpu.Object(staging), wgpu.MapModeRead, 0, uint64(size), mapped.OnMap())
		Call(c.DevicePoll, d.raw.Device, 1, 0, 0, 0, 0)
		copy(into, wgpu.Slice[float32](Call(c.BufferGetConstMappedRange, uintptr(staging), 0, size, 0, 0, 0), len(into)))
		Call(c.BufferUnmap, uintptr(staging), 0, 0, 0, 0, 0)
	}
}

// kernelWays holds the ways to scale an array. Each returns the call that does it.
var kernelWays = []struct {
	name    string
	prepare func(b *testing.B, dev *gpu.Device, group gen.ValuesGroup, work gpu.Work) func() error
}{
	{"RunScale", func(b *testing.B, dev *gpu.Device, group gen.ValuesGroup, work gpu.Work) func() error {
		return func() error { return gen.RunScale(b.Context(), dev, group, work) }
	}},
	{"Graph.Run", func(b *testing.B, dev *gpu.Device, group gen.ValuesGroup, work gpu.Work) func() error {
		g := gpu.NewGraph(dev)
		gen.AddScale(g, group, work)
		return func() error { return g.Run(b.Context()) }
	}},
	{"Frame.Render", func(b *testing.B, dev *gpu.Device, group gen.ValuesGroup, work gpu.Work) func() error {
		g := gpu.NewGraph(dev)
		gen.AddScale(g, group, work)
		frame := compile(b, g)
		return func() error { return frame.Render(nil) }
	}},
}

// BenchmarkKernel reports the time by the clock to upload an array, scale it and read it
// back. Each way takes turns with direct calls, and reports the ratio of the median times as well.
func BenchmarkKernel(b *testing.B) {
	for _, size := range []int{64, 64 << 20} {
		for _, way := range kernelWays {
			b.Run(map[int]string{64: "64B/", 64 << 20: "64MiB/"}[size]+way.name, func(b *testing.B) {
				device := testenv.Device(b, native.Driver{}).(*native.Device)
				dev, values, into := openOn(b, device), make([]float32, size/4), make([]float32, size/4)
				array, last := gpu.NewArrayOf(dev, values), len(values)-1
				run := way.prepare(b, dev, gen.ValuesGroup{Values: array}, gpu.Elements(len(values)/2))
				calls := [2]func(){directKernel(b, device, values, into), func() {
					array.Set(values)
					must(b, run())
					must(b, array.ReadInto(b.Context(), into))
				}}
				var times [2][]time.Duration
				turn := func() {
					for i, call := range calls {
						values[last]++
						start := time.Now()
						call()
						times[i] = append(times[i], time.Since(start))
						if into[last] != 2*values[last] {
							b.Fatalf("%v was scaled to %v", values[last], into[last])
						}
					}
				}
				turn()
				times = [2][]time.Duration{}
				b.ReportAllocs()
				for b.Loop() {
					turn()
				}
				b.ReportMetric(median(times[1]), "ns/op")
				b.ReportMetric(median(times[1])/median(times[0]), "×direct")
			})
		}
	}
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2])
}
