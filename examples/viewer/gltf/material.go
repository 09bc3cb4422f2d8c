package gltf

import (
	"bytes"
	"image"
	_ "image/jpeg" // the two formats of glTF
	_ "image/png"

	"github.com/go-gl/mathgl/mgl32"
)

// maxImageSide is WebGPU's default limit.
const maxImageSide = 8192

var defaultMaterial = Material{BaseColor: mgl32.Vec4{1, 1, 1, 1}, Metallic: 1, Roughness: 1}

func (l *loader) material(index int) *Material {
	m := enterItem(l, "materials", l.Materials, index)
	defer l.leave()
	pbr := m.PBRMetallicRoughness
	material := &Material{
		BaseColor:         mgl32.Vec4(l.numbers("baseColorFactor", pbr.BaseColorFactor, 1, 1, 1, 1)),
		Emissive:          mgl32.Vec3(l.numbers("emissiveFactor", m.EmissiveFactor, 0, 0, 0)).Mul(valueOr(m.Extensions.Emissive.EmissiveStrength, 1)),
		Metallic:          valueOr(pbr.MetallicFactor, 1),
		Roughness:         valueOr(pbr.RoughnessFactor, 1),
		NormalScale:       valueOr(m.NormalTexture.Scale, 1),
		OcclusionStrength: valueOr(m.OcclusionTexture.Strength, 1),
		Alpha:             choose(l, "alphaMode", m.AlphaMode, map[string]AlphaMode{"": Opaque, "OPAQUE": Opaque, "MASK": Mask, "BLEND": Blend}),
		AlphaCutoff:       valueOr(m.AlphaCutoff, 0.5),
		DoubleSided:       m.DoubleSided,
		Unlit:             m.Extensions.Unlit != nil,

		BaseColorMap:         l.readMap("baseColorTexture", pbr.BaseColorTexture),
		MetallicRoughnessMap: l.readMap("metallicRoughnessTexture", pbr.MetallicRoughnessTexture),
		NormalMap:            l.readMap("normalTexture", m.NormalTexture),
		OcclusionMap:         l.readMap("occlusionTexture", m.OcclusionTexture),
		EmissiveMap:          l.readMap("emissiveTexture", m.EmissiveTexture),
	}
	if material.Unlit { // its emission is for viewers that lack the extension
		material.Emissive = mgl32.Vec3{}
	}
	return material
}

func (l *loader) readMap(field string, from mapJSON) (m Map) {
	if from.Index == nil {
		return m
	}
	l.enter(field)
	defer l.leave()
	t := from.Extensions.Transform
	offset, scale := l.numbers("offset", t.Offset, 0, 0), l.numbers("scale", t.Scale, 1, 1)
	m.Transform = mgl32.Translate2D(offset[0], offset[1]).Mul3(mgl32.HomogRotate2D(-t.Rotation)).Mul3(mgl32.Scale2D(scale[0], scale[1]))
	m.UV = valueOr(t.TexCoord, from.TexCoord)
	l.require(m.UV == 0 || m.UV == 1, "texCoord is %d, and only 0 and 1 are supported", m.UV)

	texture := enterItem(l, "textures", l.Textures, *from.Index)
	defer l.leave()
	l.require(texture.Source != nil, "it has no PNG or JPEG source")
	m.Image = l.images.get(*texture.Source, l.image)
	if texture.Sampler != nil {
		m.Sampler = l.sampler(*texture.Sampler)
	}
	return m
}

func (l *loader) sampler(index int) Sampler {
	from := enterItem(l, "samplers", l.Samplers, index)
	defer l.leave()
	s := choose(l, "minFilter", from.MinFilter, map[int]Sampler{
		0:    {},
		9728: {NearestMinify: true, NoMips: true},
		9729: {NoMips: true},
		9984: {NearestMinify: true, NearestMip: true},
		9985: {NearestMip: true},
		9986: {NearestMinify: true},
		9987: {},
	})
	s.NearestMagnify = choose(l, "magFilter", from.MagFilter, map[int]bool{0: false, 9728: true, 9729: false})
	wraps := map[int]Wrap{0: Repeat, 10497: Repeat, 33071: Clamp, 33648: Mirror}
	s.WrapU, s.WrapV = choose(l, "wrapS", from.WrapS, wraps), choose(l, "wrapT", from.WrapT, wraps)
	return s
}

func (l *loader) image(index int) image.Image {
	from := enterItem(l, "images", l.Images, index)
	defer l.leave()
	var data []byte
	if from.BufferView != nil {
		data, _ = l.bufferView(*from.BufferView)
	} else {
		data = l.resolve(from.URI)
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	l.require(err == nil, "it cannot be read as a PNG or a JPEG: %w", err)
	l.require(min(size.Width, size.Height) > 0 && max(size.Width, size.Height) <= maxImageSide,
		"it is %d × %d pixels, and a side must have 1 to %d", size.Width, size.Height, maxImageSide)
	l.spend(size.Width*size.Height, 4)
	picture, _, err := image.Decode(bytes.NewReader(data))
	l.check(err)
	return picture
}
