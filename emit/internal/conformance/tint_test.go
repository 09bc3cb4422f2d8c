//go:build !js

package conformance

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/wgslgen/wgslgen/internal/browsertest"
	"github.com/wgslgen/wgslgen/internal/testenv"
)

var dump = flag.String("dump", "", "write the shaders that lowering changes to this `file` as JSON, for another compiler to judge")

// A lowering is a shader before and after.
type lowering struct{ Name, Before, After string }

// judge is JavaScript that returns an error, or "", for the After of each lowering. It returns
// null where the Before is refused too, as when the browser lacks a feature.
const judge = `async lowerings => {
	window.device ??= await navigator.gpu.requestAdapter().then(a => a.requestDevice({requiredFeatures: a.features}));
	const fault = async code => {
		device.pushErrorScope("validation");
		device.createShaderModule({code});
		return (await device.popErrorScope())?.message ?? "";
	};
	return Promise.all(lowerings.map(async l => {
		const after = await fault(l.After);
		return after && await fault(l.Before) ? null : after;
	}));
}`

// blankPage returns a tab with a page that may use WebGPU.
func blankPage(t *testing.T) context.Context {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>") }))
	t.Cleanup(server.Close)
	tab := browsertest.Tab(t)
	if err := chromedp.Do(tab, chromedp.Navigate(server.URL)); err != nil {
		t.Fatal(err)
	}
	return tab
}

// evaluate calls an asynchronous function of JavaScript.
func evaluate[Result, Argument any](t *testing.T, tab context.Context, function string, argument Argument) Result {
	t.Helper()
	data, _ := json.Marshal(argument)
	result, err := chromedp.Run(tab, chromedp.Evaluate[Result](fmt.Sprintf("(%s)(%s)", function, data), chromedp.EvalAwaitPromise))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// TestLoweredInBrowser requires Tint to accept what drivers get, wherever it accepts what was written.
func TestLoweredInBrowser(t *testing.T) {
	var lowerings []lowering
	for _, c := range slices.Concat(validShaders(t), chosen(testenv.Corpus[trial](t, "execution.jsonl.gz"), 16)) {
		before := c.Source + probe
		if pkg, err := generate(before); err == nil && pkg.Modules[0].Desc.Source != before {
			lowerings = append(lowerings, lowering{c.Name, before, pkg.Modules[0].Desc.Source})
		}
	}
	if *dump != "" {
		data, _ := json.Marshal(lowerings)
		if err := os.WriteFile(*dump, data, 0o644); err != nil {
			t.Fatal(err)
		}
		t.Skipf("wrote %d shaders", len(lowerings))
	}
	accepted := judgeAll(t, blankPage(t), lowerings)
	t.Logf("Tint accepts %d of the %d shaders that lowering changes", accepted, len(lowerings))
	if accepted < len(lowerings)/2 {
		t.Error("the browser could judge too few")
	}
}

// judgeAll fails for each lowering that Tint refuses only after, and returns how many it accepts.
func judgeAll(t *testing.T, tab context.Context, lowerings []lowering) (accepted int) {
	for batch := range slices.Chunk(lowerings, 200) {
		for i, fault := range evaluate[[]*string](t, tab, judge, batch) {
			if fault != nil && *fault != "" {
				t.Errorf("%s: Tint refuses the lowered source: %s", batch[i].Name, *fault)
			} else if fault != nil {
				accepted++
			}
		}
	}
	return accepted
}
