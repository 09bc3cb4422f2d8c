package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/driver"
	model "github.com/wgslgen/wgslgen/runtime/internal/fixture/model/gen"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// bumping returns a frame that adds 1 to each element of an array.
func bumping(t testing.TB, dev *gpu.Device, counts gpu.Array[uint32]) *gpu.Frame {
	g := gpu.NewGraph(dev)
	gen.AddCount(g, gen.CountsGroup{Counts: counts}, gpu.Over(counts))
	return compile(t, g)
}

func wantValues(t testing.TB, array gpu.Array[uint32], want ...uint32) {
	t.Helper()
	if got, err := array.Read(t.Context()); err != nil || !slices.Equal(got, want) {
		t.Errorf("the array holds %v, %v; want %v", got, err, want)
	}
}

func TestFailedWriteMarksOnlyItsBuffer(t *testing.T) {
	dev := open(t)
	for want, write := range map[string]func(gpu.Array[uint32]){
		"cannot write 4 bytes at byte 8": func(a gpu.Array[uint32]) { a.Write(2, []uint32{1}) },
		"at a negative index":            func(a gpu.Array[uint32]) { a.Write(-1, []uint32{1}) },
		"Write keeps":                    func(a gpu.Array[uint32]) { a.Write(math.MaxInt, []uint32{1}) },
		"cannot start at a negative":     func(a gpu.Array[uint32]) { a.Slice(math.MinInt, math.MaxInt).Set(nil) },
		"cannot end before it starts":    func(a gpu.Array[uint32]) { a.Slice(2, 1).Set(nil) },
		"does not fit":                   func(a gpu.Array[uint32]) { a.Slice(1, math.MaxInt).Set(nil) },
		"keeps its length of 4":          func(a gpu.Array[uint32]) { a.Slice(0, 1).Set([]uint32{1, 2}) },
	} {
		bad, good := gpu.NewArray[uint32](dev, 2).Named("lamps"), gpu.NewArray[uint32](dev, 2)
		faulty, sound := bumping(t, dev, bad), bumping(t, dev, good)
		for range 3 { // so that the pass is being replayed
			must(t, faulty.Render(nil))
		}
		write(bad)
		bad.Write(1, []uint32{9}) // another part does not make up for it
		for range 2 {
			must(t, sound.Render(nil))
			_, read := bad.Read(t.Context())
			for _, err := range []error{bad.Err(), bad.At(0).Err(), read, faulty.Render(nil), bumping(t, dev, bad).Render(nil)} {
				wantError(t, err, want, `"lamps"`, "errors_test.go:")
			}
		}
		wantValues(t, good, 2, 2)
		bad.Set([]uint32{5, 6})
		must(t, errors.Join(bad.Err(), faulty.Render(nil)))
		wantValues(t, bad, 6, 7)
	}
}

func TestSettingTheSamePartAgainClearsTheMark(t *testing.T) {
	dev := open(t)
	array := gpu.NewArray[uint32](dev, 3)
	array.Slice(1, 2).Set(nil)
	wantError(t, array.Err(), "keeps its length of 4")
	array.Slice(1, 2).Set([]uint32{4})
	wantValues(t, array, 0, 4, 0)

	layers := gpu.NewTextureOf[gpu.Dim2DArray](dev, "layers", gpu.R8Unorm, 1, 1, gpu.Layers(2))
	layers.Layer(1).Write(nil)
	layers.Layer(0).Write([]byte{1})
	wantError(t, layers.Err(), "cannot write 0 bytes")
	layers.Layer(1).Write([]byte{2})
	if got, err := layers.Read(t.Context()); err != nil || !slices.Equal(got, []byte{1, 2}) {
		t.Errorf("the texture holds %v, %v", got, err)
	}
}

func TestFailedWriteToATargetFailsItsNextFrame(t *testing.T) {
	dev := open(t)
	g := gpu.NewGraph(dev)
	target := gpu.NewTarget(g, "target", gpu.RGBA8Unorm, gpu.Fixed(1, 1), gpu.Keep())
	model.AddFill(g, &model.Stir{}, target)
	frame := compile(t, g)
	target.Write(make([]byte, 4))
	wantError(t, frame.Render(nil), "see AddUpload")
	must(t, frame.Render(nil))
}

func TestAFramesErrorStaysWithIt(t *testing.T) {
	v := newVictim(t)
	other := gpu.NewArrayOf(v.dev, []uint32{7})
	sound := bumping(t, v.dev, other)
	wantError(t, v.render(func() {
		v.group.Grain.Write(nil)
		onGoroutine(func() {
			if err := sound.Render(nil); err != nil {
				t.Error(err)
			}
			wantValues(t, other, 8)
		})
	}), `pass "victim"`, "cannot write 0 bytes")
}

