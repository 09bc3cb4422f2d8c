// Package printout gives the print and assert directives of shaders their buffers, and turns what they write into text.
package printout

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// ErrAssertion is wrapped by the error for a failed assertion.
var ErrAssertion = errors.New("assertion failed")

// DefaultLimit is the usual Limit.
const DefaultLimit = 32

// Options is debug.Options, checked and with its defaults filled in.
type Options struct {
	Output io.Writer
	Only   []int
	Limit  int
	// OnlyAsserts has Only narrow the assertions too.
	OnlyAsserts bool
}

// printout is the buffer that one pipeline's directives write to in a pass. Each
// directive has room of its own, so no flood of lines can crowd out an assertion.
type printout struct {
	dev        *frame.Device
	output     io.Writer
	step       *plan.Step
	directives []desc.Print
	memory     *store.Memory
}

// tally is a directive's words at desc.PrintTallies.
type tally struct{ count, room, start uint32 }

// New starts the printout of one pipeline in a step.
func New(dev *frame.Device, options *Options, step *plan.Step, directives []desc.Print) (record.Printout, error) {
	head := make([]uint32, desc.PrintTallies)
	if len(options.Only) > 0 {
		head[desc.PrintNarrowed] = desc.NarrowsPrints
	}
	if options.OnlyAsserts {
		head[desc.PrintNarrowed] |= desc.NarrowsAssertions
	}
	for i, coordinate := range options.Only {
		head[desc.PrintOnly+i] = uint32(coordinate)
	}
	words := desc.PrintTallies + 3*len(directives)
	share := (min(dev.Limit("maxStorageBufferBindingSize"), maxBytes)/4 - words) / len(directives)
	for _, d := range directives {
		room := 1
		if d.Condition == "" {
			room = min(options.Limit, share/d.RecordWords())
		}
		head = append(head, 0, uint32(room), uint32(words))
		words += room * d.RecordWords()
	}
	memory, err := dev.NewBufferMemory("prints", 4*words, driver.BufferStorage|driver.BufferCopySrc|driver.BufferCopyDst)
	if err != nil {
		return nil, err
	}
	if err := dev.Driver.WriteBuffer(driver.Write{Buffer: memory.Handle, Data: store.SliceBytes(head)}); err != nil {
		memory.Retire()
		return nil, err
	}
	return &printout{dev, options.Output, step, directives, memory}, nil
}

// maxBytes bounds a printout, whatever the limit of lines is.
const maxBytes = 64 << 20

func (p *printout) Entry() driver.GroupEntry {
	return driver.GroupEntry{Kind: driver.KindBuffer, Handle: p.memory.Handle, Size: p.memory.Capacity}
}

func (p *printout) End(read bool) error {
	defer p.memory.Retire()
	if !read {
		return nil
	}
	download, err := p.dev.Reader.Buffer(p.memory, "prints", 0, p.memory.Capacity)
	if err != nil {
		return err
	}
	data, err := download.Bytes(p.dev.Alive)
	if err != nil {
		return err
	}
	return p.report(store.ElementsOf[uint32](data))
}

// line is one record of a directive.
type line struct {
	*desc.Print
	words []uint32
}

// outputs keeps frames on several goroutines from writing at once.
var outputs sync.Mutex

// report writes the lines of each pixel or invocation in the order in which it printed them. It returns the assertions that failed.
func (p *printout) report(words []uint32) error {
	var lines []line
	var dropped strings.Builder
	var errs []error
	for i, t := range store.ElementsOf[tally](store.SliceBytes(words[desc.PrintTallies:][:3*len(p.directives)])) {
		d := &p.directives[i]
		size := d.RecordWords()
		records := words[t.start:][:int(min(t.count, t.room))*size]
		if d.Condition != "" && t.count > 0 {
			errs = append(errs, p.failure(line{d, records}, t.count))
			continue
		}
		for record := range slices.Chunk(records, size) {
			lines = append(lines, line{d, record})
		}
		if t.count > t.room {
			fmt.Fprintf(&dropped, "%v: pass %q: dropped %d of %d lines\n", d.At, p.step.Name, t.count-t.room, t.count)
		}
	}
	slices.SortFunc(lines, func(a, b line) int {
		return cmp.Or(cmp.Compare(a.words[2], b.words[2]), cmp.Compare(a.words[1], b.words[1]), slices.Compare(a.words[:desc.PrintHead], b.words[:desc.PrintHead]))
	})
	var text []byte
	for _, l := range lines {
		text = fmt.Appendf(text, "%s: %s\n", p.place(l), cmp.Or(l.values(), "reached"))
	}
	text = append(text, dropped.String()...)
	if len(text) > 0 {
		outputs.Lock()
		defer outputs.Unlock()
		if _, err := p.output.Write(text); err != nil {
			errs = append(errs, fmt.Errorf("writing what the pass %q printed: %w", p.step.Name, err))
		}
	}
	return errors.Join(errs...)
}

func (p *printout) place(l line) string {
	if p.step.Kind == plan.Compute {
		return fmt.Sprintf("%v: pass %q, invocation (%d, %d, %d)", l.At, p.step.Name, l.words[0], l.words[1], l.words[2])
	}
	return fmt.Sprintf("%v: pass %q, pixel (%d, %d)", l.At, p.step.Name, l.words[0], l.words[1])
}

func (p *printout) failure(first line, count uint32) error {
	more := ""
	if len(first.Values) > 0 {
		more = ", with " + first.values()
	}
	if count > 1 {
		more += fmt.Sprintf(" (one of %d failures)", count)
	}
	return fmt.Errorf("%s: %w: %s%s", p.place(first), ErrAssertion, first.Condition, more)
}
