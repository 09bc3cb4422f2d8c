//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/internal/wgpulib"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

var (
	oldLavapipe = GPU{Name: "llvmpipe (LLVM 15.0.6, 256 bits)", Driver: "Mesa 22.3.6 (LLVM 15.0.6)", Kind: Software}
	newLavapipe = GPU{Name: "llvmpipe (LLVM 23.1.1, 256 bits)", Driver: "Mesa 26.2.3 (LLVM 23.1.1)", Kind: Software}
)

func TestRanking(t *testing.T) {
	const old, recent, integrated, headless, discrete = 1, 2, 3, 4, 5
	machine := []adapter{
		{oldLavapipe, old}, {newLavapipe, recent}, {GPU{Name: "Intel Xe", Driver: "Mesa 27.0.0", Kind: Integrated}, integrated},
		{GPU{Name: "NVIDIA H100", Kind: Discrete}, headless}, {GPU{Name: "NVIDIA RTX", Kind: Discrete}, discrete},
	}
	desktop := map[wgpu.Object]bool{old: true, recent: true, integrated: true, discrete: true}
	for _, test := range []struct {
		driver   Driver
		presents map[wgpu.Object]bool
		want     []wgpu.Object
	}{
		{Driver{AllowFaulty: true}, nil, []wgpu.Object{headless, discrete, integrated, recent, old}},
		{Driver{}, desktop, []wgpu.Object{discrete, integrated, headless, recent}},
		{Driver{LowPower: true}, desktop, []wgpu.Object{integrated, discrete, headless, recent}},
		{Driver{Software: true}, desktop, []wgpu.Object{recent}},
		{Driver{Name: "nvidia"}, desktop, []wgpu.Object{discrete, headless}},
		{Driver{Name: "nvidia", Software: true}, desktop, nil},
	} {
		var got []wgpu.Object
		for _, a := range test.driver.rank(machine, test.presents) {
			got = append(got, a.object)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%+v ranks %v, want %v", test.driver, got, test.want)
		}
	}
}

func TestEachListedGPUOpens(t *testing.T) {
	first := open(t).Info().Name
	gpus, err := Driver{}.GPUs()
	if err != nil || len(gpus) == 0 || gpus[0].Name != first {
		t.Fatalf("the GPUs are %v (%v), and Open took %q", gpus, err, first)
	}
	for _, gpu := range gpus {
		d := testenv.Device(t, Driver{Name: strings.ToUpper(gpu.Name), Software: gpu.Kind == Software})
		if name := d.Info().Name; name != gpu.Name {
			t.Errorf("asking for %q gave %q", gpu.Name, name)
		}
	}
	_, err = Driver{Name: "Voodoo"}.Open(t.Context())
	wantError(t, err, `there is no GPU with "Voodoo" in its name: this machine has "`)
	wantError(t, err, first)
}

// TestInstalledLavapipeIsTaken holds where `wgslgen setup` has had conda, and the user has chosen no Vulkan driver.
func TestInstalledLavapipeIsTaken(t *testing.T) {
	open(t)
	cache, _ := wgpulib.Cache()
	if _, err := os.Stat(cache + "/" + wgpulib.LavapipeFolder); err != nil || wgpulib.MayHaveHardware() || os.Getenv("VK_DRIVER_FILES")+os.Getenv("VK_ICD_FILENAMES") != "" {
		t.Skip("another GPU may come first")
	}
	if gpus, err := (Driver{}).GPUs(); err != nil || !strings.HasPrefix(gpus[0].Driver, "Mesa "+wgpulib.LavapipeVersion) {
		t.Errorf("the GPUs are %v (%v)", gpus, err)
	}
}

func TestPresentersAreFound(t *testing.T) {
	open(t)
	if runtime.GOOS != "linux" {
		t.Skip("every GPU of this system presents")
	}
	if testenv.OnDisplay(t) == nil {
		return
	}
	s, software := Driver{Software: true}.candidates()
	defer s.release()
	if len(software) == 0 {
		t.Skip("only a software GPU is sure to draw on Xvfb")
	}
	if !s.presenters()[software[0].object] {
		t.Errorf("%s is not found to present", software[0].Name)
	}
}

func TestQuirks(t *testing.T) {
	for gpu, want := range map[GPU]desc.Quirks{
		oldLavapipe: desc.IndirectIgnoresIndexOffset, {Name: "llvmpipe"}: desc.IndirectIgnoresIndexOffset, newLavapipe: 0,
		{Name: "AMD Radeon", Driver: "Mesa 22.3.6"}: 0, {Backend: "d3d12"}: desc.StencilReadsWrong,
		{Backend: "vulkan", Vendor: nvidia}: desc.StencilUploadsStray,
	} {
		if got := gpu.quirks() &^ (desc.ReadStorageIsExclusive | desc.WantsNativeEdits | desc.LacksBGRAVertices); got != want {
			t.Errorf("%v has the quirks %b, want %b", gpu, got, want)
		}
	}
}

func TestFaults(t *testing.T) {
	for gpu, want := range map[GPU]string{oldLavapipe: "loop", newLavapipe: "mappings", {Backend: "d3d12"}: "stencil aspect", {Name: "AMD Radeon"}: ""} {
		if got := strings.Join(gpu.Faults(), " "); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%v has the faults %q", gpu, got)
		}
	}
}

// TestLimitsOfMetal has binding sizes whose value would be "undefined" in a narrower field.
func TestLimitsOfMetal(t *testing.T) {
	limits := limitsOf(&wgpu.Limits{MaxStorageBufferBindingSize: math.MaxUint32, MaxBufferSize: math.MaxUint64, MaxBindGroups: math.MaxUint32})
	for name, want := range (desc.Limits{"maxStorageBufferBindingSize": math.MaxUint32, "maxBufferSize": 256 << 20, "maxBindGroups": 4}) {
		if got := limits.Get(name); got != want {
			t.Errorf("%s is %d, want %d", name, got, want)
		}
	}
}
