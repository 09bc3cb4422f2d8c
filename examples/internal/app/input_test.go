package app

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestTellsAClickFromADrag(t *testing.T) {
	var in Input
	stroke := func(xs ...float64) Events {
		in.move(0.5, 0.25)
		in.press(true)
		for _, x := range xs {
			in.move(x, 0.25)
		}
		in.press(false)
		return in.Take()
	}
	if got, want := stroke(), (Events{Clicked: true, Click: mgl32.Vec2{0.5, 0.25}}); got != want {
		t.Errorf("a press gives %+v, want %+v", got, want)
	}
	if got, want := stroke(1, 0.75), (Events{Drag: mgl32.Vec2{0.25, 0}}); got != want {
		t.Errorf("a drag gives %+v, want %+v", got, want)
	}
	if got := stroke(1, 0.5); got != (Events{}) {
		t.Errorf("a drag there and back gives %+v", got)
	}
}
