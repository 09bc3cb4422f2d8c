// Package bench measures the runtime's CPU cost beside careful code that calls
// wgpu-native directly. docs/performance.md has the method and the figures.
package bench

//go:generate go run github.com/wgslgen/wgslgen/cmd/wgslgen ./shaders
