//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// scratch is a list of the driver's own, with the objects that only it uses. The device is locked.
type scratch struct {
	*checker
	list driver.List
	made []driver.Handle
}

// runScratch submits what record adds, and releases what it makes.
func (c *checker) runScratch(record func(*scratch)) error {
	return c.withScratch(record, c.device.submit)
}

// checkScratch is runScratch, except that the library only validates the commands. None of them runs.
func (c *checker) checkScratch(record func(*scratch)) error {
	return c.withScratch(record, c.device.validate)
}

func (c *checker) withScratch(record func(*scratch), use func(*driver.List) error) error {
	s := &scratch{checker: c}
	record(s)
	if c.err == nil {
		c.err = use(&s.list)
	}
	for _, h := range s.made {
		c.device.release(h)
	}
	return c.err
}

// prepare runs a scratch list for a new object, which it releases if that fails.
func (c *checker) prepare(h driver.Handle, record func(*scratch)) (driver.Handle, error) {
	if err := c.runScratch(record); err != nil {
		c.device.release(h)
		return 0, err
	}
	return h, nil
}

func (s *scratch) keep(h driver.Handle, err error) driver.Handle {
	s.err = err
	if err == nil {
		s.made = append(s.made, h)
	}
	return h
}

func (s *scratch) pass(p driver.Pass, commands ...driver.Command) {
	begin := driver.Command{Op: driver.BeginRenderPass, Args: args(len(s.list.Passes))}
	s.list.Passes = append(s.list.Passes, p)
	s.list.Commands = append(s.list.Commands, slices.Concat([]driver.Command{begin}, commands, []driver.Command{{Op: driver.EndPass}})...)
}

// target returns the view of an attachment of one texel.
func (s *scratch) target(f desc.Format, samples int) driver.Handle {
	texture := s.keep(s.texture(texel(f, driver.TextureAttachment, samples)))
	return s.keep(s.view(driver.View{Texture: texture, Dimension: desc.D2, Mips: 1, Layers: 1}))
}

func (s *scratch) colorTarget(f desc.Format, samples int) driver.ColorAttachment {
	return driver.ColorAttachment{View: s.target(f, samples), Slice: driver.NoSlice, Ops: driver.Ops{Load: driver.LoadClear}}
}

// texel describes a texture of one texel.
func texel(f desc.Format, usage driver.TextureUsage, samples int) driver.Texture {
	return driver.Texture{Format: f, Dimension: desc.D2, Width: 1, Height: 1, Layers: 1, Mips: 1, Samples: samples, Usage: usage}
}

func args(first int) [driver.MaxOffsets]uint32 { return [driver.MaxOffsets]uint32{uint32(first)} }
