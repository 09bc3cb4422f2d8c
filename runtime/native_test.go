//go:build !js

package runtime_test

import "github.com/wgslgen/wgslgen/runtime/native"

var testDriver = native.Driver{}
