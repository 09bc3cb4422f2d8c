package record

import (
	"fmt"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// On a device with the quirk IndirectIgnoresIndexOffset, an indirect draw reads
// indices from the start of their buffer, whatever offset they were bound at.
// There, such a draw gets a copy of them that does start a buffer.

// indexMover makes those copies.
type indexMover struct {
	row *store.Memory // see shift
}

// rowLength is the number of indices that shift moves at once.
const rowLength = 2048

// move makes a mesh's indices start a buffer for the rest of the pass, if the device needs that.
func (v *indexMover) move(c copier, m *MeshData, indices *bufferRange) error {
	if indices.offset == 0 || !c.dev.Info.Quirks.Has(desc.IndirectIgnoresIndexOffset) {
		return nil
	}
	if noted, _ := c.use(m.indices.Object, false); noted.Memory != nil && noted.Memory.Borrowed {
		return fmt.Errorf("this device's indirect draws take indices only from the start of a buffer, and %q is imported", m.indices.Label())
	}
	size := store.RoundUp(int(indices.size), 4)
	to, err := c.indexCopies.next(c.dev, "indices of an indirect draw", size, driver.BufferIndex)
	if err != nil {
		return err
	}
	if indices.offset%4 == 0 {
		c.add(driver.CopyBuffer, driver.Copy{From: indices.handle, FromOffset: int(indices.offset), To: to.Handle, Size: size})
	} else {
		err = v.shift(c, *indices, to.Handle)
	}
	indices.handle, indices.offset = to.Handle, 0
	return err
}

// shift copies 16-bit indices that start at no multiple of 4, which only a copy to a texture can read.
func (v *indexMover) shift(c copier, from bufferRange, to driver.Handle) (err error) {
	if v.row == nil {
		v.row, err = c.dev.NewTextureMemory(driver.Texture{
			Label: "indices of an indirect draw", Format: "r16uint", Dimension: desc.D2, Width: rowLength, Height: 1,
			Layers: 1, Mips: 1, Samples: 1, Usage: driver.TextureCopySrc | driver.TextureCopyDst,
		})
	}
	for at := 0; err == nil && at < int(from.size); at += 2 * rowLength {
		region := v.row.Region(plan.View{Range: store.OneImage}, 0)
		region.Size[0] = min(rowLength, (int(from.size)-at)/2)
		c.add(driver.CopyBufferToTexture, texelCopy(from.handle, int(from.offset)+at, region, 2*rowLength, 1))
		c.add(driver.CopyTextureToBuffer, texelCopy(to, at, region, 2*rowLength, 1))
	}
	return err
}
