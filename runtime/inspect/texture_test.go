//go:build !js

package inspect_test

import (
	"net/http"
	"testing"
)

func TestAnyTargetAfterAnyPass(t *testing.T) {
	r := newRig(t)
	r.addChain()
	r.start()
	const ramp, inverse = "[[[0.09375,0.0625,0.25,1]]]", "[[[0.90625,0.9375,0.75,1]]]" // 3/32 and 2/32
	for _, after := range []string{"1", "ramp", "2", "3", "4", ""} {
		r.expect("GET texels.json?x=3&y=2&name=a&after="+after, "rows", ramp)
	}
	r.expect("GET texels.json?x=3&y=2&name=b&after=2", "rows", inverse)
	r.expect("GET texels.json?x=3&y=2&name=b", "rows", inverse)
	r.refuses("GET texels.json?name=b&after=1", http.StatusBadRequest, `"b" holds nothing after pass 1`)
}
