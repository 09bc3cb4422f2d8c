//go:build !js

package inspect_test

import (
	"net/http"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/inspected/gen"
)

func TestStorageBufferAfterEachPass(t *testing.T) {
	r := newRig(t)
	swarm := gpu.NewTailed[gen.Swarm, gen.Particle](r.dev, 3)
	r.update = func() {
		swarm.Set(gen.Swarm{Moves: 1}, []gen.Particle{{}, {Age: 4_000_000_000}, {Position: [3]float32{10, 20, 30}}})
	}
	gen.AddAdvance(r.g, gen.SwarmGroup{Swarm: swarm}, gpu.Workgroups(3))
	gen.AddAdvance(r.g, gen.SwarmGroup{Swarm: swarm}, gpu.Workgroups(2))
	r.addChain()
	r.start()

	const whole, particles = "GET buffer.json?name=swarm", "GET buffer.json?name=swarm&path=particles"
	r.expect(whole, "columns", `[{"path":"moves","type":"atomic<i32>"},{"path":"particles","type":"array<Particle>"}]`)
	r.expect(whole+"&after=1", "rows", "[[[-2],null]]")
	r.expect(whole+"&after=2", "rows", "[[[-4],null]]")
	r.expect(particles, "length", "3")
	r.expect(particles, "columns", `[{"path":"position","type":"vec3<f32>"},{"path":"age","type":"u32"},{"path":"spin","type":"mat2x2<f32>"}]`)
	r.expect(particles+"&first=1&after=1", "rows", "[[[1,0.5,-1],[4000000001],[1,2,3,4]],[[12,20.5,29],[1],[1,2,3,4]]]")
	r.expect(particles+"&first=1&count=1", "rows", "[[[2,1,-2],[4000000002],[1,2,3,4]]]")
	r.expect(particles+"&first=9", "rows", "[]")
	r.expect(particles+"[2].position", "rows", "[[[12,20.5,29]]]")
	r.expect(particles+"[1].age&after=advance+%231", "rows", "[[[4000000001]]]")
	r.refuses(particles+"[3]", http.StatusBadRequest, "but the buffer has 112")
	r.refuses(particles+"[0].mass", http.StatusNotFound, "Particle has no mass")
	r.refuses(particles+"&count=1000000", http.StatusBadRequest, "one answer has at most")
	r.refuses(whole+"&after=advance", http.StatusBadRequest, `passes 1 and 2 are both called "advance"`)
	r.refuses("POST edit?name=swarm&path=moves&value=1", http.StatusBadRequest, "is no uniform buffer")
}

func TestUniformIsDecodedWithoutItsPadding(t *testing.T) {
	r := newRig(t)
	r.addChain().Set(gen.Look{
		Tint: [3]float32{0.1, 0.2, 0.3}, Gain: 4, Turn: gpu.PadMat3x3([9]float32{1, 2, 3, 4, 5, 6, 7, 8, 9}),
		Steps: [2][4]int32{{-1, -2, -3, -4}, {5, 6, 7, 8}}, Count: 9,
	})
	r.start()
	r.expect("GET buffer.json?name=look", "rows", "[[[0.1,0.2,0.3],[4],[1,2,3,4,5,6,7,8,9],[-1,-2,-3,-4],[5,6,7,8],[9]]]")
}