func TestFailedDrawGivesTheCallAndTheNames(t *testing.T) {
	v := newVictim(t)
	var here string
	nextLine := func() {
		_, file, line, _ := runtime.Caller(1)
		here = fmt.Sprintf("%s:%d: ", file, line+1)
	}
	err := v.render(func() {
		nextLine()
		v.single.Draw(newSquare(v.dev).Named("floor").Range(0, 7), model.Place{})
	})
	wantError(t, err, here+`the mesh "floor": `)

	group := newGlazeGroup(v.dev)
	group.Glaze.Named("gloss").Close()
	err = v.render(func() {
		v.crowd.SetGlazeGroup(gpu.NewMaterial(group).Named("bricks"))
		nextLine()
		v.crowd.Draw(v.square, model.Spot{})
	})
	wantError(t, err, here+`the material "bricks": `, `"gloss"`, "closed")
}

func TestAnotherGraphsPipelineFailsTheFrameThatUsedIt(t *testing.T) {
	v, other := newVictim(t), newVictim(t)
	wantError(t, v.render(other.draw(other.square)), `pass "victim"`, "outside the function of its pass")
	other.recovers(t)
	v.recovers(t)
}

func TestReadInAPassOfWhatItsFrameWrote(t *testing.T) {
	dev := open(t)
	counts, untouched := gpu.NewArray[uint32](dev, 1).Named("counts"), gpu.NewArrayOf(dev, []uint32{7})
	g := gpu.NewGraph(dev)
	gen.AddCount(g, gen.CountsGroup{Counts: counts}, gpu.Over(counts))
	frames := uint32(0)
	gpu.AddUpload(g, "peek", gpu.NewArray[uint32](dev, 1), func() {
		_, err := counts.Read(t.Context())
		wantError(t, err, `"counts" cannot be read in a pass's function`)
		wantValues(t, untouched, 7)
		onGoroutine(func() { wantValues(t, counts, frames) })
	})
	frame := compile(t, g)
	for ; frames < 4; frames++ {
		must(t, frame.Render(nil))
	}
	wantValues(t, counts, 4)
}

// TestZeroValuesDoNotPanic calls every method of the nil or zero value of every type, with zero arguments.
func TestZeroValuesDoNotPanic(t *testing.T) {
	values := []any{
		gpu.Buffer[uint32]{}, gpu.Array[uint32]{}, gpu.Tailed[uint32, uint32]{}, gpu.Texture2D[gpu.Float]{}, gpu.Mesh{},
		gpu.Material[model.GlazeGroup]{}, gpu.RenderPass[model.ColorTargets]{}, gpu.ComputePass{}, gpu.Pixels{}, gpu.Size{},
		gpu.Request[uint32]{},
		model.Single{}, model.Crowd{}, model.Tally{}, model.Fill{},
	}
	for _, pointer := range []any{new(gpu.Device), new(gpu.Graph), new(gpu.Frame), new(gpu.Pass), new(gpu.Pipeline), new(gpu.Offscreen), new(gpu.Switch)} {
		values = append(values, pointer, reflect.Zero(reflect.TypeOf(pointer)).Interface())
	}
	for _, value := range values {
		for method, call := range reflect.ValueOf(value).Methods() {
			var arguments []reflect.Value
			for in := range call.Type().Ins() {
				if in == reflect.TypeFor[context.Context]() {
					arguments = append(arguments, reflect.ValueOf(t.Context()))
				} else {
					arguments = append(arguments, reflect.Zero(in))
				}
			}
			func() {
				defer func() {
					if cause := recover(); cause != nil {
						t.Errorf("%s of %#v panicked: %v", method.Name, value, cause)
					}
				}()
				if call.Type().IsVariadic() {
					call.CallSlice(arguments)
				} else {
					call.Call(arguments)
				}
			}()
		}
	}
}

func TestANilPointerIsNoPicture(t *testing.T) {
	r := newRig(t)
	var none *image.NRGBA // as a failed Image returns
	wantError(t, gpu.NewTextureFrom(r.dev, "new", gpu.RGBA8Unorm, none).Err(), `"new"`)
	texture := r.texture("R")
	texture.WriteImage(none)
	wantError(t, texture.Err(), "is nil")
}

func TestABufferWithNoHandleCannotBeImported(t *testing.T) {
	imported := gpu.ImportBuffer[uint32](open(t), 0, driver.Buffer{Label: "theirs", Size: 4})
	wantError(t, imported.Err(), `"theirs"`, "its handle is zero")
}
