//go:build !js

package browsertest

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed firefox.js
var firefoxScript string

// firefoxPreferences switch WebGPU on, whatever the GPU, and Firefox's own use of the network off.
const firefoxPreferences = `
user_pref("dom.webgpu.enabled", true);
user_pref("gfx.webgpu.ignore-blocklist", true);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
`

// firefox returns the Firefox that is to run in place of Chromium, or "".
func firefox() string { return os.Getenv("WGSLGEN_FIREFOX") }

// execInFirefox is Exec in a new Firefox, which takes its GPU from the system.
func execInFirefox(ctx context.Context, args []string, out io.Writer) error {
	mux, err := site(args, true)
	if err != nil {
		return err
	}
	profile, err := os.MkdirTemp("", "browsertest-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(profile)
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o666); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	address, console := make(chan string, 1), make(chan string)
	handleFirefox(ctx, mux, address, console)
	server := httptest.NewServer(mux)
	defer server.Close()
	defer stop()

	browser := exec.CommandContext(ctx, firefox(), "--headless", "--no-remote", "--profile", profile, "--window-size=1280,900",
		"--remote-debugging-port=0", "--remote-allow-origins="+server.URL, server.URL)
	log, logged := io.Pipe()
	browser.Stderr, browser.WaitDelay = logged, 5*time.Second
	if err := browser.Start(); err != nil {
		return fmt.Errorf("starting Firefox: %w", err)
	}
	go findAddress(log, address)
	ended := make(chan error, 1)
	go func() { ended <- errors.Join(browser.Wait(), logged.Close()) }()
	for {
		select {
		case err := <-ended:
			return errors.Join(errors.New("the browser closed before the program ended"), err)
		case line := <-console:
			if exited, err := relay(line, out); exited {
				stop()
				<-ended //nolint:errcheck // it was stopped, and is awaited so that the profile can be removed
				return err
			}
		}
	}
}

// handleFirefox serves firefox.js and what it calls, until a context ends.
func handleFirefox(ctx context.Context, mux *http.ServeMux, address <-chan string, console chan<- string) {
	mux.HandleFunc("GET /firefox.js", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "firefox.js", time.Time{}, strings.NewReader(firefoxScript))
	})
	mux.HandleFunc("GET /bidi", func(w http.ResponseWriter, _ *http.Request) {
		select {
		case url := <-address:
			fmt.Fprint(w, url)
		case <-ctx.Done():
		}
	})
	mux.HandleFunc("POST /console", func(_ http.ResponseWriter, r *http.Request) {
		line, _ := io.ReadAll(r.Body) // a browser that has gone is reported by its exit
		select {
		case console <- string(line):
		case <-ctx.Done():
		}
	})
}

// findAddress reads Firefox's log to its end, and sends the address on loopback that it takes commands at.
func findAddress(log io.Reader, address chan<- string) {
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if url, found := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); found {
			address <- url
			break
		}
	}
	_, _ = io.Copy(io.Discard, log)
}
