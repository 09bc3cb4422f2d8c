//go:build !js

package diagnose_test

import "github.com/wgslgen/wgslgen/runtime/native"

var testDriver = native.Driver{}
