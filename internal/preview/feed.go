package preview

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

// Moment is what changes from frame to frame.
type Moment struct {
	Time, Step float64 // in seconds: since the start, and since the last frame
	Frame      int
	Pointer    [2]float64 // in pixels, from the top left
	Pressed    bool
	Camera     Camera
}

// A moment is a Moment on a screen.
type moment struct {
	Moment
	width, height    float64
	view, projection mgl64.Mat4
}

// A feed is a value, such as the time, that members of certain names get in each frame.
type feed struct {
	names string // with spaces between them; "clock.step" is only the member step of something called clock
	shape
	value func(*moment) []float64
}

// A shape says which types a feed suits. A member with fewer numbers than the feed takes the first.
type shape struct {
	matrix      bool // it suits only square matrices
	least, most int  // rows
	whole       bool // it suits integers too
}

var (
	number = shape{least: 1, most: 1}
	matrix = shape{matrix: true, least: 4, most: 4}
)

func ofMatrix(m mgl64.Mat4) []float64 { return m[:] }

var feeds = []feed{
	{"time", number, func(m *moment) []float64 { return []float64{m.Time} }},
	{"delta_time clock.step", number, func(m *moment) []float64 { return []float64{m.Step} }},
	{"frame", shape{least: 1, most: 1, whole: true}, func(m *moment) []float64 { return []float64{float64(m.Frame)} }},
	{"size resolution", shape{least: 2, most: 2, whole: true}, func(m *moment) []float64 { return []float64{m.width, m.height} }},
	{"aspect", number, func(m *moment) []float64 { return []float64{m.width / m.height} }},
	{"pointer mouse", shape{least: 2, most: 3, whole: true}, func(m *moment) []float64 {
		if m.Pressed {
			return append(m.Pointer[:], 1)
		}
		return append(m.Pointer[:], 0)
	}},
	{"eye camera.position", shape{least: 3, most: 4}, func(m *moment) []float64 { return append(new(m.Camera.eye())[:], 1) }},
	{"view", matrix, func(m *moment) []float64 { return ofMatrix(m.view) }},
	{"projection", matrix, func(m *moment) []float64 { return ofMatrix(m.projection) }},
	{"view_projection view_proj world_to_clip camera mvp", matrix, func(m *moment) []float64 { return ofMatrix(m.projection.Mul4(m.view)) }},
	{"inverse_view", matrix, func(m *moment) []float64 { return ofMatrix(m.view.Inv()) }},
	{"inverse_projection", matrix, func(m *moment) []float64 { return ofMatrix(m.projection.Inv()) }},
	{"inverse_view_projection clip_to_world camera.inverse", matrix, func(m *moment) []float64 { return ofMatrix(m.projection.Mul4(m.view).Inv()) }},
	{"identity model transform normal_matrix", shape{matrix: true, least: 2, most: 4}, func(*moment) []float64 { return ofMatrix(mgl64.Ident4()) }},
}

// feedNamed returns the feed of a name, or nil.
func feedNamed(name string) *feed {
	for i, f := range feeds {
		if slices.Contains(strings.Fields(loose(f.names)), loose(name)) {
			return &feeds[i]
		}
	}
	return nil
}

// feedFor returns the feed that a member asks for by its name and its type, or nil. One in an array is data, and gets none.
func feedFor(m *member) *feed {
	for i, f := range feeds {
		if len(m.arrays) == 0 && f.suits(m) && slices.ContainsFunc(strings.Fields(f.names), func(name string) bool { return endsIn(m.path, name) }) {
			return &feeds[i]
		}
	}
	return nil
}

func (s shape) suits(m *member) bool {
	columns := 1
	if s.matrix {
		columns = m.rows
	}
	return m.columns == columns && s.least <= m.rows && m.rows <= s.most && (s.whole || isFloat(m.scalar))
}

// numbersFor returns the feed's numbers for a member that it suits.
func (f *feed) numbersFor(to *member, m *moment) (numbers []float64) {
	all := f.value(m)
	for column := range to.columns {
		numbers = append(numbers, all[column*f.most:][:to.rows]...)
	}
	return numbers
}
