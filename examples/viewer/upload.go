package main

import (
	"image"

	"github.com/wgslgen/wgslgen/examples/viewer/gen"
	"github.com/wgslgen/wgslgen/examples/viewer/gltf"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// uploader puts each of a model's meshes, materials and pictures on the GPU once.
type uploader struct {
	mesh        func(*gltf.Primitive) gpu.Mesh
	material    func(*gltf.Material) gpu.Material[gen.MaterialGroup]
	color, data func(image.Image) gpu.Texture2D[gpu.Float]
}

func newUploader(dev *gpu.Device) *uploader {
	vertices := once(func(v *gltf.Vertices) gpu.Stream { return gpu.VertexStream(gpu.NewArrayOf(dev, interleave(v))) })
	textures := func(format gpu.Format[gpu.Float]) func(image.Image) gpu.Texture2D[gpu.Float] {
		return once(func(picture image.Image) gpu.Texture2D[gpu.Float] {
			if picture == nil {
				return whiteTexture(dev)
			}
			return gpu.NewTextureFrom(dev, "map", format, picture, gpu.Mips(gpu.AllMips))
		})
	}
	u := &uploader{color: textures(gpu.RGBA8UnormSRGB), data: textures(gpu.RGBA8Unorm)}
	u.mesh = once(func(p *gltf.Primitive) gpu.Mesh {
		return gpu.MeshOf(vertices(p.Vertices), gpu.IndexStream(gpu.NewArrayOf(dev, p.Indices)))
	})
	u.material = once(func(m *gltf.Material) gpu.Material[gen.MaterialGroup] {
		return gpu.NewMaterial(gen.MaterialGroup{
			Factors:      gpu.NewBufferOf(dev, factors(m)),
			BaseColorMap: u.color(m.BaseColorMap.Image), BaseColorSampler: sampler(m.BaseColorMap),
			MetallicRoughnessMap: u.data(m.MetallicRoughnessMap.Image), MetallicRoughnessSampler: sampler(m.MetallicRoughnessMap),
			NormalMap: u.data(m.NormalMap.Image), NormalSampler: sampler(m.NormalMap),
			OcclusionMap: u.data(m.OcclusionMap.Image), OcclusionSampler: sampler(m.OcclusionMap),
			EmissiveMap: u.color(m.EmissiveMap.Image), EmissiveSampler: sampler(m.EmissiveMap),
		})
	})
	return u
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
		return firstLevelOnly(s)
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
