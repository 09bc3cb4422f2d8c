// Package packaged holds a project with a package, for the tests of live reload.
package packaged

//go:generate go run ../../../../cmd/wgslgen -whole-groups -constant BLUE=0.6 .
