// Sort orders random numbers on the GPU, by a radix sort and a prefix sum.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/examples/sort/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

//go:generate go tool wgslgen ./shaders

// Sort puts keys in ascending order.
func Sort(ctx context.Context, dev *gpu.Device, keys []uint32) error {
	array := gpu.NewArrayOf(dev, keys)
	defer array.Close()

	g := gpu.NewGraph(dev)
	blocks := parts(len(keys), gen.KeysInBlock)
	places := gpu.NewScratch[uint32](g, "places", gen.Digits*blocks)
	from, to := array, gpu.NewScratch[uint32](g, "spare", len(keys))
	for shift := uint32(0); shift < 32; shift += gen.DigitBits { // an even number of rounds, so the last writes array
		round := gen.KeysGroup{Keys: from, Places: places}
		gen.AddCount(g, round, new(shift), gpu.Elements(blocks))
		addPrefixSum(g, places)
		gen.AddScatter(g, round, gen.SortedGroup{Sorted: to}, new(shift), gpu.Elements(blocks))
		from, to = to, from
	}
	if err := g.Run(ctx); err != nil {
		return err
	}
	return array.ReadInto(ctx, keys)
}

// addPrefixSum adds the passes that replace each value by the sum of those before it.
func addPrefixSum(g *gpu.Graph, values gpu.Array[uint32]) {
	sums := gpu.NewScratch[uint32](g, "sums", parts(values.Len(), gen.ValuesInRun))
	level := gen.ValuesGroup{Values: values, Sums: sums}
	if sums.Len() > 1 { // a lone run starts at the zero that a scratch array holds
		gen.AddTotal(g, level, gpu.Over(sums))
		addPrefixSum(g, sums)
	}
	gen.AddAccumulate(g, level, gpu.Over(sums))
}

// parts returns how many parts of a size it takes to hold n things.
func parts(n, size int) int { return (n + size - 1) / size }

func randomKeys(n int) []uint32 {
	random, keys := rand.New(rand.NewPCG(1, uint64(n))), make([]uint32, n)
	for i := range keys {
		keys[i] = random.Uint32()
	}
	return keys
}

func main() {
	n := flag.Uint("n", 1_000_000, "how many keys to sort")
	flag.Parse()
	if err := run(context.Background(), randomKeys(int(*n))); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, keys []uint32) error {
	dev, err := gpu.Open(ctx, app.Driver)
	if err != nil {
		return err
	}
	defer dev.Close()
	start := time.Now()
	if err := Sort(ctx, dev, keys); err != nil {
		return err
	}
	fmt.Printf("%d keys took %v. In order: %t\n", len(keys), time.Since(start), slices.IsSorted(keys))
	return nil
}
