package record

import (
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// WebGPU cannot read the number of draws from a buffer. So every draw is made, in one call where the driver
// has that, from a copy of the arguments in which those past the count have no instances.
//
// wgpu-native's own MultiDrawIndirectCount is not used. The library checks neither its count nor its
// arguments, and an NVIDIA GPU has hung in a test of it that has a count far over the number of draws.

const (
	counterSize    = 4
	limitWorkgroup = 64
)

const limitSource = `
struct Draws { count: u32, words: array<u32> }

@group(0) @binding(0) var<storage, read_write> draws: Draws;
const stride = %du;
const side = %du;

@compute @workgroup_size(side)
fn limit(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
	for (var i = id.x; i < arrayLength(&draws.words) / stride; i += side * groups.x) {
		if i >= draws.count {
			draws.words[i * stride + 1u] = 0u;
		}
	}
}`

// limitDraws has the recorder's indirect draw stop at the number in a counter.
func (c copier) limitDraws(counter store.Span) error {
	read, err := c.indirect(c.draw.Op, counter)
	if err != nil {
		return err
	}
	const label = "counted draws"
	count, stride := c.draw.DrawCount()
	size := counterSize + int(count)*int(stride)
	if most := c.dev.storageLimits.size; size > most {
		return fmt.Errorf("%d draws take %d bytes, over this device's maxStorageBufferBindingSize of %d", count, size, most)
	}
	limiter, err := c.dev.limiters.get(stride, func() (pipeline.Own, error) {
		return c.dev.Pipelines.OwnKernel(c.dev.Alive, "limit", fmt.Sprintf(limitSource, stride/4, limitWorkgroup), desc.Storage)
	})
	if err != nil {
		return err
	}
	to, err := c.argumentCopies.next(c.dev, label, size, driver.BufferStorage|driver.BufferIndirect)
	if err != nil {
		return err
	}
	c.entries = append(c.entries[:0], driver.GroupEntry{Kind: driver.KindBuffer, Handle: to.Handle, Size: size})
	group, err := c.dev.groups.Group(driver.Group{Label: label, Layout: limiter.Layout, Entries: c.entries})
	if err != nil {
		return err
	}
	c.add(driver.CopyBuffer, driver.Copy{From: read.Handle, FromOffset: int(read.Args[0]), To: to.Handle, Size: counterSize})
	c.add(driver.CopyBuffer, driver.Copy{From: c.draw.Handle, FromOffset: int(c.draw.Args[0]), To: to.Handle, ToOffset: counterSize, Size: size - counterSize})
	limiter.Dispatch(&c.list, label, group, min(parts(int(count), limitWorkgroup), c.dev.maxWorkgroups))
	c.draw.Handle, c.draw.Args[0] = to.Handle, counterSize
	return nil
}
