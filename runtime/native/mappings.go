//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"bytes"
	"fmt"
	"math/bits"
	"os"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// mostMappings is how many memory mappings a process may have on a lavapipe after 22.3, which crashes at Linux's default
// limit of 65,530. Each bind group has one, and another while a submission that sets it with dynamic offsets is running.
const mostMappings = 60_000

// mappings is an upper bound on those of the process. The library keeps a released object for as long as anything
// holds it, so releases are not subtracted. Instead, when the bound reaches the limit, Linux is asked for the true number.
var mappings struct {
	sync.Mutex
	lasting int         // the last count, and those of the objects made since
	running int         // the sum of every device's runningMappings
	counted atomic.Bool // nothing has been made or freed since the last count
}

// reserveMappings makes room for a new object's mappings, and for those of a submission while it runs.
func (d *Device) reserveMappings(lasting, running int, advice string) error {
	if !d.mapsGroups || lasting == 0 && running <= d.runningMappings {
		return nil
	}
	mappings.Lock()
	defer mappings.Unlock()
	// A device runs one submission at a time, so only its largest counts.
	growth := func() int { return max(running-d.runningMappings, 0) }
	fits := func() bool { return mappings.lasting+lasting+mappings.running+growth() <= mostMappings }
	if !fits() && (!mappings.counted.Load() || d.runningMappings > 0) {
		if err := d.finish(); err != nil {
			return err
		}
		mappings.running, d.runningMappings = mappings.running-d.runningMappings, 0
		mappings.counted.Store(true)
		mappings.lasting = countMappings()
	}
	if !fits() {
		return fmt.Errorf("lavapipe would crash with more than %d memory mappings, and the process has %d: %s",
			mostMappings, mappings.lasting+mappings.running, advice)
	}
	mappings.lasting += lasting
	mappings.running += growth()
	d.runningMappings += growth()
	mappings.counted.Store(false)
	return nil
}

func countMappings() int {
	list, _ := os.ReadFile("/proc/self/maps") // other systems have neither the file nor the limit
	return bytes.Count(list, []byte("\n"))
}

// idleMappings notes that the device has run all its submissions, and has freed what they held.
func (d *Device) idleMappings() {
	if d.mapsGroups {
		mappings.Lock()
		defer mappings.Unlock()
		mappings.running, d.runningMappings = mappings.running-d.runningMappings, 0
		mappings.counted.Store(false)
	}
}

// createMapped is create for an object that has some mappings.
func (d *Device) createMapped(kind driver.Kind, label string, count int, run func(*checker) (driver.Handle, error)) (driver.Handle, error) {
	return d.create(kind, label, func(c *checker) (driver.Handle, error) {
		c.err = d.reserveMappings(count, 0, "close the buffers that are not needed, or join small ones into arrays")
		return run(c)
	})
}

// mappingsOf counts the bind groups with which the library checks a buffer's indirect arguments.
func mappingsOf(b driver.Buffer) int {
	if b.Usage&driver.BufferIndirect == 0 {
		return 0
	}
	return 2
}

func (e *encoder) countGroup(c *driver.Command) {
	slot := uint32(1) << c.Slot
	e.offsetSlots &^= slot
	if c.Count > 0 {
		e.offsetSlots |= slot
		e.offsets++
	}
}

// countIndirectDispatch counts the group with which the library checks the arguments, and those that it then sets again.
func (e *encoder) countIndirectDispatch() { e.offsets += 1 + bits.OnesCount32(e.offsetSlots) }
