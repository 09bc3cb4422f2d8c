package recipes

import (
	"context"
	"fmt"

	"github.com/wgslgen/wgslgen/examples/recipes/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// A Layer has a row for each of its outputs: a bias, and then a weight for each input.
type Layer struct {
	Outputs int
	Weights []float32
}

// A Network is a chain of fully connected layers, each with a ReLU.
type Network struct {
	frame         *gpu.Frame
	input, output gpu.Array[float32]
}

// NewNetwork uploads the layers, and compiles their passes.
func NewNetwork(ctx context.Context, dev *gpu.Device, inputs int, layers []Layer) (*Network, error) {
	g, input := gpu.NewGraph(dev), gpu.NewArray[float32](dev, inputs)
	values := input
	for i, layer := range layers {
		weights := gpu.NewArrayOf(dev, layer.Weights)
		next := gpu.NewScratch[float32](g, fmt.Sprint("layer ", i), layer.Outputs)
		gen.AddDense(g, gen.DenseGroup{Weights: weights, Inputs: values, Outputs: next}, gpu.Over(next))
		values = next
	}
	output := gpu.NewArray[float32](dev, values.Len())
	gpu.AddCopy(g, "output", output, values)
	frame, err := g.Compile(ctx)
	return &Network{frame, input, output}, err
}

// Infer returns the network's outputs for some inputs.
func (n *Network) Infer(ctx context.Context, inputs []float32) ([]float32, error) {
	n.input.Write(0, inputs)
	if err := n.frame.Render(nil); err != nil {
		return nil, err
	}
	return n.output.Read(ctx)
}
