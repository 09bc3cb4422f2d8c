package runtime_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// polled is a real device with its optional abilities, which counts its staging buffers and query sets.
type polled struct {
	driver.Device
	driver.Poller
	driver.OcclusionQuerier
	alive atomic.Int64
}

func (p *polled) CreateBuffer(b driver.Buffer) (driver.Handle, error) {
	p.alive.Add(1)
	return p.Device.CreateBuffer(b)
}

func (p *polled) Release(kind driver.Kind, handle driver.Handle) {
	if kind == driver.KindBuffer {
		p.alive.Add(-1)
	}
	p.Device.Release(kind, handle)
}

func newPolledRig(t *testing.T) (*rig, *polled) {
	device := testenv.Device(t, testDriver)
	p := &polled{Device: device, Poller: device.(driver.Poller), OcclusionQuerier: device.(driver.OcclusionQuerier)}
	r := &rig{T: t, dev: openOn(t, p), ledger: &ledger{}}
	r.reset()
	return r, p
}

// await polls a request as a render loop would, and checks that it answers only once.
func await[T any](t testing.TB, request gpu.Request[T]) (T, error) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); request.Pending() && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if answer, ok, err := request.Poll(); ok || err != nil {
			if _, again, errAgain := request.Poll(); again || errAgain != nil || request.Pending() {
				t.Error("the request answers twice")
			}
			return answer, err
		}
	}
	t.Fatal("the request never answers")
	return *new(T), nil
}

func answerOf[T any](t testing.TB, request gpu.Request[T]) T {
	t.Helper()
	answer, err := await(t, request)
	must(t, err)
	return answer
}

func TestRequestsSeeTheMomentOfAsking(t *testing.T) {
	r, _ := newPolledRig(t)
	if _, ok, err := (gpu.Request[int]{}).Poll(); ok || err != nil {
		t.Errorf("the zero request polls as %t, %v", ok, err)
	}
	buffer := gpu.NewBuffer[uint32](r.dev)
	var requests []gpu.Request[uint32]
	for i := range uint32(20) {
		buffer.Set(100 + i)
		requests = append(requests, buffer.ReadLater())
	}
	buffer.Close()
	for i, request := range slices.Backward(requests) {
		r.equal("the value", answerOf(t, request), uint32(100+i))
	}
	if _, err := await(t, buffer.ReadLater()); !errors.Is(err, gpu.ErrClosed) {
		t.Errorf("a closed buffer gives %v", err)
	}
	_, err := requests[0].Wait(t.Context())
	wantError(t, err, "not pending")
}

func TestReadingIntoASlice(t *testing.T) {
	r, _ := newPolledRig(t)
	halves := gpu.NewArrayOf(r.dev, []uint16{1, 2, 3, 4, 5})
	for first := range 5 {
		for end := first; end <= 5; end++ {
			into := slices.Repeat([]uint16{9}, end-first+1)
			must(t, halves.Slice(first, end).ReadInto(t.Context(), into[:end-first]))
			r.equal("the elements", into, append([]uint16{1, 2, 3, 4, 5}[first:end], 9))
		}
	}
	wantError(t, halves.ReadInto(t.Context(), nil), "the 5 elements", "a slice of 0")

	large, into := gpu.NewArray[uint32](r.dev, 1<<20), make([]uint32, 1<<20)
	large.Write(1<<20-1, []uint32{7})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	answer := answerOf(t, large.ReadLater(into))
	runtime.ReadMemStats(&after)
	if spent := after.TotalAlloc - before.TotalAlloc; &answer[0] != &into[0] || into[1<<20-1] != 7 || spent > 2<<20 {
		t.Errorf("the last element is %d, and reading 4 MiB allocated %d bytes", into[1<<20-1], spent)
	}
}

