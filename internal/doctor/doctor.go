// Package doctor is the command doctor. It reports what a machine has for running programs, and how to mend what it lacks.
package doctor

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/wgslgen/wgslgen/internal/wgpulib"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native"
)

const installGo = "install Go from https://go.dev/dl, and put it on the PATH"

// A report is printed line by line, so that a driver that ends the process leaves the lines before it.
type report struct{ io.Writer }

// line prints a fact under a label. Its further lines are indented to match.
func (r report) line(label, format string, args ...any) {
	const width = 13
	text := strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "\n"+strings.Repeat(" ", width))
	fmt.Fprintf(r, "%-*s%s\n", width, label, text)
}

func (r report) mend(remedy string) { r.line("  to mend", "%s", remedy) }

// Run prints the report, and says whether a program can draw here. A program needs neither Go nor a window for that.
func Run(ctx context.Context, w io.Writer, version string) (canDraw bool) {
	r := report{w}
	r.line("wgslgen", "%s, built by %s for %s/%s", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	r.goCommand(ctx)
	r.environment()
	r.window(ctx)
	return r.library() && r.gpus() && r.pixel(ctx, native.Driver{})
}

func (r report) goCommand(ctx context.Context) {
	out, err := exec.CommandContext(ctx, "go", "version").Output()
	if err != nil {
		r.line("go", "%v", err)
		r.mend(installGo)
		return
	}
	r.line("go", "%s", strings.TrimPrefix(strings.TrimSpace(string(out)), "go version "))
}

// environment prints the variables that steer the library, the choice of a GPU or a window. A URL is left out, as it may hold a password.
func (r report) environment() {
	steering := []string{"WGSLGEN_", "WGPU_", "VK_", "LP_", "CGO_ENABLED=", "CONDA_PREFIX=", "DISPLAY=", "WAYLAND_DISPLAY="}
	for _, setting := range slices.Sorted(slices.Values(os.Environ())) {
		if slices.ContainsFunc(steering, func(prefix string) bool { return strings.HasPrefix(setting, prefix) }) && !strings.Contains(setting, "://") {
			r.line("variable", "%s", setting)
		}
	}
}

func (r report) window(ctx context.Context) {
	switch err := CheckWindow(ctx); {
	case err != nil:
		r.line("window", "cannot be built: %v", err)
		r.mend(WindowRemedy(err))
	case runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "":
		r.line("window", "can be built, but there is no display")
		r.mend("run the program on a desktop, or through `ssh -X` or `xvfb-run`")
	default:
		r.line("window", "can be built")
	}
}

func (r report) library() (found bool) {
	library, refusals := wgpulib.Find(nil)
	found = library.Path != ""
	if found {
		r.line("wgpu-native", "%s, at %s", wgpulib.Version, library.Path)
	} else {
		r.line("wgpu-native", "%s is missing", wgpulib.Version)
	}
	for _, refusal := range refusals {
		r.line("  tried", "%s: %v", refusal.Path, refusal.Cause)
	}
	if !found {
		r.mend(wgpulib.Advice())
	}
	return found
}

func (r report) gpus() (found bool) {
	gpus, err := native.Driver{AllowFaulty: true}.GPUs()
	if err != nil {
		r.line("GPU", "%v", err)
		return false
	}
	if !slices.ContainsFunc(gpus, func(gpu native.GPU) bool { return gpu.Kind == native.Software }) {
		software, _ := native.Driver{Software: true, AllowFaulty: true}.GPUs() // which the driver does not load beside a real GPU unless it is asked
		gpus = append(gpus, software...)
	}
	for _, gpu := range gpus {
		r.line("GPU", "%s: %s, on %s, with the driver %s", gpu.Name, gpu.Kind, gpu.Backend, gpu.Driver)
		for _, fault := range gpu.Faults() {
			r.line("  fault", "%s", fault)
		}
	}
	switch {
	case len(gpus) == 0:
		r.line("GPU", "there is none")
		r.mend(driverRemedy())
	case runtime.GOOS == "linux" && gpus[0].Kind == native.Software && wgpulib.MayHaveHardware():
		r.line("GPU", "the machine has a real one, but Vulkan does not offer it")
		r.mend(driverRemedy())
	}
	return len(gpus) > 0
}

// driverRemedy says how to get a GPU where none is found, or only a software one.
func driverRemedy() string {
	cache, _ := wgpulib.Cache() // without one, no lavapipe is found
	switch {
	case runtime.GOOS != "linux":
		return "install the newest driver from the GPU's maker, and the system's updates"
	case os.Getenv("VK_DRIVER_FILES")+os.Getenv("VK_ICD_FILENAMES") != "":
		return "unset VK_DRIVER_FILES VK_ICD_FILENAMES"
	case wgpulib.MayHaveHardware():
		return installCommand(mesaPackages) + "\nor for NVIDIA, install its own driver and run: " + installCommand(loaderPackages)
	case len(wgpulib.Manifests(filepath.Join(cache, wgpulib.LavapipeFolder))) > 0:
		return installCommand(loaderPackages)
	}
	return "wgslgen setup -software\nor with no conda: " + installCommand(mesaPackages)
}

func (r report) pixel(ctx context.Context, from driver.Driver) (right bool) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	dev, err := from.Open(ctx)
	if err != nil {
		r.line("pixel", "was not drawn: %v", err)
		return false
	}
	defer dev.Close()
	info := dev.Info()
	r.line("features", "%s", strings.Trim(fmt.Sprint(info.Features), "[]"))
	if err := checkPixel(ctx, dev); err != nil {
		r.line("pixel", "is wrong on %s: %v", info.Name, err)
		r.mend("update the GPU's driver, and report this output if that does not help")
		return false
	}
	r.line("pixel", "is right on %s", info.Name)
	return true
}
