// Package peers measures a frame in the browser beside three.js and Babylon.js, which make peers takes from npm.
// docs/performance.md has the method and the figures.
package peers

//go:generate go run github.com/wgslgen/wgslgen/cmd/wgslgen ./shaders
