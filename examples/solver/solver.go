// Solver spreads heat along a rod, by iterating on the GPU until the residual that it reads back is small.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/examples/solver/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

//go:generate go tool wgslgen ./shaders

const (
	tolerance = 1e-4
	// roundsAtOnce is how many rounds run between two reads. It is even, so the last writes the answer.
	roundsAtOnce = 16
	mostRounds   = 1024
)

// Solve replaces the temperatures along a rod by those a step later. It returns the number of rounds that took.
func Solve(ctx context.Context, dev *gpu.Device, rod []float32) (rounds int, _ error) {
	before, answer := gpu.NewArrayOf(dev, rod), gpu.NewArray[float32](dev, len(rod))
	defer before.Close()
	defer answer.Close()

	g := gpu.NewGraph(dev)
	addRounds(g, before, answer)
	worst := gpu.NewScratch[float32](g, "worst", 1).At(0) // zero again in each frame
	gen.AddJudge(g, gen.JudgeGroup{Before: before, Guess: answer, Worst: gpu.View[uint32](worst)}, gpu.Over(answer)).Keep()
	frame, err := g.Compile(ctx)
	if err != nil {
		return 0, err
	}
	defer frame.Close()

	for rounds < mostRounds {
		if err := frame.Render(nil); err != nil {
			return rounds, err
		}
		rounds += roundsAtOnce
		residual, err := worst.Read(ctx)
		if err != nil {
			return rounds, err
		}
		if residual < tolerance {
			return rounds, answer.ReadInto(ctx, rod)
		}
	}
	return rounds, fmt.Errorf("the residual is still over %v after %d rounds", tolerance, rounds)
}

// addRounds adds a pass that improves the answer, which goes back and forth between its own array and a scratch one.
func addRounds(g *gpu.Graph, before, answer gpu.Array[float32]) {
	spare := gpu.NewScratch[float32](g, "spare", answer.Len())
	ways := [2]gpu.Material[gen.ImproveGroup]{
		gpu.NewMaterial(gen.ImproveGroup{Before: before, Guess: answer, Better: spare}),
		gpu.NewMaterial(gen.ImproveGroup{Before: before, Guess: spare, Better: answer}),
	}
	pass := gpu.NewComputePass(g, "rounds")
	pass.Uses(spare)
	improve := gen.NewImprove(pass, gen.ImproveGroup{})
	pass.OnDispatch(func() {
		for round := range roundsAtOnce {
			improve.SetImproveGroup(ways[round%2])
			improve.Dispatch(gpu.Over(answer))
		}
	})
}

func randomRod(cells int) []float32 {
	random, rod := rand.New(rand.NewPCG(1, uint64(cells))), make([]float32, cells)
	for i := range rod {
		rod[i] = random.Float32()
	}
	return rod
}

func main() {
	cells := flag.Uint("n", 1_000_000, "how many cells the rod has")
	flag.Parse()
	if err := run(context.Background(), randomRod(int(*cells))); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, rod []float32) error {
	dev, err := gpu.Open(ctx, app.Driver)
	if err != nil {
		return err
	}
	defer dev.Close()
	start := time.Now()
	rounds, err := Solve(ctx, dev, rod)
	if err != nil {
		return err
	}
	fmt.Printf("%d cells took %d rounds and %v. The rod begins %.3f\n", len(rod), rounds, time.Since(start), rod[:min(len(rod), 5)])
	return nil
}
