//go:build (linux || darwin || windows) && (amd64 || arm64)

package wgpu

// Each struct here mirrors the one of its name in webgpu.h or wgpu.h. Go and C
// lay such fields out alike on every supported system, and a test compares them.

// The structs of devices and surfaces.
type (
	// StringView is a string that Go passes to C.
	StringView struct {
		Data   *byte
		Length uintptr
	}
	// OwnedString is a StringView that C passes to Go.
	OwnedString   struct{ Data, Length uintptr }
	ChainedStruct struct {
		Next  *ChainedStruct
		SType uint32
	}
	// CallbackInfo is each of C's structs for a callback that has a mode.
	CallbackInfo struct {
		NextInChain                    uintptr
		Mode                           uint32
		Callback, Userdata1, Userdata2 uintptr
	}
	UncapturedErrorCallbackInfo struct{ NextInChain, Callback, Userdata1, Userdata2 uintptr }
	InstanceCapabilities        struct {
		NextInChain          uintptr
		TimedWaitAnyEnable   Bool
		TimedWaitAnyMaxCount uintptr
	}
	InstanceDescriptor struct {
		NextInChain *InstanceExtras
		Features    InstanceCapabilities
	}
	InstanceExtras struct {
		Chain                                                   ChainedStruct
		Backends, Flags                                         uint64
		Dx12ShaderCompiler, Gles3MinorVersion, GlFenceBehaviour uint32
		DxcPath                                                 StringView
		DxcMaxShaderModel, Dx12PresentationSystem               uint32
		BudgetForDeviceCreation, BudgetForDeviceLoss            uintptr
	}
	AdapterInfo struct {
		NextInChain                                  uintptr
		Vendor, Architecture, Device, Description    OwnedString
		BackendType, AdapterType, VendorID, DeviceID uint32
	}
	Limits struct {
		NextInChain                                                         uintptr
		MaxTextureDimension1D, MaxTextureDimension2D, MaxTextureDimension3D uint32
		MaxTextureArrayLayers, MaxBindGroups                                uint32
		MaxBindGroupsPlusVertexBuffers, MaxBindingsPerBindGroup             uint32
		MaxDynamicUniformBuffersPerPipelineLayout                           uint32
		MaxDynamicStorageBuffersPerPipelineLayout                           uint32
		MaxSampledTexturesPerShaderStage, MaxSamplersPerShaderStage         uint32
		MaxStorageBuffersPerShaderStage, MaxStorageTexturesPerShaderStage   uint32
		MaxUniformBuffersPerShaderStage                                     uint32
		MaxUniformBufferBindingSize, MaxStorageBufferBindingSize            uint64
		MinUniformBufferOffsetAlignment, MinStorageBufferOffsetAlignment    uint32
		MaxVertexBuffers                                                    uint32
		MaxBufferSize                                                       uint64
		MaxVertexAttributes, MaxVertexBufferArrayStride                     uint32
		MaxInterStageShaderVariables                                        uint32
		MaxColorAttachments, MaxColorAttachmentBytesPerSample               uint32
		MaxComputeWorkgroupStorageSize, MaxComputeInvocationsPerWorkgroup   uint32
		MaxComputeWorkgroupSizeX, MaxComputeWorkgroupSizeY                  uint32
		MaxComputeWorkgroupSizeZ, MaxComputeWorkgroupsPerDimension          uint32
	}
	QueueDescriptor struct {
		NextInChain uintptr
		Label       StringView
	}
	DeviceDescriptor struct {
		NextInChain                 uintptr
		Label                       StringView
		RequiredFeatureCount        int
		RequiredFeatures            *uint32
		RequiredLimits              *Limits
		DefaultQueue                QueueDescriptor
		DeviceLostCallbackInfo      CallbackInfo
		UncapturedErrorCallbackInfo UncapturedErrorCallbackInfo
	}
	RegistryReport struct{ NumAllocated, NumKeptFromUser, NumReleasedFromUser, ElementSize int }
	HubReport      struct {
		Adapters, Devices, Queues, PipelineLayouts, ShaderModules    RegistryReport
		BindGroupLayouts, BindGroups, CommandBuffers, RenderBundles  RegistryReport
		RenderPipelines, ComputePipelines, PipelineCaches, QuerySets RegistryReport
		Buffers, Textures, TextureViews, Samplers                    RegistryReport
	}
	GlobalReport struct {
		Surfaces RegistryReport
		Hub      HubReport
	}
	SurfaceDescriptor struct {
		NextInChain *ChainedStruct
		Label       StringView
	}
	SurfaceSourceMetalLayer struct {
		Chain ChainedStruct
		Layer uintptr
	}
	SurfaceSourceWindowsHWND struct {
		Chain           ChainedStruct
		Hinstance, Hwnd uintptr
	}
	SurfaceSourceXlibWindow struct {
		Chain           ChainedStruct
		Display, Window uintptr
	}
	SurfaceSourceWaylandSurface struct {
		Chain            ChainedStruct
		Display, Surface uintptr
	}
	SurfaceCapabilities struct {
		NextInChain      uintptr
		Usages           uint64
		FormatCount      int
		Formats          uintptr
		PresentModeCount int
		PresentModes     uintptr
		AlphaModeCount   int
		AlphaModes       uintptr
	}
	SurfaceConfiguration struct {
		NextInChain            uintptr
		Device                 Object
		Format                 uint32
		Usage                  uint64
		Width, Height          uint32
		ViewFormatCount        int
		ViewFormats            *uint32
		AlphaMode, PresentMode uint32
	}
	SurfaceTexture struct {
		NextInChain uintptr
		Texture     Object
		Status      uint32
	}
)

