//go:build !js

package browsertest

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("").Parse(pageSource))

// exitMark starts the console message that carries the exit status.
const exitMark = "browsertest: exit status "

// Exec runs a GOOS=js program in a new browser, and copies the console to out.
// args starts with the program's path. It fails unless the program exits with 0.
func Exec(ctx context.Context, args []string, out io.Writer) error {
	if firefox() != "" {
		return execInFirefox(ctx, args, out)
	}
	path, err := find()
	if err != nil {
		return err
	}
	tab, stop := launch(ctx, path)
	defer stop()
	return execIn(tab, args, out)
}

func execIn(tab context.Context, args []string, out io.Writer) error {
	mux, err := site(args, false)
	if err != nil {
		return err
	}
	server := httptest.NewServer(mux)
	defer server.Close()
	if err := chromedp.Do(tab,
		chromedp.ExposeFunc("browsertestScreenshot", screenshot),
		chromedp.ExposeFunc("browsertestViewport", viewport),
		chromedp.ExposeFunc("browsertestThreadTime", threadTime),
	); err != nil {
		return fmt.Errorf("starting Chromium: %w", err)
	}
	tab, stop := context.WithCancelCause(tab)
	defer stop(nil)
	console, crashes := chromedp.Console(tab), chromedp.Events(tab, inspector.TargetCrashed)
	go func() {
		for _, err := range crashes {
			stop(errors.Join(errors.New("the page crashed"), err))
		}
	}()
	if err := chromedp.Do(tab, chromedp.Navigate(server.URL)); err != nil {
		return err
	}
	for message, err := range console {
		switch {
		case err != nil:
			return errors.Join(err, context.Cause(tab))
		case message.IsException():
			return fmt.Errorf("the page failed: %s", message.Text)
		}
		if exited, err := relay(message.Text, out); exited {
			return err
		}
	}
	return errors.Join(errors.New("the page closed before the program ended"), context.Cause(tab))
}

// relay copies a line of the console to out, unless it tells of the program's exit.
func relay(line string, out io.Writer) (exited bool, err error) {
	status, exited := strings.CutPrefix(line, exitMark)
	if !exited {
		fmt.Fprintln(out, line)
	} else if status != "0" {
		err = errors.New("exit status " + status)
	}
	return exited, err
}

// site returns the handler of a page that runs the program.
func site(args []string, inFirefox bool) (*http.ServeMux, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOROOT: %w", err)
	}
	mux := http.NewServeMux()
	for name, path := range map[string]string{
		"GET /main.wasm":    args[0],
		"GET /wasm_exec.js": filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"),
	} {
		if _, err := os.Stat(path); err != nil {
			return nil, err
		}
		mux.HandleFunc(name, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) })
	}
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		_ = page.Execute(w, map[string]any{"args": args, "env": map[string]string{"CI": os.Getenv("CI")}, "exitMark": exitMark, "firefox": inFirefox})
	})
	return mux, nil
}

// screenshot returns the viewport as a PNG, and keeps it in $WGSLGEN_SCREENSHOTS if that is set.
func screenshot(ctx context.Context, name string) ([]byte, error) {
	png, err := chromedp.Run(ctx, chromedp.CaptureScreenshot())
	if dir := os.Getenv("WGSLGEN_SCREENSHOTS"); dir != "" && err == nil {
		err = os.WriteFile(filepath.Join(dir, strings.ReplaceAll(name, "/", "_")+".png"), png, 0o644)
	}
	return png, err
}

func viewport(ctx context.Context, v struct {
	Width, Height int64
	Scale         float64
}) (chromedp.Void, error) {
	return chromedp.Run(ctx, chromedp.EmulateViewport(v.Width, v.Height, chromedp.EmulateScale(v.Scale)))
}

// threadTime returns the CPU time of the page's main thread, in seconds.
func threadTime(ctx context.Context, _ chromedp.Void) (float64, error) {
	if _, err := chromedp.Call(ctx, performance.Enable, performance.EnableParams{}); err != nil {
		return 0, err
	}
	result, err := chromedp.Call(ctx, performance.GetMetrics, cdp.Empty{})
	for _, metric := range result.Metrics {
		if metric.Name == "ThreadTime" {
			return metric.Value, nil
		}
	}
	return 0, errors.Join(errors.New("the browser reports no ThreadTime"), err)
}
