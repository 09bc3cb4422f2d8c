package browser

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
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
		hash := sha256.Sum256([]byte(text))
		return loaded, fmt.Errorf("the page's Content-Security-Policy blocks the driver's script: add 'sha256-%s' to script-src, or 'unsafe-eval' in a worker: %w",
			base64.StdEncoding.EncodeToString(hash[:]), err)
	}
	return loaded, nil
}