// The structs that describe objects.
type (
	BufferDescriptor struct {
		NextInChain      uintptr
		Label            StringView
		Usage, Size      uint64
		MappedAtCreation Bool
	}
	Extent3D          struct{ Width, Height, DepthOrArrayLayers uint32 }
	Origin3D          struct{ X, Y, Z uint32 }
	TextureDescriptor struct {
		NextInChain                        uintptr
		Label                              StringView
		Usage                              uint64
		Dimension                          uint32
		Size                               Extent3D
		Format, MipLevelCount, SampleCount uint32
		ViewFormatCount                    int
		ViewFormats                        *uint32
	}
	TextureViewDescriptor struct {
		NextInChain                     uintptr
		Label                           StringView
		Format, Dimension               uint32
		BaseMipLevel, MipLevelCount     uint32
		BaseArrayLayer, ArrayLayerCount uint32
		Aspect                          uint32
		Usage                           uint64
	}
	SamplerDescriptor struct {
		NextInChain                              uintptr
		Label                                    StringView
		AddressModeU, AddressModeV, AddressModeW uint32
		MagFilter, MinFilter, MipmapFilter       uint32
		LodMinClamp, LodMaxClamp                 float32
		Compare                                  uint32
		MaxAnisotropy                            uint16
	}
	QuerySetDescriptor struct {
		NextInChain uintptr
		Label       StringView
		Type, Count uint32
	}
	BufferBindingLayout struct {
		NextInChain      uintptr
		Type             uint32
		HasDynamicOffset Bool
		MinBindingSize   uint64
	}
	SamplerBindingLayout struct {
		NextInChain uintptr
		Type        uint32
	}
	TextureBindingLayout struct {
		NextInChain               uintptr
		SampleType, ViewDimension uint32
		Multisampled              Bool
	}
	StorageTextureBindingLayout struct {
		NextInChain                   uintptr
		Access, Format, ViewDimension uint32
	}
	BindGroupLayoutEntry struct {
		NextInChain    uintptr
		Binding        uint32
		Visibility     uint64
		Buffer         BufferBindingLayout
		Sampler        SamplerBindingLayout
		Texture        TextureBindingLayout
		StorageTexture StorageTextureBindingLayout
	}
	BindGroupLayoutDescriptor struct {
		NextInChain uintptr
		Label       StringView
		EntryCount  int
		Entries     *BindGroupLayoutEntry
	}
	PipelineLayoutDescriptor struct {
		NextInChain          uintptr
		Label                StringView
		BindGroupLayoutCount int
		BindGroupLayouts     *Object
	}
	BindGroupEntry struct {
		NextInChain          uintptr
		Binding              uint32
		Buffer               Object
		Offset, Size         uint64
		Sampler, TextureView Object
	}
	BindGroupDescriptor struct {
		NextInChain uintptr
		Label       StringView
		Layout      Object
		EntryCount  int
		Entries     *BindGroupEntry
	}
	ShaderSourceWGSL struct {
		Chain ChainedStruct
		Code  StringView
	}
	ShaderModuleDescriptor struct {
		NextInChain *ShaderSourceWGSL
		Label       StringView
	}
	ConstantEntry struct {
		NextInChain uintptr
		Key         StringView
		Value       float64
	}
	ProgrammableStageDescriptor struct {
		NextInChain   uintptr
		Module        Object
		EntryPoint    StringView
		ConstantCount int
		Constants     *ConstantEntry
	}
	ComputePipelineDescriptor struct {
		NextInChain uintptr
		Label       StringView
		Layout      Object
		Compute     ProgrammableStageDescriptor
	}
	VertexAttribute struct {
		Format         uint32
		Offset         uint64
		ShaderLocation uint32
	}
	VertexBufferLayout struct {
		StepMode       uint32
		ArrayStride    uint64
		AttributeCount int
		Attributes     *VertexAttribute
	}
	VertexState struct {
		ProgrammableStageDescriptor
		BufferCount int
		Buffers     *VertexBufferLayout
	}
	PrimitiveState struct {
		NextInChain                                     uintptr
		Topology, StripIndexFormat, FrontFace, CullMode uint32
		UnclippedDepth                                  Bool
	}
	StencilFaceState  struct{ Compare, FailOp, DepthFailOp, PassOp uint32 }
	DepthStencilState struct {
		NextInChain                         uintptr
		Format                              uint32
		DepthWriteEnabled                   Bool
		DepthCompare                        uint32
		StencilFront, StencilBack           StencilFaceState
		StencilReadMask, StencilWriteMask   uint32
		DepthBias                           int32
		DepthBiasSlopeScale, DepthBiasClamp float32
	}
	MultisampleState struct {
		NextInChain            uintptr
		Count, Mask            uint32
		AlphaToCoverageEnabled Bool
	}
	BlendComponent   struct{ Operation, SrcFactor, DstFactor uint32 }
	BlendState       struct{ Color, Alpha BlendComponent }
	ColorTargetState struct {
		NextInChain uintptr
		Format      uint32
		Blend       *BlendState
		WriteMask   uint64
	}
	FragmentState struct {
		ProgrammableStageDescriptor
		TargetCount int
		Targets     *ColorTargetState
	}
	RenderPipelineDescriptor struct {
		NextInChain  uintptr
		Label        StringView
		Layout       Object
		Vertex       VertexState
		Primitive    PrimitiveState
		DepthStencil *DepthStencilState
		Multisample  MultisampleState
		Fragment     *FragmentState
	}
)

