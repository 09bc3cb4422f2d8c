//go:build !js

package shadertest

import "github.com/wgslgen/wgslgen/runtime/native"

var systemDriver = native.Driver{}
