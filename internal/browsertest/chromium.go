//go:build !js

package browsertest

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/wgslgen/wgslgen/internal/testenv"
)

// find returns the path of $WGSLGEN_CHROMIUM, or else of a Chromium on PATH.
func find() (string, error) {
	if path := os.Getenv("WGSLGEN_CHROMIUM"); path != "" {
		return exec.LookPath(path)
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("there is no chromium on PATH: install it, or set WGSLGEN_CHROMIUM")
}

// launch returns the chromedp context of a tab in a new Chromium, which has
// WebGPU on the CPU whatever the machine's GPU is.
func launch(ctx context.Context, path string) (context.Context, context.CancelFunc) {
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path),
		chromedp.WindowSize(1280, 900),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium refuses to run as root with one
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("force-color-profile", "srgb"),
		chromedp.Flag("enable-unsafe-webgpu", true),
		chromedp.Flag("use-webgpu-adapter", "swiftshader"),
		chromedp.Flag("enable-features", "Vulkan"),
		chromedp.Flag("use-vulkan", "swiftshader"),
		chromedp.Flag("use-angle", "swiftshader"),
	})...)
	ctx, closeTab := chromedp.NewContext(ctx)
	return ctx, func() {
		closeTab()
		stopBrowser()
	}
}

// Tab returns the chromedp context of a blank tab that lasts as long as the test.
func Tab(t testing.TB) context.Context {
	t.Helper()
	path, err := find()
	if err != nil {
		testenv.Missing(t, "a browser", err)
	}
	tab, stop := launch(context.Background(), path)
	t.Cleanup(stop)
	return tab
}
