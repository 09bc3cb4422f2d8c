package runtime

import (
	"context"
	"reflect"

	"github.com/wgslgen/wgslgen/runtime/internal/readback"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// TexelsLater asks for the texels that the frames so far leave in a view's first mip level, as they are
// stored. E is a texel or a channel of the format: uint32 for r32uint, or [4]uint8 or uint8 for
// rgba8unorm. A target needs the option Keep.
func TexelsLater[E any, K Kind, D Dimension](t Texture[K, D]) Request[[]E] {
	if err := t.o.CheckTexelType(t.view, reflect.TypeFor[E]()); err != nil {
		return failed[[]E](err)
	}
	pending, err := t.download(context.Background(), readback.AsStored)
	return Request[[]E]{readback.Started(pending, err, store.ElementsOf[E])}
}

// WriteTexels is [Texture.Write] for texels of a type that TexelsLater takes.
func WriteTexels[E any, K Kind, D Dimension](t Texture[K, D], texels []E) {
	_ = t.o.WriteTexture(t.view, func(to store.TextureWriter) error {
		if err := t.o.CheckTexelType(t.view, reflect.TypeFor[E]()); err != nil {
			return err
		}
		return to.Write(t.view, store.SliceBytes(texels))
	})
}
