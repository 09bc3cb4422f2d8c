package preview

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	_ "image/jpeg" // the formats that -input takes
	_ "image/png"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/reflect"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// maxPictureSide is the longest side of a picture. It is the most that common GPUs take.
const maxPictureSide = 16384

// pictures is the layers of a texture.
type pictures struct {
	*desc.FrameTarget
	layers []image.Image
	mips   int
}

// texture finds the pictures for an input. One that the file declares, and that a pass writes, needs none.
func (s *supplier) texture(in emit.Input, t *desc.FrameTarget) {
	files, described := s.filesFor(in.Name), in.Name
	if in.Type != nil {
		described = fmt.Sprintf("%s (%v)", in.Name, in.Type)
	}
	switch info := format.Of(t.Format); {
	case files == nil && s.written[in.Key] && in.Declared:
		t.Input, t.Keep = false, true
	case files == nil && s.written[in.Key]:
		s.lack(described, "declare it in the [targets] of a frame file")
	case info.Sample != desc.Float || info.Compressed() || t.Dimension == desc.D1 || t.Dimension == desc.D3:
		s.lack(described, "pictures fill only 2D textures of floats, with their arrays and cubes, so have a pass write it")
	case files == nil && t.Dimension == desc.D2:
		s.lack(described, "give -input %s=FILE, with a PNG or JPEG picture", in.Name)
	case files == nil:
		s.lack(described, "give -input %s=FILE for each layer, with a PNG or JPEG picture", in.Name)
	default:
		s.readPictures(in, t, files)
	}
}

func (s *supplier) readPictures(in emit.Input, t *desc.FrameTarget, files []*Setting) {
	if t.Dimension == desc.D2 {
		files = files[len(files)-1:]
	}
	p := &pictures{FrameTarget: t, mips: cmp.Or(t.Mips, 1)}
	for _, file := range files {
		picture, err := readPicture(file.text)
		if err != nil {
			s.failf("%v: %w", file, err)
			return
		}
		p.layers = append(p.layers, picture)
		size, want := picture.Bounds().Size(), p.layers[0].Bounds().Size()
		if in.Declared && t.Width != 0 {
			want = image.Pt(t.Width, t.Height)
		}
		if size != want {
			s.failf("%v: the picture is %d × %d, but `%s` is %d × %d", file, size.X, size.Y, in.Name, want.X, want.Y)
			return
		}
	}
	if t.Dimension == desc.Cube && len(files) != 6 || t.Layers != 0 && len(files) != t.Layers {
		s.failf("`%s` has %d layers, but -input gives it %d pictures", in.Name, cmp.Or(t.Layers, 6), len(files))
		return
	}
	if !in.Declared && in.Type.Kind != reflect.StorageTexture { // the frame gives it no format, so it gets mip levels, and the encoding that shows it unchanged
		p.mips = gpu.AllMips
		if s.frame.SRGB {
			t.Format = "rgba8unorm-srgb"
		}
	}
	size := p.layers[0].Bounds().Size()
	t.Width, t.Height, t.Scale, t.Layers = size.X, size.Y, 0, len(files)
	s.pictures = append(s.pictures, p)
}

func readPicture(path string) (image.Image, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it is not a PNG or JPEG picture: %w", err)
	}
	if max(config.Width, config.Height) > maxPictureSide {
		return nil, fmt.Errorf("it is %d × %d, past the limit of %d on a side", config.Width, config.Height, maxPictureSide)
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	return picture, err
}

// upload makes the texture. It is an array, of which a view has the input's shape.
func (p *pictures) upload(dev *gpu.Device) (whole gpu.Texture2DArray[gpu.Float], view gpu.Resource) {
	whole = gpu.NewTextureOf[gpu.Dim2DArray](dev, p.Name, gpu.Format[gpu.Float](p.Format), p.Width, p.Height, gpu.Layers(p.Layers), gpu.Mips(p.mips))
	for i, picture := range p.layers {
		whole.Layer(i).WriteImage(picture)
	}
	switch p.Dimension {
	case desc.D2:
		return whole, whole.Layer(0)
	case desc.Cube:
		return whole, whole.Cube(0)
	}
	return whole, whole
}
