package main

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	examples "github.com/wgslgen/wgslgen/examples/gen"
	cpu "github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/examples/internal/scene"
	"github.com/wgslgen/wgslgen/examples/viewer/gltf"
)

// reference works out the still life's picture by casting rays, and by integrating glTF's BRDF over the sky.
// It uses none of the renderer's matrices, joints or tables. Places are in the model's own units.
type reference struct {
	parts       []gltf.Part
	world       cpu.World
	eye, target mgl32.Vec3
	seen        func(pixel image.Point) string // what look meets at its centre
}

func newReference(v *viewer, seconds float32) *reference {
	r := &reference{parts: stillLife().Parts}
	var objects []scene.Object
	for _, part := range r.parts {
		shape := &scene.Shape{}
		for i, position := range part.Vertices.Positions {
			vertex := examples.Vertex{Position: position, Normal: part.Vertices.Normals[i]}
			if part.Skin != nil {
				vertex = bend(vertex, -stalkSway*scene.Cos(seconds/swayPeriod))
			}
			shape.Vertices = append(shape.Vertices, vertex)
		}
		for _, index := range part.Indices {
			shape.Indices = append(shape.Indices, uint16(index))
		}
		objects = append(objects, shape.At(part.Node.Rest.Translation, 0, examples.Model{}))
	}
	r.world = cpu.NewWorld(objects...)
	low, high := v.world.model.Bounds(v.world.animation)
	r.target = low.Add(high).Mul(0.5)
	r.eye = r.target.Add(v.camera.eye().Mul(high.Sub(low).Len() / 2))
	r.seen = once(func(p image.Point) string {
		what, _ := r.look(r.eye, r.centre(p))
		return what
	})
	return r
}

// bend moves a vertex of the stalk, when each joint but the first is turned by an angle.
func bend(v examples.Vertex, angle float32) examples.Vertex {
	var position, normal mgl32.Vec3
	along, pivot := mgl32.Clamp(v.Position[1]/stalkLink-0.5, 0, stalkJoints-1), stalkFoot
	for joint := range stalkJoints {
		turn, weight := mgl32.Rotate3DZ(angle*float32(joint)), max(1-mgl32.Abs(along-float32(joint)), 0)
		position = position.Add(pivot.Add(turn.Mul3x1(mgl32.Vec3(v.Position).Sub(up.Mul(stalkLink * float32(joint))))).Mul(weight))
		normal = normal.Add(turn.Mul3x1(v.Normal).Mul(weight))
		pivot = pivot.Add(turn.Mul3x1(up.Mul(stalkLink)))
	}
	return examples.Vertex{Position: position, Normal: normal}
}

// lens takes a place on the screen, in pixels and with a third component of 1, to the direction through it.
func (r *reference) lens() mgl32.Mat3 {
	ahead := r.target.Sub(r.eye).Normalize()
	right := ahead.Cross(up).Normalize().Mul(2 * spread / height)
	down := ahead.Cross(right)
	return mgl32.Mat3FromCols(right, down, ahead.Sub(right.Mul(width/2)).Sub(down.Mul(height/2)))
}

func (r *reference) ray(x, y float32) mgl32.Vec3 {
	return r.lens().Mul3x1(mgl32.Vec3{x, y, 1}).Normalize()
}

func (r *reference) project(point mgl32.Vec3) mgl32.Vec3 {
	p := r.lens().Inv().Mul3x1(point.Sub(r.eye))
	return p.Mul(1 / p.Z())
}

func (r *reference) centre(pixel image.Point) mgl32.Vec3 {
	return r.ray(float32(pixel.X)+0.5, float32(pixel.Y)+0.5)
}

// cast goes on through the holes of the screen.
func (r *reference) cast(from, direction mgl32.Vec3) (hit cpu.Hit, name string) {
	hit = r.world.Cast(from, from.Add(direction.Mul(40)))
	if hit.Object < 0 {
		return hit, "sky"
	}
	part := r.parts[hit.Object]
	if part.Material.Alpha == gltf.Mask {
		at := hit.Position.Sub(part.Node.Rest.Translation)
		cell := func(x float32) float32 { return mgl32.Abs(float32(math.Mod(float64(x/0.2+4), 2))) - 1 }
		if (mgl32.Vec2{cell(at.X()), cell(at.Y())}).Len() < 0.8 {
			return r.cast(hit.Position.Add(direction.Mul(1e-3)), direction)
		}
	}
	return hit, part.Node.Name
}

// sunlit looks from the sun, as rays meet only the fronts of triangles. Glass casts no shadow.
func (r *reference) sunlit(point mgl32.Vec3) bool {
	for from := point.Add(toSun.Mul(10)); ; {
		hit, _ := r.cast(from, toSun.Mul(-1))
		if hit.Position.Sub(point).Dot(toSun) < 0.02 {
			return true
		}
		if r.parts[hit.Object].Material.Alpha != gltf.Blend {
			return false
		}
		from = hit.Position.Sub(toSun.Mul(1e-3))
	}
}

