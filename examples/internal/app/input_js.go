package app

import (
	"syscall/js"
	"unicode/utf8"
)

func (in *Input) listen(canvas js.Value) {
	on := func(target js.Value, name string, handle func(event js.Value)) {
		target.Call("addEventListener", name, js.FuncOf(func(_ js.Value, args []js.Value) any {
			handle(args[0])
			return nil
		}))
	}
	move := func(event js.Value) {
		in.move(event.Get("offsetX").Float()/canvas.Get("clientWidth").Float(), event.Get("offsetY").Float()/canvas.Get("clientHeight").Float())
	}
	on(canvas, "pointermove", move)
	on(canvas, "pointerdown", func(event js.Value) {
		if event.Get("button").Int() == 0 {
			canvas.Call("setPointerCapture", event.Get("pointerId"))
			move(event)
			in.press(true)
		}
	})
	on(canvas, "lostpointercapture", func(js.Value) { in.press(false) })
	on(canvas, "wheel", func(event js.Value) {
		const pixelsPerNotch = 100
		in.Scroll -= float32(event.Get("deltaY").Float()) / pixelsPerNotch
	})
	on(canvas.Get("ownerDocument"), "keydown", func(event js.Value) {
		shortcut := event.Get("ctrlKey").Bool() || event.Get("metaKey").Bool()
		if key := event.Get("key").String(); utf8.RuneCountInString(key) == 1 && !shortcut {
			in.Typed += key
		}
	})
}
