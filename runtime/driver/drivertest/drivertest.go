// Package drivertest is the conformance suite for drivers. It calls every
// method and runs every operation, and checks the bytes that come back. It runs
// under GOOS=js too. If the device has Destroy() and Live() int, it also tests loss and leaks.
// It has no surface: Rig makes the pipelines and passes for a test of one.
package drivertest

import (
	"slices"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Run tests the devices that open returns, and closes them. A test is skipped if the
// device lacks an optional ability, or answers with an error that wraps errors.ErrUnsupported.
//
// Two more methods of the device are tested where they exist: Destroy(), which
// loses it, and Live() int, which counts its objects.
func Run(t *testing.T, open func(testing.TB) driver.Device) {
	run(t, open, func(string) bool { return true })
}

// RunStrict is Run for a driver that has every ability: a test that would be skipped fails, unless it is named.
func RunStrict(t *testing.T, open func(testing.TB) driver.Device, maySkip ...string) {
	run(t, open, func(name string) bool { return slices.Contains(maySkip, name) })
}

// HardwareTests names the tests of features that some GPUs lack.
var HardwareTests = []string{"CompressedTexture", "FormatTiers", "IndirectFirstInstance", "Timestamps"}

func run(t *testing.T, open func(testing.TB) driver.Device, maySkip func(name string) bool) {
	shared := open(t)
	defer shared.Close()
	for i, test := range slices.Concat(sharedDeviceTests, ownDeviceTests) {
		t.Run(test.name, func(t *testing.T) {
			defer func() {
				if t.Skipped() && !maySkip(test.name) {
					t.Error("the driver has lost this ability")
				}
			}()
			device := shared
			if i >= len(sharedDeviceTests) {
				device = open(t)
				t.Cleanup(func() { device.Close() })
			}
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
	{"NewTextures", testNewTextures},
	{"Dispatch", testDispatch},
	{"DispatchIndirect", testDispatchIndirect},
	{"Overrides", testOverrides},
	{"DynamicOffsets", testDynamicOffsets},
	{"StorageTexture", testStorageTexture},
	{"FormatTiers", testFormatTiers},
	{"Sampler", testSampler},
	{"SamplerLevels", testSamplerLevels},
	{"LoadAndClear", testLoadAndClear},
	{"Draw", testDraw},
	{"VertexBuffers", testVertexBuffers},
	{"DrawIndexed", testDrawIndexed},
	{"DrawIndirect", testDrawIndirect},
	{"MultiDraw", testMultiDraw},
	{"IndirectFirstInstance", testIndirectFirstInstance},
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
	{"DiscardedSlice", testDiscardedSlice},
	{"Twins", testTwins},
	{"Bundle", testBundle},
	{"Timestamps", testTimestamps},
	{"Occlusion", testOcclusion},
	{"PolledReads", testPolledReads},
	{"LongList", testLongList},
	{"SeveralSubmissions", testSeveralSubmissions},
	{"ReleaseInFlight", testReleaseInFlight},
	{"Context", testContext},
	{"ShaderError", testShaderError},
	{"InvalidObjects", testInvalidObjects},
	{"InvalidCommands", testInvalidCommands},
	{"InvalidBundle", testInvalidBundle},
	{"Goroutines", testGoroutines},
	{"BusyDevice", testBusyDevice},
}

var ownDeviceTests = []test{
	{"Live", testLive},
	{"Close", testClose},
	{"Loss", testLoss},
}
