package shadertest

import "github.com/wgslgen/wgslgen/runtime/browser"

var systemDriver = browser.Driver{}
