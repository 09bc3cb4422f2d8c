// Package conformance has only tests. They check that shaders run, and compute
// what WGSL says, on the path that users take: the generator's model of a
// shader, and then a graph that is compiled on a real driver. No Go is compiled
// for a shader, so they can try thousands.
package conformance