func TestDroppedRequestsLeakNothing(t *testing.T) {
	r, device := newPolledRig(t)
	buffer := gpu.NewBufferOf(r.dev, uint32(7))
	buffer.ReadLater().Close()
	r.equal("the buffers after Close", device.alive.Load(), int64(1))
	for range 50 {
		buffer.ReadLater()
	}
	for i := 0; i < 1000 && device.alive.Load() > 1; i++ {
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	r.equal("the buffers after a collection", device.alive.Load(), int64(1))
	r.equal("the value", answerOf(t, buffer.ReadLater()), uint32(7))
}

func TestTypedTexels(t *testing.T) {
	r, _ := newPolledRig(t)
	ids := gpu.NewTexture(r.dev, "ids", gpu.RG32Uint, 1, 2)
	gpu.WriteTexels(ids, []uint32{1, 2, 1<<32 - 1, 4})
	r.equal("the texels", answerOf(t, gpu.TexelsLater[[2]uint32](ids)), [][2]uint32{{1, 2}, {1<<32 - 1, 4}})
	r.equal("the pixels", answerOf(t, r.texture("RB").PixelsLater()).Values, []rgba{inkRed, inkBlue})
	_, err := await(t, gpu.TexelsLater[float32](ids))
	wantError(t, err, `"ids" is rg32uint, whose texels are not float32`, "2 × uint32")
	gpu.WriteTexels(ids, []int{1, 2})
	wantError(t, ids.Err(), "are not int")
}

func TestTimesComeBesideARender(t *testing.T) {
	r, _ := newPolledRig(t)
	r.needs("timestamp-query")
	target := r.target("target")
	r.paint("paint", target, band(0, 2, inkRed, 0))
	r.show(target)
	r.render()
	times := r.frame.TimeLater()
	must(t, r.frame.Render(gpu.NewOffscreen(r.dev, 0, 0)))
	_, err := times.Wait(t.Context())
	wantError(t, err, "render that before you wait")
	r.shows("RR..")
	r.render()
	got := answerOf(t, times)
	if len(got) != 2 || got[0].Pass != "paint" || got[0].Time+got[1].Time > time.Minute {
		t.Errorf("the times are %v", got)
	}
	times = r.frame.TimeLater()
	r.frame.Close()
	if _, err := await(t, times); !errors.Is(err, gpu.ErrClosed) {
		t.Errorf("a closed frame gives %v", err)
	}
}

func TestEachRequestForTheNextFrameHasItsOwnAnswer(t *testing.T) {
	r, _ := newPolledRig(t)
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	box := gen.NewBox(pass)
	pass.OnDraw(func() { pass.Query(1, func() { box.Draw(gpu.Vertices(6), band(0, 2, inkRed, 0)) }) })
	var asked []gpu.Request[[]bool]
	for range 65 {
		asked = append(asked, pass.VisibleLater())
	}
	asked[1].Close()
	r.shows("RR..")
	_, err := await(t, asked[0])
	wantError(t, err, "was replaced")
	for _, request := range asked[2:] {
		r.equal("the results", answerOf(t, request), []bool{false, true})
	}

	r.needs("timestamp-query")
	times := r.frame.TimeLater()
	_, err = r.frame.Time(t.Context(), r.screen)
	must(t, err)
	r.equal("the passes that were timed beside Time", len(answerOf(t, times)), 1)
}

func TestQueriesFollowAPassThatIsAddedAgain(t *testing.T) {
	r, _ := newPolledRig(t)
	removed := r.paint("removed", r.g.Screen())
	removed.Remove()
	var latest gpu.RenderPass[gen.ColorTargets]
	r.g.Sized(func(gpu.Size) {
		pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
		box := gen.NewBox(pass)
		pass.OnDraw(func() { pass.Query(1, func() { box.Draw(gpu.Vertices(6), band(0, 2, inkRed, 0)) }) })
		latest = pass
	})
	r.render()
	visible, missing := latest.VisibleLater(), removed.VisibleLater()
	must(t, r.try(gpu.NewOffscreen(r.dev, 16, 16)))
	r.equal("the results after a resize", answerOf(t, visible), []bool{false, true})
	_, err := await(t, missing)
	wantError(t, err, `"removed"`, "not in the frame")
}

func TestAPassThatIsOffAgainIsNotTakenForDropped(t *testing.T) {
	r, _ := newPolledRig(t)
	gen.AddFill(r.g, inkAt('G'), r.g.Screen())
	pass := r.paint("scene", r.g.Screen(), band(0, 2, inkRed, 0))
	for _, on := range []bool{false, true, false} {
		pass.Enable(on)
		visible := pass.VisibleLater()
		r.render()
		r.equal("the results", answerOf(t, visible), []bool{})
	}
}

// held is a real device whose waiting reads do not start until they are let go.
type held struct {
	driver.Device
	driver.Poller
	waiting, letGo chan struct{}
}

func (h held) ReadBuffer(ctx context.Context, buffer driver.Handle, into []byte) error {
	close(h.waiting)
	<-h.letGo
	return h.Device.ReadBuffer(ctx, buffer, into)
}

func TestNothingWaitsWithAnotherGoroutinesWait(t *testing.T) {
	device := testenv.Device(t, testDriver)
	h := held{device, device.(driver.Poller), make(chan struct{}), make(chan struct{})}
	request := gpu.NewBufferOf(openOn(t, h), uint32(7)).ReadLater()
	var waiter sync.WaitGroup
	waiter.Go(func() {
		if got, err := request.Wait(t.Context()); got != 7 || err != nil {
			t.Errorf("Wait gives %d, %v", got, err)
		}
	})
	<-h.waiting
	if _, ok, err := request.Poll(); ok || err != nil || !request.Pending() {
		t.Errorf("meanwhile, Poll gives %t, %v, and Pending %t", ok, err, request.Pending())
	}
	_, err := request.Wait(t.Context())
	wantError(t, err, "another goroutine is waiting")
	request.Close()
	close(h.letGo)
	waiter.Wait()
}

func TestOcclusionQueries(t *testing.T) {
	r, _ := newPolledRig(t)
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen(), Depth: r.depth()})
	box := gen.NewBox(pass)
	wall, last := band(0, 2, inkRed, 0.5), 5
	pass.OnDraw(func() {
		query := func(index int, rect gen.Rect) { pass.Query(index, func() { box.Draw(gpu.Vertices(6), rect) }) }
		box.Draw(gpu.Vertices(6), wall)
		query(0, band(0, 1, inkGreen, 0.7))
		query(1, band(1, 2, inkBlue, 0.2))
		query(3, band(3, 4, inkGreen, 0.7))
		query(3, band(0, 1, inkGreen, 0.9)) // a second part of the same object
		query(last, band(0, 1, inkGreen, 0.9))
	})
	r.shows("RB.G")
	before := pass.VisibleLater()
	r.shows("RB.G")
	wall = band(2, 4, inkRed, 0.5)
	after := pass.VisibleLater()
	r.shows("GBRR")
	r.equal("the first frame's results", answerOf(t, before), []bool{false, true, false, true, false, false})
	r.equal("the second frame's results", answerOf(t, after), []bool{true, true, false, false, false, false})

	pass.Enable(false)
	off := pass.VisibleLater()
	r.render()
	r.equal("the results of a pass that is off", len(answerOf(t, off)), 0)
	pass.Enable(true)
	last = -1
	wantError(t, r.try(r.screen), "the index -1", "request_test.go")

	r.reset()
	dropped := r.paint("proxies", r.target("unread")).VisibleLater()
	r.paint("scene", r.g.Screen())
	r.render()
	_, err := await(t, dropped)
	wantError(t, err, `"proxies"`, "Keep")
}
