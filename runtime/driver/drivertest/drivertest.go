// Package drivertest is the conformance suite for drivers. It calls every
// method and runs every operation, and checks the bytes that come back.
package drivertest

import (
	"testing"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Run tests the devices that open returns, and closes them. A test is skipped
// if the driver answers with an error that wraps errors.ErrUnsupported.
//
// Two optional methods of the device are tested where they exist: Destroy(),
// which loses it, and Live() int, which counts its objects.
func Run(t *testing.T, open func(testing.TB) driver.Device) {
	shared := open(t)
	defer shared.Close()
	for _, test := range sharedDeviceTests {
		t.Run(test.name, func(t *testing.T) { test.run(NewRig(t, shared)) })
	}
	for _, test := range ownDeviceTests {
		t.Run(test.name, func(t *testing.T) {
			device := open(t)
			t.Cleanup(func() { device.Close() })
			test.run(NewRig(t, device))
		})
	}
}

type test struct {
	name string
	run  func(*Rig)
}

var sharedDeviceTests = []test{
	{"Info", testInfo},
	{"WriteBuffer", testWriteBuffer},
	{"CopyBuffer", testCopyBuffer},
	{"ClearBuffer", testClearBuffer},
	{"WriteTexture", testWriteTexture},
	{"CompressedTexture", testCompressedTexture},
	{"TextureCopies", testTextureCopies},
	{"Dispatch", testDispatch},
	{"DispatchIndirect", testDispatchIndirect},
	{"Overrides", testOverrides},
	{"DynamicOffsets", testDynamicOffsets},
	{"WorkgroupZeroing", testWorkgroupZeroing},
	{"StorageTexture", testStorageTexture},
	{"Sampler", testSampler},
	{"LoadAndClear", testLoadAndClear},
	{"Draw", testDraw},
	{"VertexBuffers", testVertexBuffers},
	{"DrawIndexed", testDrawIndexed},
	{"DrawIndirect", testDrawIndirect},
	{"Cull", testCull},
	{"Viewport", testViewport},
	{"Scissor", testScissor},
	{"BlendAndMask", testBlendAndMask},
	{"BlendConstant", testBlendConstant},
	{"Depth", testDepth},
	{"DepthOnlyAndComparison", testDepthOnlyAndComparison},
	{"Stencil", testStencil},
	{"SeveralTargets", testSeveralTargets},
	{"Resolve", testResolve},
	{"MipAndLayerTarget", testMipAndLayerTarget},
	{"SliceTarget", testSliceTarget},
	{"Bundle", testBundle},
	{"Timestamps", testTimestamps},
	{"LongList", testLongList},
	{"ReleaseInFlight", testReleaseInFlight},
	{"Context", testContext},
	{"ShaderError", testShaderError},
	{"InvalidObjects", testInvalidObjects},
	{"InvalidCommands", testInvalidCommands},
	{"InvalidBundle", testInvalidBundle},
	{"Goroutines", testGoroutines},
}

var ownDeviceTests = []test{
	{"Live", testLive},
	{"Close", testClose},
	{"Loss", testLoss},
}
