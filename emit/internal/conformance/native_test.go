//go:build !js

package conformance

import "github.com/wgslgen/wgslgen/runtime/native"

var testDriver = native.Driver{}
