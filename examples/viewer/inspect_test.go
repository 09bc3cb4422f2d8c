//go:build !js

package main

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/wgslgen/wgslgen/internal/browsertest"
	"github.com/wgslgen/wgslgen/runtime/inspect"
)

// inspected is the inspector's page of a viewer that stands still, in Chromium.
type inspected struct {
	t   *testing.T
	tab context.Context
}

// pageHelpers are for the scripts of the test.
const pageHelpers = `
	window.$ = selector => document.querySelector(selector);
	window.pass = name => [...$("#passes").children].find(row => row.querySelector(".name").textContent === name);
	window.pixel = (x, y) => $("#picture").getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3).join();
	window.enter = (input, value) => { input.value = value; input.dispatchEvent(new Event("change")); };`

func inspectViewer(t *testing.T, s session) inspected {
	tab := browsertest.Tab(t)
	page, err := inspect.Serve(s.Frame(), "")
	must(t, err)
	rendering := make(chan error, 1)
	go func() {
		var err error
		for err == nil && page.Wait(context.Background()) == nil {
			err = s.Show(s.screen, 0)
		}
		rendering <- err
	}()
	t.Cleanup(func() {
		must(t, page.Close())
		must(t, <-rendering)
	})
	must(t, chromedp.Do(tab, chromedp.EmulateViewport(1280, 720), chromedp.Navigate(page.URL())))
	p := inspected{t, tab}
	p.do(pageHelpers)
	return p
}

func (p inspected) do(script string) {
	p.t.Helper()
	_, err := chromedp.Run(p.tab, chromedp.Evaluate[bool](script+"; true"))
	must(p.t, err)
}

// await waits until an expression is true in the page.
func (p inspected) await(condition string) {
	p.t.Helper()
	_, err := chromedp.Run(p.tab, chromedp.Poll[bool]("Boolean("+condition+")", chromedp.WithPollingTimeout(time.Minute)))
	if err != nil {
		text, _ := chromedp.Run(p.tab, chromedp.Evaluate[string]("document.body.innerText"))
		p.t.Fatalf("%s: %v. The page says:\n%s", condition, err, text)
	}
}

func TestInspectorInChromium(t *testing.T) {
	s := newSession(t, stillLife())
	const x, y = width / 2, height / 2
	want := s.shot(t, "", 0, 2).NRGBAAt(x, y)
	p := inspectViewer(t, s)
	isAsDrawn := fmt.Sprintf(`pixel(%d, %d) === "%d,%d,%d"`, x, y, want.R, want.G, want.B)
	p.await(isAsDrawn)
	p.do(`window.drawn = $("#picture").toDataURL()`)
	isAsDrawn = `$("#picture").toDataURL() === drawn`

	// A pass shows what it wrote, and the pointer reads a normal of length 1 from that.
	p.await(`pass("pre-pass")`)
	p.do(`pass("pre-pass").click()`)
	p.await(`$("#picture").dataset.name === "normal"`)
	must(t, chromedp.Do(p.tab, chromedp.Click(chromedp.CSS("#area"))))
	p.await(`Math.abs(Math.hypot(...[".r", ".g", ".b"].map(c => 2 * $("#texel " + c)?.textContent - 1)) - 1) < 0.01`)
	p.await(`$("#prints").textContent.includes("Nothing prints here")`)
	p.do(`$("#end").click()`)
	p.await(isAsDrawn)

	p.do(`pass("opaque").querySelector("input").click()`)
	p.await(`pass("opaque").classList.contains("idle") && !(` + isAsDrawn + `)`)
	p.do(`pass("opaque").querySelector("input").click()`)
	p.await(isAsDrawn)

	// The program sets the sun in every frame, and the edit outlasts that.
	p.await(`$('.member[data-path="to_sun"]')`)
	p.do(`enter($('.member[data-path="to_sun"] input:nth-child(2)'), -5)`)
	p.await(`$("#edits pre").textContent.includes("ToSun") && !(` + isAsDrawn + `)`)
	p.do(`$("#release").click()`)
	p.await(isAsDrawn)

	p.do(`$("#diagnose").click()`)
	p.await(`$("#findings").textContent.includes("Nothing in the frame is suspect")`)
	p.await(`$("#errors").hidden`)
}
