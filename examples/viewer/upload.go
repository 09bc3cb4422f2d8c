package main

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/viewer/gen"
	"github.com/wgslgen/wgslgen/examples/viewer/gltf"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// meshUploader returns a function that puts each primitive on the GPU once. One constant vertex supplies what a mesh lacks.
func meshUploader(dev *gpu.Device) func(*gltf.Primitive) gpu.Mesh {
	defaults := gpu.ConstantStream(gpu.NewBufferOf(dev, gen.Vertex{Color: mgl32.Vec4{1, 1, 1, 1}}))
	vertices := once(func(v *gltf.Vertices) []gpu.Stream { return attributes(dev, v) })
	return once(func(p *gltf.Primitive) gpu.Mesh {
		indices := gpu.IndexStream(gpu.NewArrayOf(dev, p.Indices))
		return gpu.MeshOf(append(vertices(p.Vertices), defaults, indices)...)
	})
}

// materialUploader returns a function that puts each material, and each picture, on the GPU once.
func materialUploader(dev *gpu.Device) func(*gltf.Material) gpu.Material[gen.MaterialGroup] {
	white := gpu.NewColorTexture(dev, 1, 1, 1, 1)
	textures := func(format gpu.Format[gpu.Float], options ...gpu.TextureOption) func(image.Image) gpu.Texture2D[gpu.Float] {
		return once(func(picture image.Image) gpu.Texture2D[gpu.Float] {
			if picture == nil {
				return white
			}
			return gpu.NewTextureFrom(dev, "map", format, picture, options...)
		})
	}
	// glTF ignores a picture's alpha, except in the base colour of a material that is not opaque.
	mips := gpu.Mips(gpu.AllMips)
	data := textures(gpu.RGBA8Unorm, mips, gpu.AlphaAsData())
	color := textures(gpu.RGBA8UnormSRGB, mips, gpu.AlphaAsData())
	seeThrough := textures(gpu.RGBA8UnormSRGB, mips)
	return once(func(m *gltf.Material) gpu.Material[gen.MaterialGroup] {
		base := color
		if m.Alpha != gltf.Opaque {
			base = seeThrough
		}
		return gpu.NewMaterial(gen.MaterialGroup{
			Factors:      gpu.NewBufferOf(dev, factors(m)),
			BaseColorMap: base(m.BaseColorMap.Image), BaseColorSampler: sampler(m.BaseColorMap),
			MetallicRoughnessMap: data(m.MetallicRoughnessMap.Image), MetallicRoughnessSampler: sampler(m.MetallicRoughnessMap),
			NormalMap: data(m.NormalMap.Image), NormalSampler: sampler(m.NormalMap),
			OcclusionMap: data(m.OcclusionMap.Image), OcclusionSampler: sampler(m.OcclusionMap),
			EmissiveMap: color(m.EmissiveMap.Image), EmissiveSampler: sampler(m.EmissiveMap),
		})
	})
}

// attributes uploads those that the vertices have. Joints and weights share a buffer, so that a mesh with
// every attribute leaves one of WebGPU's eight for the instance.
func attributes(dev *gpu.Device, v *gltf.Vertices) []gpu.Stream {
	type influence struct {
		Joints  [4]uint16
		Weights mgl32.Vec4
	}
	influences := make([]influence, min(len(v.Joints), len(v.Weights)))
	for i := range influences {
		influences[i] = influence{v.Joints[i], v.Weights[i]}
	}
	return slices.Concat(
		stream[struct{ Position mgl32.Vec3 }](dev, v.Positions),
		stream[struct{ Normal mgl32.Vec3 }](dev, v.Normals),
		stream[struct{ Tangent mgl32.Vec4 }](dev, v.Tangents),
		stream[struct{ UV0 mgl32.Vec2 }](dev, v.UV[0]),
		stream[struct{ UV1 mgl32.Vec2 }](dev, v.UV[1]),
		stream[struct{ Color mgl32.Vec4 }](dev, v.Colors),
		stream[influence](dev, influences))
}

// stream supplies values, if there are any, as the fields of gen.Vertex that Fields names.
func stream[Fields, E any](dev *gpu.Device, values []E) []gpu.Stream {
	if len(values) == 0 {
		return nil
	}
	return []gpu.Stream{gpu.VertexFields[gen.Vertex](gpu.ViewArray[Fields](gpu.NewArrayOf(dev, values)))}
}

func factors(m *gltf.Material) gen.Factors {
	return gen.Factors{
		BaseColor: m.BaseColor, Emissive: m.Emissive, Metallic: m.Metallic, Roughness: m.Roughness,
		NormalScale: m.NormalScale, OcclusionStrength: m.OcclusionStrength, AlphaCutoff: m.AlphaCutoff,
		BaseColorAt: mapping(m.BaseColorMap), MetallicRoughnessAt: mapping(m.MetallicRoughnessMap),
		NormalAt: mapping(m.NormalMap), OcclusionAt: mapping(m.OcclusionMap), EmissiveAt: mapping(m.EmissiveMap),
	}
}

func mapping(m gltf.Map) (at gen.Mapping) {
	u, v := m.Transform.Row(0), m.Transform.Row(1)
	copy(at.U[2*m.UV:], u[:2])
	copy(at.V[2*m.UV:], v[:2])
	at.Offset = m.Transform.Col(2).Vec2()
	return at
}

func sampler(m gltf.Map) gpu.Sampler {
	wraps := [...]gpu.Wrap{gltf.Repeat: gpu.Repeat, gltf.Clamp: gpu.Clamp, gltf.Mirror: gpu.Mirror}
	filters := map[bool]gpu.Filter{false: gpu.Linear, true: gpu.Nearest}
	from := m.Sampler
	s := gpu.Sampler{
		Filter: filters[from.NearestMinify], Magnify: filters[from.NearestMagnify], Mip: filters[from.NearestMip],
		Wrap: wraps[from.WrapU], WrapV: wraps[from.WrapV],
	}
	if from.NoMips {
		s.Mip = gpu.NoMips
	}
	return s
}

// once returns a function that calls build only the first time that it is given each key.
func once[K comparable, V any](build func(K) V) func(K) V {
	built := map[K]V{}
	return func(key K) V {
		if _, ok := built[key]; !ok {
			built[key] = build(key)
		}
		return built[key]
	}
}
