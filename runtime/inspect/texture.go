package inspect

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"sync"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// place names one image of a texture, at one point of a frame.
type place struct {
	name, after string
	mip, layer  int
	stencil     bool
}

// snapshot is what a place held in one rendering.
type snapshot struct {
	place
	frame         int
	format        desc.Format
	width, height int
	channels      int
	scalar        desc.Scalar
	isLinear      bool // its colours are known to be linear, so by default a picture of it is encoded as sRGB
	// texels holds what a shader loads. An integer has its bits there.
	texels [][4]float32
}

func (s *snapshot) value(texel, channel int) float64 {
	switch v := &s.texels[texel][channel]; s.scalar {
	case desc.U32:
		return float64(math.Float32bits(*v))
	case desc.I32:
		return float64(int32(math.Float32bits(*v)))
	default:
		return float64(*v)
	}
}

// wanted is a place, and the number of a frame whose snapshot is held, or zero for the next.
type wanted struct {
	place
	frame int
}

func (q *query) wanted() wanted {
	return wanted{place{q.text("name", "screen"), q.text("after", ""), q.count("mip", 0), q.count("layer", 0), q.flag("stencil", false)}, q.count("frame", 0)}
}

func (s *Server) snapshot(ctx context.Context, w wanted) (*snapshot, error) {
	if w.frame != 0 {
		return s.held.find(w)
	}
	taken, err := withSurvey(ctx, s, func(known *survey) (*snapshot, error) { return s.takeSnapshot(ctx, known, w.place) })
	if err == nil {
		s.held.add(taken)
	}
	return taken, err
}

func (s *Server) takeSnapshot(ctx context.Context, known *survey, at place) (*snapshot, error) {
	texture, err := known.resource(at.name, true)
	if err != nil {
		return nil, err
	}
	after, err := known.pass(at.after)
	if err != nil {
		return nil, err
	}
	view, err := texture.viewOf(at)
	if err != nil {
		return nil, err
	}
	taken := &snapshot{place: at, format: texture.Format, channels: texture.Channels, scalar: format.ScalarOf(format.Of(texture.Format).Sample)}
	taken.isLinear = format.IsSRGB(texture.Format) || texture.span.Life == plan.Screen && texture.Format == driver.HDRFormat
	if view.Stencil {
		taken.channels, taken.scalar = 1, desc.U32
	}
	l := &look{span: texture.span, view: view}
	if texture.declared {
		l.View = view
	}
	data, seen, err := s.read(ctx, l, after)
	if err != nil {
		return nil, err
	}
	if !seen.has(texture) {
		return nil, frame.ErrStale
	}
	taken.frame, taken.width, taken.height = seen.Number, l.download.Width, l.download.Height
	if taken.scalar == desc.F32 {
		taken.texels = l.download.Floats(data)
	} else {
		taken.texels = store.ElementsOf[[4]float32](data)
	}
	return taken, nil
}

// viewOf returns the view of a place in a texture.
func (r *resource) viewOf(at place) (plan.View, error) {
	v := store.FirstImage(plan.View{Resource: &r.span.Resource, Plane: r.plane, Range: plan.Range{Mip: at.mip, Layer: at.layer}, Stencil: at.stencil})
	t := driver.Texture{Format: r.Format, Dimension: r.Viewed, Width: r.Width, Height: r.Height, Mips: r.Mips, Layers: r.Layers}
	if err := plan.CheckRange(v, t); err != nil {
		return v, notFound("%w", err)
	}
	return v, nil
}

// heldImages keeps the latest snapshots, so that a client can go on asking about the picture that it shows.
type heldImages struct {
	mu  sync.Mutex
	all []*snapshot // the latest to be used comes last
}

const maxHeld = 4

func (h *heldImages) add(s *snapshot) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.all = append(slices.Delete(h.all, 0, max(0, len(h.all)+1-maxHeld)), s)
}

func (h *heldImages) find(w wanted) (*snapshot, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	at := slices.IndexFunc(h.all, func(s *snapshot) bool { return s.place == w.place && s.frame == w.frame })
	if at < 0 {
		return nil, refusal{fmt.Errorf("that image of frame %d is not held: only the last %d that were asked for are", w.frame, maxHeld), http.StatusGone}
	}
	found := h.all[at]
	h.all = append(slices.Delete(h.all, at, at+1), found)
	return found, nil
}

// imageInfo begins each answer about a snapshot.
type imageInfo struct {
	Frame  int         `json:"frame"`
	Format desc.Format `json:"format"`
	Width  int         `json:"width"`
	Height int         `json:"height"`
}

func (s *snapshot) info() imageInfo { return imageInfo{s.frame, s.format, s.width, s.height} }

// summary has an entry for each channel in each list.
type summary struct {
	imageInfo
	// Min and Max are of the finite values, and NaN if there are none.
	Min        []number `json:"min"`
	Max        []number `json:"max"`
	NaNs       []int    `json:"nans"`
	Infinities []int    `json:"infinities"`
}

func (s *Server) summary(q *query) (summary, error) {
	w := q.wanted()
	if err := q.err(); err != nil {
		return summary{}, err
	}
	image, err := s.snapshot(q.ctx, w)
	if err != nil {
		return summary{}, err
	}
	sum := summary{imageInfo: image.info(), NaNs: make([]int, image.channels), Infinities: make([]int, image.channels)}
	for c := range image.channels {
		low, high := math.NaN(), math.NaN()
		for i := range image.texels {
			switch v := image.value(i, c); {
			case math.IsNaN(v):
				sum.NaNs[c]++
			case math.IsInf(v, 0):
				sum.Infinities[c]++
			case math.IsNaN(low):
				low, high = v, v
			default:
				low, high = min(low, v), max(high, v)
			}
		}
		sum.Min, sum.Max = append(sum.Min, number{low, image.scalar}), append(sum.Max, number{high, image.scalar})
	}
	return sum, nil
}

// texels is a rectangle of an image, row by row, with each texel as its channels.
type texels struct {
	imageInfo
	Rows [][][]number `json:"rows"`
}

const maxTexels = 1 << 20

func (s *Server) texels(q *query) (texels, error) {
	w, left, top, width, height := q.wanted(), q.count("x", 0), q.count("y", 0), q.count("width", 1), q.count("height", 1)
	if err := q.err(); err != nil {
		return texels{}, err
	}
	if width == 0 || height == 0 || width > maxTexels/height {
		return texels{}, fmt.Errorf("the rectangle is %d × %d, but must have from 1 to %d texels", width, height, maxTexels)
	}
	image, err := s.snapshot(q.ctx, w)
	if err != nil {
		return texels{}, err
	}
	if left > image.width-width || top > image.height-height {
		return texels{}, fmt.Errorf("%d × %d texels at (%d, %d) do not fit the image, which is %d × %d", width, height, left, top, image.width, image.height)
	}
	found := texels{imageInfo: image.info()}
	for y := top; y < top+height; y++ {
		row := make([][]number, width)
		for x := range row {
			for c := range image.channels {
				row[x] = append(row[x], number{image.value(y*image.width+left+x, c), image.scalar})
			}
		}
		found.Rows = append(found.Rows, row)
	}
	return found, nil
}
