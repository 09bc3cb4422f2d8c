package debug_test

import "github.com/wgslgen/wgslgen/runtime/browser"

var testDriver = browser.Driver{}
