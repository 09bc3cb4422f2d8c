package gltf

// document is the JSON of a file. A field is a pointer or a slice where leaving it out differs from zero.
type document struct {
	Asset                              struct{ Version, MinVersion string }
	ExtensionsUsed, ExtensionsRequired []string

	Scene  *int
	Scenes []struct{ Nodes []int }
	Nodes  []struct {
		Name                                 string
		Children                             []int
		Mesh, Skin                           *int
		Matrix, Translation, Rotation, Scale []float32
	}
	Skins []struct {
		Joints              []int
		InverseBindMatrices *int
	}
	Animations []animationJSON
	Meshes     []struct {
		Name       string
		Primitives []primitiveJSON
	}

	Materials []materialJSON
	Textures  []struct{ Source, Sampler *int }
	Samplers  []struct{ MagFilter, MinFilter, WrapS, WrapT int }
	Images    []struct {
		URI        string
		BufferView *int
	}

	Accessors   []accessorJSON
	BufferViews []struct{ Buffer, ByteOffset, ByteLength, ByteStride int }
	Buffers     []struct {
		URI        string
		ByteLength int
	}
}

type animationJSON struct {
	Name     string
	Channels []struct {
		Sampler int
		Target  struct {
			Node *int
			Path string
		}
	}
	Samplers []struct {
		Input, Output int
		Interpolation string
	}
}

type primitiveJSON struct {
	Attributes              map[string]int
	Indices, Material, Mode *int
	Targets                 []struct{}
}

type materialJSON struct {
	PBRMetallicRoughness struct {
		BaseColorFactor                            []float32
		MetallicFactor, RoughnessFactor            *float32
		BaseColorTexture, MetallicRoughnessTexture mapJSON
	}
	NormalTexture, OcclusionTexture, EmissiveTexture mapJSON

	EmissiveFactor []float32
	AlphaMode      string
	AlphaCutoff    *float32
	DoubleSided    bool
	Extensions     struct {
		Unlit    *struct{}                           `json:"KHR_materials_unlit"`
		Emissive struct{ EmissiveStrength *float32 } `json:"KHR_materials_emissive_strength"`
	}
}

type mapJSON struct {
	Index           *int
	TexCoord        int
	Scale, Strength *float32
	Extensions      struct {
		Transform struct {
			Offset, Scale []float32
			Rotation      float32
			TexCoord      *int
		} `json:"KHR_texture_transform"`
	}
}

type accessorJSON struct {
	elementsJSON
	Type       string
	Count      int
	Normalized bool
	Sparse     *struct {
		Count           int
		Indices, Values elementsJSON
	}
}

// elementsJSON says where a run of numbers is.
type elementsJSON struct {
	BufferView                *int
	ByteOffset, ComponentType int
}
