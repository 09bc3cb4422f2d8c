//go:build (linux || darwin || windows) && (amd64 || arm64)

package wgpu

import (
	"runtime"

	"github.com/ebitengine/purego"
)

// Object is a pointer to one of the library's objects.
type Object = uintptr

// Func is the address of a C function.
type Func uintptr

// Call calls a function whose parameters are all integers or pointers. A Go
// pointer must be converted to uintptr in the call's own argument list.
//
//go:uintptrescapes
func (f Func) Call(args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(uintptr(f), args...)
	return result
}

// C holds the library's functions, once Load has succeeded.
var C Functions

// Functions has a field for each function in use, named as in C less "wgpu".
type Functions struct {
	CreateInstance, GenerateReport                                    Func
	InstanceEnumerateAdapters, InstanceCreateSurface, InstanceRelease Func

	AdapterGetInfo, AdapterInfoFreeMembers, AdapterGetLimits Func
	AdapterHasFeature, AdapterRequestDevice, AdapterRelease  Func

	DeviceGetQueue, DeviceGetLimits, DevicePoll, DeviceDestroy, DeviceRelease Func

	QueueWriteBuffer, QueueWriteTexture, QueueSubmitForIndex Func
	QueueGetTimestampPeriod, QueueRelease                    Func

	BufferMapAsync, BufferGetConstMappedRange, BufferUnmap Func

	DeviceCreateBuffer, BufferRelease                                       Func
	DeviceCreateTexture, TextureRelease                                     Func
	TextureCreateView, TextureViewRelease                                   Func
	DeviceCreateSampler, SamplerRelease                                     Func
	DeviceCreateShaderModule, ShaderModuleRelease                           Func
	DeviceCreateBindGroupLayout, BindGroupLayoutRelease                     Func
	DeviceCreatePipelineLayout, PipelineLayoutRelease                       Func
	DeviceCreateBindGroup, BindGroupRelease                                 Func
	DeviceCreateRenderPipeline, RenderPipelineRelease                       Func
	DeviceCreateComputePipeline, ComputePipelineRelease                     Func
	DeviceCreateQuerySet, QuerySetRelease                                   Func
	DeviceCreateCommandEncoder, CommandEncoderRelease, CommandBufferRelease Func

	CommandEncoderBeginRenderPass, CommandEncoderBeginComputePass        Func
	CommandEncoderCopyBufferToBuffer, CommandEncoderCopyTextureToTexture Func
	CommandEncoderCopyBufferToTexture, CommandEncoderCopyTextureToBuffer Func
	CommandEncoderClearBuffer, CommandEncoderResolveQuerySet             Func
	CommandEncoderPopDebugGroup, CommandEncoderFinish                    Func

	RenderPassEncoderSetPipeline, RenderPassEncoderSetBindGroup                   Func
	RenderPassEncoderSetVertexBuffer, RenderPassEncoderSetIndexBuffer             Func
	RenderPassEncoderDraw, RenderPassEncoderDrawIndexed                           Func
	RenderPassEncoderDrawIndirect, RenderPassEncoderDrawIndexedIndirect           Func
	RenderPassEncoderSetViewport, RenderPassEncoderSetScissorRect                 Func
	RenderPassEncoderSetBlendConstant, RenderPassEncoderSetStencilReference       Func
	RenderPassEncoderMultiDrawIndirect, RenderPassEncoderMultiDrawIndexedIndirect Func
	RenderPassEncoderBeginOcclusionQuery, RenderPassEncoderEndOcclusionQuery      Func
	RenderPassEncoderExecuteBundles                                               Func
	RenderPassEncoderEnd, RenderPassEncoderRelease                                Func

	ComputePassEncoderSetPipeline, ComputePassEncoderSetBindGroup                      Func
	ComputePassEncoderDispatchWorkgroups, ComputePassEncoderDispatchWorkgroupsIndirect Func
	ComputePassEncoderEnd, ComputePassEncoderRelease                                   Func

	DeviceCreateRenderBundleEncoder, RenderBundleRelease                    Func
	RenderBundleEncoderSetPipeline, RenderBundleEncoderSetBindGroup         Func
	RenderBundleEncoderSetVertexBuffer, RenderBundleEncoderSetIndexBuffer   Func
	RenderBundleEncoderDraw, RenderBundleEncoderDrawIndexed                 Func
	RenderBundleEncoderDrawIndirect, RenderBundleEncoderDrawIndexedIndirect Func
	RenderBundleEncoderFinish, RenderBundleEncoderRelease                   Func

	SurfaceGetCapabilities, SurfaceCapabilitiesFreeMembers, SurfaceConfigure Func
	SurfaceGetCurrentTexture, SurfacePresent, SurfaceRelease                 Func
}

// These pass a struct or a float by value, which each calling convention does
// in its own way. purego does that for us, but it allocates.
var (
	RequestDevice           func(adapter Object, descriptor *DeviceDescriptor, callback CallbackInfo)
	MapAsync                func(buffer Object, mode, offset, size uint64, callback CallbackInfo)
	FreeAdapterInfo         func(AdapterInfo)
	FreeSurfaceCapabilities func(SurfaceCapabilities)
	TimestampPeriod         func(queue Object) float32
	setViewport             func(pass Object, x, y, width, height, minDepth, maxDepth float32)
)

func bindByValue() {
	purego.RegisterFunc(&RequestDevice, uintptr(C.AdapterRequestDevice))
	purego.RegisterFunc(&MapAsync, uintptr(C.BufferMapAsync))
	purego.RegisterFunc(&FreeAdapterInfo, uintptr(C.AdapterInfoFreeMembers))
	purego.RegisterFunc(&FreeSurfaceCapabilities, uintptr(C.SurfaceCapabilitiesFreeMembers))
	purego.RegisterFunc(&TimestampPeriod, uintptr(C.QueueGetTimestampPeriod))
	purego.RegisterFunc(&setViewport, uintptr(C.RenderPassEncoderSetViewport))
}

// win64 is the one convention here that passes a 16-byte struct by reference
// rather than in two registers, and that numbers floats and integers together.
const win64 = runtime.GOOS == "windows" && runtime.GOARCH == "amd64"