// The structs of commands.
type (
	RenderPassColorAttachment struct {
		NextInChain     uintptr
		View            Object
		DepthSlice      uint32
		ResolveTarget   Object
		LoadOp, StoreOp uint32
		ClearValue      [4]float64
	}
	RenderPassDepthStencilAttachment struct {
		View                                             Object
		DepthLoadOp, DepthStoreOp                        uint32
		DepthClearValue                                  float32
		DepthReadOnly                                    Bool
		StencilLoadOp, StencilStoreOp, StencilClearValue uint32
		StencilReadOnly                                  Bool
	}
	// PassTimestampWrites serves render and compute passes.
	PassTimestampWrites struct {
		QuerySet                                       Object
		BeginningOfPassWriteIndex, EndOfPassWriteIndex uint32
	}
	RenderPassDescriptor struct {
		NextInChain            uintptr
		Label                  StringView
		ColorAttachmentCount   int
		ColorAttachments       *RenderPassColorAttachment
		DepthStencilAttachment *RenderPassDepthStencilAttachment
		OcclusionQuerySet      Object
		TimestampWrites        *PassTimestampWrites
	}
	ComputePassDescriptor struct {
		NextInChain     uintptr
		Label           StringView
		TimestampWrites *PassTimestampWrites
	}
	RenderBundleEncoderDescriptor struct {
		NextInChain                     uintptr
		Label                           StringView
		ColorFormatCount                int
		ColorFormats                    *uint32
		DepthStencilFormat, SampleCount uint32
		DepthReadOnly, StencilReadOnly  Bool
	}
	RenderBundleDescriptor struct {
		NextInChain uintptr
		Label       StringView
	}
	TexelCopyBufferLayout struct {
		Offset                    uint64
		BytesPerRow, RowsPerImage uint32
	}
	TexelCopyBufferInfo struct {
		Layout TexelCopyBufferLayout
		Buffer Object
	}
	TexelCopyTextureInfo struct {
		Texture  Object
		MipLevel uint32
		Origin   Origin3D
		Aspect   uint32
	}
)
