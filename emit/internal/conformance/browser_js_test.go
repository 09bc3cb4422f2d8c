package conformance

import "github.com/wgslgen/wgslgen/runtime/browser"

var testDriver = browser.Driver{}
