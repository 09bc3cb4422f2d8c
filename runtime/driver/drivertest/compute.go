package drivertest

import (
	"encoding/binary"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

const countGroupsWGSL = `
	@group(0) @binding(0) var<storage, read_write> out: array<atomic<u32>, 3>;
	@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {
		for (var i = 0; i < 3; i++) { atomicMax(&out[i], id[i] + 1); }
	}`

func testDispatch(r *Rig) {
	out, group := r.output(3)
	r.compute(r.computer(countGroupsWGSL, nil, group), setGroup(0, group), Do(driver.Dispatch, 0, 2, 3, 4))
	r.wantBuffer(out, 2, 3, 4)
}

func testDispatchIndirect(r *Rig) {
	out, group := r.output(3)
	counts := r.Buffer(driver.BufferIndirect, Bytes[uint32](9, 9, 4, 2, 3))
	r.compute(r.computer(countGroupsWGSL, nil, group), setGroup(0, group), Do(driver.DispatchIndirect, counts, 8))
	r.wantBuffer(out, 4, 2, 3)
}

func testOverrides(r *Rig) {
	out, group := r.output(3)
	r.compute(r.computer(outputWGSL+`
		override scale: f32;
		@id(7) override count: u32 = 1;
		override kept = 5u;
		@compute @workgroup_size(1) fn main() { out[0] = u32(scale * 10); out[1] = count; out[2] = kept; }`,
		[]driver.Constant{{Key: "scale", Value: 2.5}, {Key: "7", Value: 4e9}}, group), setGroup(0, group), dispatchOne)
	r.wantBuffer(out, 25, 4e9, 5)
}

// offsetStep is a multiple of every device's alignment for dynamic offsets.
const offsetStep = 256

func testDynamicOffsets(r *Rig) {
	data := make([]byte, 3*offsetStep)
	for i := range 3 {
		data[i*offsetStep] = byte(i + 1)
	}
	values := r.Buffer(driver.BufferUniform, data)
	out, outputs := r.output(4)
	gap := r.group(desc.Compute)
	inputs := r.group(desc.Compute, boundBuffer(desc.Uniform, values, 4, true), boundBuffer(desc.Uniform, values, 4, true))
	r.compute(r.computer(outputWGSL+`
		@group(2) @binding(0) var<uniform> at: u32;
		@group(2) @binding(1) var<uniform> value: u32;
		@compute @workgroup_size(1) fn main() { out[at] = 10 * value; }`, nil, outputs, gap, inputs),
		setGroup(0, outputs), setGroup(1, gap),
		setGroup(2, inputs, 0, 2*offsetStep), dispatchOne,
		setGroup(2, inputs, 2*offsetStep, offsetStep), dispatchOne)
	r.wantBuffer(out, 0, 30, 0, 20)
}

func testTimestamps(r *Rig) {
	r.need("timestamp-query")
	queries := r.Keep(driver.KindQuerySet)(r.Device.CreateTimestamps("times", 4))
	times := r.Buffer(driver.BufferQueryResolve, make([]byte, offsetStep+4*8))
	_, group := r.output(3)
	target := r.Target(rgba8)
	drawing := Cleared(target)
	drawing.Timestamps, drawing.FirstTimestamp = queries, 2
	r.Must(r.Device.Submit(&driver.List{
		Passes: []driver.Pass{{Label: "computing", Timestamps: queries}, drawing},
		Copies: []driver.Copy{{From: queries, Size: 4, To: times, ToOffset: offsetStep}},
		Commands: []driver.Command{
			Do(driver.BeginComputePass, 0, 0), r.computer(countGroupsWGSL, nil, group), setGroup(0, group), dispatchOne, {Op: driver.EndPass},
			Do(driver.BeginRenderPass, 0, 1), r.Use(r.Columns()), DrawColumns(0, 4, Red), {Op: driver.EndPass},
			Do(driver.ResolveTimestamps, 0, 0),
		},
	}))
	data := r.Read(times, offsetStep+4*8)[offsetStep:]
	for pass := range 2 {
		begin, end := binary.LittleEndian.Uint64(data[16*pass:]), binary.LittleEndian.Uint64(data[16*pass+8:])
		nanoseconds := float64(end-begin) * r.Device.Info().TimestampPeriod
		if begin == 0 || end < begin || nanoseconds > 60e9 {
			r.Errorf("pass %d ran from %d to %d, for %g ns", pass, begin, end, nanoseconds)
		}
	}
}
