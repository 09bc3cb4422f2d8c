//go:build !js

package debug_test

import "github.com/wgslgen/wgslgen/runtime/native"

var testDriver = native.Driver{}
