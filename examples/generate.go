// Package examples generates the package gen, which the programs in its folders share.
package examples

//go:generate go tool wgslgen ./shaders
