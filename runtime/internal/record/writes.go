package record

import (
	"fmt"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// WebGPU has no write inside a pass. A pass's commands are added to the list only when it ends, so a write
// that comes between two draws can still go before them all, unless one of them may have read those bytes.
// Then the pass is broken: it ends there, and a second part goes on after the write.

// maxBreaks is how often a pass's own writes can break it in one frame. Each break costs as much as a pass does.
const maxBreaks = 1000

// catchUp places the writes that have come since the last draw or dispatch, so that the next one sees them.
// In a pass with no function they are from another goroutine, and wait for its end.
func (r *Recorder) catchUp() {
	if !r.recording.HasNews() || !r.calling || r.err != nil {
		return
	}
	writes, err := r.recording.Take()
	r.fail(err)
	if at := slices.IndexFunc(writes, r.disturbs); at >= 0 {
		r.breakPass(writes[at])
	}
	r.stage(writes)
	r.forgetPlaces()
}

// disturbs reports whether a write would change what the current part of the pass has read, or meet what that has written.
func (u *usage) disturbs(w store.Write) bool {
	noted := u.noted(w.Object)
	return noted.modified || noted.touched.Overlaps(w.Extent)
}

// forgetPlaces has the next draw or dispatch look again at where its buffers are, and how long.
func (r *Recorder) forgetPlaces() {
	r.nextEpoch()
	r.merges = nil
	for _, l := range r.pass.pipelines {
		l.take(l.form)
	}
}

// breakPass ends the current part of a pass because of a write, and begins the next with the same state and contents.
func (r *Recorder) breakPass(cause store.Write) {
	if cause.InPass && r.breaks >= maxBreaks {
		r.fail(fmt.Errorf("%q is written between draws or dispatches that use it, which has ended and resumed the pass %d times, the limit for one frame: "+
			"mark a uniform that changes so often //wgslgen:dynamic, Append to an array in place of Set, or write everything before the first draw", cause.Object.Label(), maxBreaks))
		return
	}
	if r.breaks == maxBreaks-1 { // from now on it matters who writes, since another goroutine's writes are never refused
		r.recording.Trace()
	}
	r.endQuery()
	r.endSegment()
	r.addPass(&r.described, r.body)
	ended := &r.list.Passes[len(r.list.Passes)-1]
	keepContents(ended, &r.described)
	if r.breaks == 0 {
		r.firstColors = ended.Colors
	}
	r.breaks++
	r.beginPart()
	r.fail(r.useDeclared())
	r.restoreState()
	r.beginQuery()
}

// keepContents has a part of a render pass store all that the next part then loads. Only the last part resolves.
func keepContents(part, next *driver.Pass) {
	carry := func(stored, loaded *driver.Ops) {
		if stored.Load == driver.LoadClear || stored.Load == driver.LoadKeep {
			stored.Store, loaded.Load = true, driver.LoadKeep
		}
	}
	for i := range part.Colors {
		part.Colors[i].Resolve = 0
		carry(&part.Colors[i].Ops, &next.Colors[i].Ops)
	}
	carry(&part.Depth.Depth, &next.Depth.Depth)
	carry(&part.Depth.Stencil, &next.Depth.Stencil)
}

// stage adds writes to the list, as copies from the frame's arena.
func (r *Recorder) stage(writes []store.Write) {
	for _, w := range writes {
		r.fail(copier{r}.stage(w))
	}
}
