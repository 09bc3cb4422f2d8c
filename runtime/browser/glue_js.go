package browser

import (
	"context"
	_ "embed"
	"fmt"
	"sync"
	"syscall/js"
)

//go:embed glue.js
var glueSource string

// glue returns the value of glue.js.
var glue = sync.OnceValues(func() (js.Value, error) { return loadGlue(js.Global()) })

// loadGlue runs glue.js as an inline script, which a Content-Security-Policy
// can allow by its hash, or else through eval, as it must in a worker.
func loadGlue(global js.Value) (js.Value, error) {
	var loaded js.Value
	text := "document.currentScript.glue = " + glueSource
	err := try(func() {
		document := global.Get("document")
		script := document.Call("createElement", "script")
		script.Set("text", text)
		document.Get("documentElement").Call("append", script)
		script.Call("remove")
		loaded = script.Get("glue")
	})
	if !loaded.Truthy() {
		err = try(func() { loaded = global.Call("eval", glueSource) })
	}
	if err != nil {
		return loaded, fmt.Errorf("the page's Content-Security-Policy blocks the driver's script: add 'sha256-%s' to script-src, or 'unsafe-eval' in a worker: %w",
			digest(text), err)
	}
	return loaded, nil
}

// digest returns the SHA-256 of a text in base64. The browser works it out, which keeps Go's cryptography out of the download.
// Every page that has WebGPU has crypto.subtle too.
func digest(text string) string {
	global := js.Global()
	hash, err := await(context.Background(), global.Get("crypto").Get("subtle").Call("digest", "SHA-256", global.Get("TextEncoder").New().Call("encode", text)))
	if err != nil {
		return "…"
	}
	return global.Call("btoa", global.Get("String").Get("fromCharCode").Call("apply", nil, jsUint8Array.New(hash))).String()
}
