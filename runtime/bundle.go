package runtime

import (
	"bytes"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// A pass's draws are cut into runs. A run that stays the same from frame to
// frame is replayed from a render bundle, which costs the driver far less.
const (
	minBundle = 32   // commands; a shorter run is cheaper as it is
	maxRun    = 2048 // commands; a change spoils only its own run
	// A run is bundled once it has repeated this often. Each bundle that dies
	// before it has paid for itself makes the next one wait longer.
	firstPatience, mostPatience = 2, 256
	paidAfter                   = 8 // frames
)

// run is what a pass remembers of one run of its commands.
type run struct {
	commands []driver.Command
	repeats  int
	patience int
	bundle   *bundle
}

type bundle struct {
	handle driver.Handle // zero once it is dropped
	names  map[driver.Handle]bool
	uses   int
}

func (d *Device) dropBundle(b *bundle) {
	if b != nil && b.handle != 0 {
		delete(d.bundles, b)
		d.driver.Release(driver.KindBundle, b.handle)
		b.handle = 0
	}
}

// endRun moves the commands so far to the pass's body, as a bundle if it can.
// The next run assumes nothing of the bindings.
func (r *recorder) endRun() {
	commands := r.commands
	r.commands, r.bound = r.commands[:0], bound{}
	if r.plain || len(commands) < minBundle || r.dev.noBundles {
		r.body, r.plain = append(r.body, commands...), r.pass.plain
		return
	}
	if r.runs == len(r.pass.runs) {
		r.pass.runs = append(r.pass.runs, run{patience: firstPatience})
	}
	last := &r.pass.runs[r.runs]
	r.runs++
	if b := r.bundleFor(last, commands); b != nil {
		b.uses++
		r.body = append(r.body, driver.Command{Op: driver.ExecuteBundle, Handle: b.handle})
	} else {
		r.body = append(r.body, commands...)
	}
}

func (r *recorder) bundleFor(last *run, commands []driver.Command) *bundle {
	same := bytes.Equal(sliceBytes(last.commands), sliceBytes(commands))
	if b := last.bundle; b != nil {
		if same && b.handle != 0 {
			return b
		}
		last.patience = min(4*last.patience, mostPatience)
		if b.uses >= paidAfter {
			last.patience = firstPatience
		}
		r.dev.dropBundle(b)
		last.bundle, last.repeats = nil, 0
	}
	if !same {
		last.commands, r.commands = commands, last.commands[:0] // they trade buffers
		last.repeats = 0
		return nil
	}
	if last.repeats++; last.repeats >= last.patience && r.err == nil {
		last.bundle = r.newBundle(commands)
	}
	return last.bundle
}

func (r *recorder) newBundle(commands []driver.Command) *bundle {
	d := r.dev
	handle, err := d.driver.CreateBundle(driver.Bundle{
		Label: r.step.Name, Attachments: r.pass.pipelines[0].program.Attachments, Commands: commands,
		DepthReadOnly: r.depth.Depth.Load == driver.LoadReadOnly, StencilReadOnly: r.depth.Stencil.Load == driver.LoadReadOnly,
	})
	if err != nil {
		d.noBundles = true // plain commands draw the same, and report any real fault
		return nil
	}
	b := &bundle{handle: handle, names: map[driver.Handle]bool{}}
	for i := range commands {
		b.names[commands[i].Handle] = true
	}
	d.bundles[b] = struct{}{}
	return b
}

// dropRuns forgets a pass's runs from the nth on.
func (d *Device) dropRuns(p *livePass, n int) {
	for _, last := range p.runs[n:] {
		d.dropBundle(last.bundle)
	}
	clear(p.runs[n:])
	p.runs = p.runs[:n]
}
