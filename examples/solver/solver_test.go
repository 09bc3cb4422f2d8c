package main

import (
	"math"
	"testing"

	"github.com/wgslgen/wgslgen/examples/internal/exampletest"
	"github.com/wgslgen/wgslgen/examples/solver/gen"
	"github.com/wgslgen/wgslgen/internal/browsertest"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// eliminate solves the equations exactly, by Gaussian elimination along the rod.
func eliminate(before []float32) []float64 {
	const spread = float64(gen.Spread)
	x, share := make([]float64, len(before)+2), make([]float64, len(before)+2) // with the two ends
	for i, value := range before {
		pivot := 1 + 2*spread - spread*share[i]
		x[i+1], share[i+1] = (float64(value)+spread*x[i])/pivot, spread/pivot
	}
	for i := len(before); i > 0; i-- {
		x[i] += share[i] * x[i+1]
	}
	return x[1 : len(before)+1]
}

func wantSolved(t *testing.T, got []float32, want []float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i])-want[i]) < 1.1*tolerance) { // no cell is further off than the largest residual
			t.Fatalf("cell %d is %v, want %v", i, got[i], want[i])
		}
	}
}

func TestSolve(t *testing.T) {
	exampletest.EachSize(t, func(t *testing.T, dev *gpu.Device, n int) {
		rod := randomRod(n)
		want := eliminate(rod)
		if _, err := Solve(t.Context(), dev, rod); err != nil {
			t.Fatal(err)
		}
		wantSolved(t, rod, want)
	})
}

// iterate is Solve on one core.
func iterate(rod []float32) {
	guess, better := make([]float32, len(rod)+2), make([]float32, len(rod)+2)
	residual := func(i int) float32 { return rod[i] - guess[i+1] - gen.Spread*(2*guess[i+1]-guess[i]-guess[i+2]) }
	for worst := float32(1); worst >= tolerance; {
		for range roundsAtOnce {
			for i := range rod {
				better[i+1] = guess[i+1] + residual(i)*(1/(1+2*gen.Spread))
			}
			guess, better = better, guess
		}
		worst = 0
		for i := range rod {
			worst = max(worst, residual(i), -residual(i))
		}
	}
	copy(rod, guess[1:])
}

func TestTheBaselineSolvesToo(t *testing.T) {
	rod := randomRod(300)
	want := eliminate(rod)
	iterate(rod)
	wantSolved(t, rod, want)
}

func TestInBrowser(t *testing.T) { browsertest.Run(t) }

func BenchmarkSolve(b *testing.B) {
	exampletest.Race(b, randomRod, func(dev *gpu.Device, rod []float32) error {
		_, err := Solve(b.Context(), dev, rod)
		return err
	}, iterate)
}
