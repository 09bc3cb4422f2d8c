package readback

import (
	"fmt"

	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// integerOf returns a channel of a download that holds integers.
func (dl *Download) integerOf(word uint32) int64 {
	if dl.format == sintFormat {
		return int64(int32(word))
	}
	return int64(word)
}

func (dl *Download) holdsIntegers() bool { return dl.format == uintFormat || dl.format == sintFormat }

// ExactFloats is Floats, but refuses an integer that a float32 would round.
func (dl *Download) ExactFloats(data []byte) ([][4]float32, error) {
	if dl.holdsIntegers() {
		for i, word := range store.ElementsOf[uint32](data) {
			if value := dl.integerOf(word); int64(float32(value)) != value {
				return nil, fmt.Errorf("the pixel (%d, %d) of %q holds %d, which a float32 cannot: read the texels with TexelsLater or Read",
					i/4%dl.Width, i/4/dl.Width, dl.name, value)
			}
		}
	}
	return dl.Floats(data), nil
}
