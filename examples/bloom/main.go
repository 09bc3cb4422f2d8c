// Bloom spreads light down and up a mip chain, and leaves trails by reading its last frame.
// Its passes are in ../shaders/bloom.frame.toml.
package main

import (
	"github.com/wgslgen/wgslgen/examples/gen"
	"github.com/wgslgen/wgslgen/examples/internal/app"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

func main() { app.Run(app.Example{Name: "bloom", Build: build, Lead: 1.2}) }

func build(dev *gpu.Device) (*gpu.Graph, app.Update, error) {
	clock := gpu.NewBuffer[gen.Clock](dev)

	g := gpu.NewGraph(dev)
	_, err := gen.NewBloomFrame(g, gen.BloomInputs{Clock: clock})

	return g, clock.Set, err
}
