package record

import (
	"fmt"
	"math"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// A grid that is too long for the device is folded: it is dispatched in another shape with at least as many workgroups,
// and the form desc.FoldedGrid gives those their intended IDs. The CPU folds a direct dispatch. Only the GPU knows the
// counts of an indirect one, which WebGPU would skip, so a dispatch of one invocation folds those just before.

// folding is what the form desc.FoldedGrid reads. It starts with the arguments of the dispatch.
type folding struct{ folded, intended [4]uint32 }

var gridBinding = hidden{
	pipeline.Hidden{Binding: desc.Binding{
		Name: "so that a dispatch can have more workgroups than the device takes along an axis", Number: desc.GridBinding,
		Type: desc.Uniform, Visibility: desc.Compute, MinSize: store.SizeOf[folding](),
	}},
	func(r *Recorder, _ *liveGroup) (driver.GroupEntry, error) { return r.folder.latest, nil },
}

// folder holds a recorder's foldings.
type folder struct {
	latest driver.GroupEntry // binds the folding of the dispatch that is being recorded
	made   folding           // the latest that the CPU made
	buffer *store.Memory     // for those that the GPU makes, which dispatches use in turn
}

// foldedSide returns the most workgroups along x and y of a folded grid. As a power of two, it keeps linear indices within a u32.
func (d *Device) foldedSide() int { return min(d.maxWorkgroups, 1<<15) }

// parts returns how many parts of a size it takes to hold n things, where n is above zero.
func parts(n, size int) int { return (n-1)/size + 1 }

// fold returns the shape in which to dispatch a grid. foldSource does the same.
func (g grid) fold(side int) grid {
	total := g[0] * g[1] * g[2]
	z := parts(total, side*side)
	y := parts(parts(total, z), side)
	return grid{parts(total, y*z), y, z}
}

func (g grid) words() [4]uint32 { return [4]uint32{uint32(g[0]), uint32(g[1]), uint32(g[2])} }

// foldSource reads the last three words of its first binding, which can start only at a multiple of the device's alignment.
const foldSource = `
@group(0) @binding(0) var<storage> given: array<u32>;
@group(0) @binding(1) var<storage, read_write> folding: array<vec3u, 2>;

const limit = vec3u(%d);
const side = %du;
const most = vec3u(%d, %d, %d); // workgroups along each axis whose invocations a u32 can still number

fn parts(n: u32, size: u32) -> u32 { return (n - 1u) / size + 1u; }

@compute @workgroup_size(1)
fn fold() {
	let at = arrayLength(&given) - 3u;
	let g = vec3u(given[at], given[at + 1u], given[at + 2u]);
	var folded = vec3u(0u);
	if all(g <= limit) {
		folded = g;
	} else if all(g > vec3u(0u)) && all(g <= most) && g.y <= 0xffffffffu / g.x && g.z <= 0xffffffffu / (g.x * g.y) {
		let total = g.x * g.y * g.z;
		let z = parts(total, side * side);
		let y = parts(parts(total, z), side);
		folded = vec3u(parts(total, y * z), y, z);
	}
	folding[0] = folded;
	folding[1] = g;
}`

// foldKernel returns the pipeline that folds the indirect dispatches of a workgroup size.
func (d *Device) foldKernel(size [3]int) (pipeline.Own, error) {
	return d.foldKernels.get(size, func() (pipeline.Own, error) {
		most := func(axis int) int64 { return min(1<<32/int64(max(size[axis], 1)), math.MaxUint32) }
		source := fmt.Sprintf(foldSource, d.maxWorkgroups, d.foldedSide(), most(0), most(1), most(2))
		return d.Pipelines.OwnKernel(d.Alive, "fold", source, desc.ReadOnlyStorage, desc.Storage)
	})
}

// foldDirect returns the shape in which to dispatch a grid, and gives the pipeline that folding.
func (l dispatcher) foldDirect(intended grid) (grid, error) {
	r := l.rec
	folded := intended.fold(r.dev.foldedSide())
	r.folder.made = folding{folded.words(), intended.words()}
	entry, err := r.hiddenValue(store.BytesOf(&r.folder.made))
	l.bindFolding(entry)
	return folded, err
}

// foldIndirect adds the dispatch that folds the arguments of a command, gives the pipeline that folding, and makes the command take it.
func (l dispatcher) foldIndirect(command *driver.Command, from store.Span) error {
	r := l.rec
	if m := r.noted(from.Object).Memory; m != nil && m.Usage != 0 && m.Usage&driver.BufferStorage == 0 {
		return fmt.Errorf("%s was imported without the usage STORAGE: add that, as a shader checks the arguments of an indirect dispatch", from.Quoted())
	}
	kernel, err := r.dev.foldKernel(l.program.Workgroup)
	if err != nil {
		return err
	}
	to, err := r.foldBuffer()
	if err != nil {
		return err
	}
	skipped := from.Offset % r.dev.storageLimits.alignment
	r.entries = append(r.entries[:0],
		driver.GroupEntry{Binding: 0, Kind: driver.KindBuffer, Handle: command.Handle, Offset: from.Offset - skipped, Size: skipped + dispatchArgsSize},
		driver.GroupEntry{Binding: 1, Kind: driver.KindBuffer, Handle: to.Handle, Size: to.Capacity})
	group, err := r.dev.groups.Group(driver.Group{Label: "fold", Layout: kernel.Layout, Entries: r.entries})
	if err != nil {
		return err
	}
	commands := kernel.Commands(group, pipeline.Workgroups(1))
	r.commands = append(r.commands, commands[:]...)
	r.bound = bound{}
	l.bindFolding(driver.GroupEntry{Kind: driver.KindBuffer, Handle: to.Handle, Size: to.Capacity})
	command.Handle, command.Args[0] = to.Handle, 0
	return nil
}

const dispatchArgsSize = 12

// foldBuffer returns where the GPU folds the next indirect dispatch.
func (r *Recorder) foldBuffer() (_ *store.Memory, err error) {
	if r.folder.buffer == nil {
		r.folder.buffer, err = r.dev.NewBufferMemory("folded grid", store.SizeOf[folding](), store.AnyBufferUsage)
	}
	return r.folder.buffer, err
}

func (l dispatcher) bindFolding(entry driver.GroupEntry) {
	l.rec.folder.latest = entry
	l.groups[0].command.Handle, l.dirty = 0, l.dirty|1
	l.rec.stamp++
}