// look returns what a ray meets, such as "glass 1 over table in shadow", and a function that gives its light.
func (r *reference) look(from, direction mgl32.Vec3) (what string, light func() mgl32.Vec3) {
	hit, what := r.cast(from, direction)
	if hit.Object < 0 {
		return what, func() mgl32.Vec3 { return skyColor(direction) }
	}
	m, lit := r.parts[hit.Object].Material, hit.Normal.Dot(toSun) <= 0 || r.sunlit(hit.Position)
	own := func() mgl32.Vec3 { return shade(m, hit.Normal, hit.ToEye, lit) }
	if !lit {
		what += " in shadow"
	}
	if m.Alpha != gltf.Blend {
		return what, own
	}
	beyond, behind := r.look(hit.Position.Add(direction.Mul(1e-3)), direction)
	return what + " over " + beyond, func() mgl32.Vec3 { return cpu.Mix(behind(), own(), m.BaseColor.W()) }
}

// places lists the pixels by what they show. Those beside something else are under "edge".
func (r *reference) places() map[string][]image.Point {
	places := map[string][]image.Point{}
	for p := range pixels(image.Pt(width, height)) {
		what := r.seen(p)
		for beside := range pixels(image.Pt(3, 3)) {
			if r.seen(p.Add(beside).Sub(image.Pt(1, 1))) != what {
				what = "edge"
			}
		}
		places[what] = append(places[what], p)
	}
	return places
}

func skyColor(direction mgl32.Vec3) mgl32.Vec3 {
	above := cpu.Mix(mgl32.Vec3{0.72, 0.74, 0.78}, mgl32.Vec3{0.16, 0.28, 0.58}, sqrt(max(direction.Y(), 0)))
	t := mgl32.Clamp((direction.Y()+0.3)/0.4, 0, 1)
	return cpu.Mix(mgl32.Vec3{0.05, 0.055, 0.07}, above, t*t*(3-2*t))
}

// shade adds up the light from the sun and from a grid of directions. For the highlight, the grid is of facets, and finest at its peak.
func shade(m *gltf.Material, normal, toEye mgl32.Vec3, sunlit bool) mgl32.Vec3 {
	sum := m.Emissive
	add := func(light, reflected mgl32.Vec3, amount float32) {
		sum = sum.Add(mgl32.Diag3(light).Mul3x1(reflected).Mul(amount))
	}
	if diffuse, specular := brdf(m, normal, toEye, toSun); sunlit {
		add(mgl32.Vec3{2.9, 2.65, 2.3}, diffuse.Add(specular), 1)
	}
	const rings, spokes = 24, 12
	toNormal := mgl32.QuatBetweenVectors(up, normal)
	for i := range rings * spokes {
		t := (float32(i/spokes) + 0.5) / rings
		tilt := t * t / 4 // in turns
		direction := toNormal.Rotate(scene.Around(float32(i%spokes)/spokes, scene.Sin(tilt), scene.Cos(tilt)))
		area := scene.Sin(tilt) * (math.Pi * t / rings) * (2 * math.Pi / spokes)
		diffuse, _ := brdf(m, normal, toEye, direction)
		add(skyColor(direction), diffuse, area)
		if facing := toEye.Dot(direction); facing > 0 {
			mirrored := direction.Mul(2 * facing).Sub(toEye)
			_, specular := brdf(m, normal, toEye, mirrored)
			add(skyColor(mirrored), specular, 4*facing*area)
		}
	}
	return sum
}

// brdf is that of the glTF specification's appendix, times the cosine of the light.
func brdf(m *gltf.Material, n, v, l mgl32.Vec3) (diffuse, specular mgl32.Vec3) {
	h, nl, nv := v.Add(l).Normalize(), n.Dot(l), max(n.Dot(v), 0)
	if nl <= 0 {
		return
	}
	a2 := pow(m.Roughness, 4)
	d := a2 / (math.Pi * pow(pow(n.Dot(h), 2)*(a2-1)+1, 2))
	seen := 0.5 / (nl*sqrt(a2+(1-a2)*nv*nv) + nv*sqrt(a2+(1-a2)*nl*nl))
	fresnel := cpu.Mix(cpu.Mix(cpu.Grey(0.04), m.BaseColor.Vec3(), m.Metallic), cpu.Grey(1), pow(1-v.Dot(h), 5))
	return mgl32.Diag3(cpu.Grey(1).Sub(fresnel)).Mul3x1(m.BaseColor.Vec3()).Mul((1 - m.Metallic) * nl / math.Pi), fresnel.Mul(d * seen * nl)
}

// display is what the screen shows for some light, from 0 to 255.
func display(light mgl32.Vec3) mgl32.Vec3 {
	if peak := max(light[0], light[1], light[2]); peak > 0.7 {
		shown := 1 - 0.09/(peak-0.4)
		light = cpu.Mix(cpu.Grey(shown), light.Mul(shown/peak), 1/(1+0.15*(peak-shown)))
	}
	return encode(light)
}

func encode(light mgl32.Vec3) mgl32.Vec3 {
	for i, x := range light {
		light[i] = 255 * 12.92 * x
		if x > 0.0031308 {
			light[i] = 255 * (1.055*pow(min(x, 1), 1/2.4) - 0.055)
		}
	}
	return light
}

func pow(x, y float32) float32 { return float32(math.Pow(float64(x), float64(y))) }
func sqrt(x float32) float32   { return pow(x, 0.5) }
