package browser

import (
	"syscall/js"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// quirks asks for the edits of wgpu-native in Firefox, which has the same shader compiler. Without them it leaves
// frag_depth and a sample's bias unclamped, and crashes on some arrays whose length is an expression of overrides.
// A user agent string can be changed, so Firefox is known by a property that only its errors have.
func quirks() desc.Quirks {
	if js.Global().Get("Error").New().Call("hasOwnProperty", "fileName").Bool() {
		return desc.WantsNativeEdits
	}
	return 0
}

// droppedEnables returns the directives that the edits for wgpu-native take out of a shader, and that a browser needs.
func (d *Device) droppedEnables() (directives string) {
	if !d.info.Quirks.Has(desc.WantsNativeEdits) {
		return ""
	}
	if d.info.Has("subgroups") {
		directives += "enable subgroups; "
	}
	if d.info.Has("primitive-index") {
		directives += "enable primitive_index; "
	}
	return directives
}
