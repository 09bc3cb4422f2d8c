//go:build cgo && (amd64 || arm64)

package bench

import (
	"math"
	"math/rand/v2"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/native/internal/bench/gen"
)

const (
	side       = 128 // of the screen, small so that a software GPU keeps up
	meshes     = 100
	materials  = 20
	postPasses = 12
)

// scene is what both sides draw. Changing it is not part of a frame's time.
type scene struct {
	name      string
	moves     bool // every transform changes in each frame
	churns    bool // a different half of the objects is drawn in each frame
	crowd     bool // wgslgen draws it with per-instance data
	unsorted  bool // neighbours share no mesh and no material
	post      bool
	distinct  bool // each object has a random mesh, so few neighbours share one
	shadowed  bool // a depth-only pass draws the objects first
	clipped   bool // it is an interface: one mesh, no depth, and a new scissor every few draws
	count     int  // of draws, if not the usual
	valueSize int  // of each object's value, if not that of a model

	camera  gen.Camera
	shift   [4]float32
	all     []object
	objects []object // to draw, in order
	frame   int
	random  *rand.Rand
}

type object struct {
	mesh, material int
	model          gen.Model
	large          *gen.Large // if that is its value
}

var scenes = []scene{
	{name: "static"},
	{name: "moving", moves: true},
	{name: "crowd", crowd: true},
	{name: "churn", moves: true, churns: true},
	{name: "distinct", moves: true, churns: true, distinct: true},
	{name: "post", post: true},
	{name: "crowd-moving", crowd: true, moves: true},
	{name: "static-unsorted", unsorted: true},
	{name: "moving-unsorted", moves: true, unsorted: true},
	{name: "few", moves: true, count: 100},
	{name: "many", moves: true, count: 100_000},
	{name: "shadowed", moves: true, shadowed: true},
	{name: "small-values", moves: true, valueSize: 16},
	{name: "large-values", moves: true, valueSize: 1024},
	{name: "interface", moves: true, valueSize: 16, clipped: true},
}

const (
	modelSize       = int(unsafe.Sizeof(gen.Model{}))
	drawsPerScissor = 6
)

// scissor returns the rectangle of the draws from the ith on.
func scissor(i int) (x, y, width, height int) { return i % 7, i % 11, side - 16, side - 16 }

// value returns the bytes of an object's value.
func (s *scene) value(o *object) []byte {
	switch s.valueSize {
	case 16:
		return bytesOf(o.model.Transform[12:])
	case 1024:
		return bytesOf(unsafe.Slice(o.large, 1))
	}
	return bytesOf(o.model.Transform[:])
}

// populate makes the objects for about count draws a frame, sorted by material and then by mesh.
func (s scene) populate(count int) *scene {
	s.random = rand.New(rand.NewPCG(1, 2))
	if s.churns {
		count *= 2
	}
	for i := range count {
		o := object{material: i * materials / count, mesh: i * materials * meshes / count % meshes}
		switch {
		case s.crowd:
			o.mesh = i * meshes / count
		case s.clipped:
			o.mesh = 0
		case s.distinct:
			o.mesh = s.random.IntN(meshes)
		case s.unsorted:
			o.material, o.mesh = s.random.IntN(materials), s.random.IntN(meshes)
		}
		o.model.Transform = placed(0.02, s.random.Float32()*2-1, s.random.Float32()*2-1, s.random.Float32())
		if s.valueSize == 1024 {
			o.large = new(gen.Large)
		}
		s.all = append(s.all, o)
	}
	if !s.churns {
		s.objects = s.all
	}
	s.advance()
	return &s
}

func placed(scale, x, y, z float32) [16]float32 {
	return [16]float32{0: scale, 5: scale, 10: 1, 12: x, 13: y, 14: z, 15: 1}
}

func (s *scene) advance() {
	s.frame++
	sway := float32(math.Sin(float64(s.frame)))
	s.camera.View, s.shift = placed(1, sway/8, 0, 0), [4]float32{sway, 0.25, 0.5, 0.125}
	for i := 0; s.moves && i < len(s.all); i++ {
		o := &s.all[i]
		o.model.Transform[13] += sway / 64
		if o.large != nil {
			o.large.Transform = o.model.Transform
		}
	}
	if s.churns {
		visible := s.objects[:0]
		for i := 0; i < len(s.all); i += 2 {
			visible = append(visible, s.all[i+s.random.IntN(2)])
		}
		for i := range visible { // so that the commands differ too, not only the values
			visible[i].mesh = (visible[i].mesh + s.frame) % meshes
		}
		s.objects = visible
	}
}

// meshOf returns a quad of a shape of its own.
func meshOf(mesh int) ([]gen.Vertex, []uint16) {
	k := float32(mesh) / meshes
	return []gen.Vertex{
		{Position: [3]float32{-1, -1}}, {Position: [3]float32{1, -k}}, {Position: [3]float32{1, 1}}, {Position: [3]float32{-k, 1}},
	}, []uint16{0, 1, 2, 0, 2, 3}
}

func materialOf(material int) gen.Material {
	k := float32(material) / materials
	return gen.Material{Color: [4]float32{k, 1 - k, 0.5, 1}}
}
