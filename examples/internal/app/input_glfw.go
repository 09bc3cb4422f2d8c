//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package app

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/wgslgen/wgslgen/runtime/window"
)

func (in *Input) listen(to *window.Window) {
	w := to.GLFW()
	// A button is pressed where the events so far left the pointer. After a slow frame, GetCursorPos is further on.
	x, y := w.GetCursorPos()
	move := func(_ *glfw.Window, toX, toY float64) {
		x, y = toX, toY
		width, height := w.GetSize()
		in.move(x/float64(max(width, 1)), y/float64(max(height, 1)))
	}
	w.SetCursorPosCallback(move)
	w.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		if button == glfw.MouseButtonLeft {
			move(w, x, y) // the window's size may have changed
			in.press(action == glfw.Press)
		}
	})
	w.SetScrollCallback(func(_ *glfw.Window, _, y float64) { in.Scroll += float32(y) })
	w.SetCharCallback(func(_ *glfw.Window, typed rune) { in.Typed += string(typed) })
}
