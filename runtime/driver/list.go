package driver

// List is a whole frame. Commands refer to the other tables by index.
type List struct {
	Writes   []Write
	Commands []Command
	Passes   []Pass
	Copies   []Copy
}

// PassesPerSubmission is the most passes that a driver should give to WebGPU at once. On Metal, wgpu takes up to
// three command buffers for each, and hangs when 4,096 are waiting to be submitted (gfx-rs/wgpu#3084).
const PassesPerSubmission = 512

// Write is an upload to a buffer. Its offset and length are multiples of 4.
type Write struct {
	Buffer Handle
	Offset int
	Data   []byte
}

// Command is one WebGPU call, in 40 bytes that hold no pointer and no padding.
// What its fields mean is said at each Op.
type Command struct {
	Op     Op
	Slot   uint8
	Count  uint16
	Args   [MaxOffsets]uint32
	Handle Handle
}

// MaxOffsets is the most dynamic offsets that a group can have.
const MaxOffsets = 7

// Op is the operation of a Command. Floats in Args are float32 bits.
type Op uint8

// The operations. The first are for outside a pass.
const (
	BeginRenderPass     Op = iota + 1 // Args: index in Passes
	BeginComputePass                  // Args: index in Passes
	CopyBuffer                        // Args: index in Copies
	CopyTexture                       // Args: index in Copies
	CopyBufferToTexture               // Args: index in Copies
	CopyTextureToBuffer               // Args: index in Copies
	ClearBuffer                       // Handle; Args: offset, size
	ResolveTimestamps                 // Args: index in Copies, with From a query set, FromOffset the first and Size the count

	// In any pass.

	EndPass
	SetPipeline // Handle
	SetGroup    // Slot; Handle; Args: Count dynamic offsets

	// In a render pass.

	SetVertexBuffer     // Slot; Handle; Args: offset, size
	SetIndexBuffer      // Slot: an IndexSize; Handle; Args: offset, size
	Draw                // Args: vertices, instances, first vertex, first instance
	DrawIndexed         // Args: indices, instances, first index, base vertex (signed), first instance
	DrawIndirect        // Handle; Args: offset, count (see DrawCount)
	DrawIndexedIndirect // Handle; Args: offset, count (see DrawCount)
	SetViewport         // Args: x, y, width, height, min depth, max depth, as floats
	SetScissor          // Args: x, y, width, height
	SetBlendConstant    // Args: red, green, blue, alpha, as floats
	SetStencilReference // Args: the reference
	ExecuteBundle       // Handle

	// In a compute pass.

	Dispatch         // Args: x, y, z
	DispatchIndirect // Handle; Args: offset

	// Of an OcclusionQuerier.

	BeginOcclusion   // in a render pass; Args: index in its Occlusion, which the pass uses once
	EndOcclusion     // before the next BeginOcclusion and the pass's end
	ResolveOcclusion // outside a pass; as ResolveTimestamps
)

// DrawCount returns how many draws an indirect draw makes, where a count of 0
// means 1, and the bytes from the arguments of each to those of the next. A
// first instance other than 0 takes the feature "indirect-first-instance".
func (c *Command) DrawCount() (count, stride uint32) {
	if c.Op == DrawIndexedIndirect {
		return max(c.Args[1], 1), 20
	}
	return max(c.Args[1], 1), 16
}

// Pass describes a render pass, or by its label and timestamps a compute pass.
type Pass struct {
	Label  string
	Colors []ColorAttachment // by location; a gap has no View
	Depth  DepthAttachment   // there is none if it has no View
	// Timestamps, unless zero, gets the pass's start at FirstTimestamp and its end after that.
	Timestamps     Handle
	FirstTimestamp int
	// Occlusion, unless zero, is the query set of the pass's BeginOcclusion commands.
	Occlusion Handle
}

// Load is what a pass does with an attachment as it begins.
type Load uint8

// The load operations.
const (
	LoadNone     Load = iota // the format has no such aspect
	LoadClear                // clear it
	LoadKeep                 // load it
	LoadReadOnly             // neither a load nor a store operation is set
)

// Ops holds the operations on an attachment or on one of its aspects.
type Ops struct {
	Load  Load
	Store bool // or else discard
}

// NoSlice is the Slice of an attachment that is not 3D.
const NoSlice = -1

// ColorAttachment is a colour target of a pass.
type ColorAttachment struct {
	View, Resolve Handle
	Slice         int
	Ops
	Clear [4]float64
}

// DepthAttachment is the depth and stencil target of a pass.
type DepthAttachment struct {
	View           Handle
	Depth, Stencil Ops
	ClearDepth     float32
	ClearStencil   uint32
}

// TextureRegion is a box in one mip level of a texture.
type TextureRegion struct {
	Texture Handle
	Aspect  Aspect
	Mip     int
	Origin  [3]int
	Size    [3]int
}

// RowsPerImage returns the rows of blocks in each layer of the bytes that fill the region.
func (r *TextureRegion) RowsPerImage(bytes, bytesPerRow int) int {
	return (bytes + bytesPerRow - 1) / max(bytesPerRow, 1) / max(r.Size[2], 1)
}

// Copy holds the two sides of a copy. The Op says which fields count.
type Copy struct {
	From, To             Handle // buffers
	FromOffset, ToOffset int
	Size                 int // between buffers, in bytes

	FromTexture, ToTexture TextureRegion // of one size
	// BytesPerRow is a multiple of 256 and RowsPerImage counts rows of
	// blocks, between a buffer and a texture.
	BytesPerRow, RowsPerImage int
}
