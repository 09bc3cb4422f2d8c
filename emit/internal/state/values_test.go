package state

import (
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

func TestEachKeyTakesItsValuesOrElseANumber(t *testing.T) {
	for _, key := range Keys() {
		values := Values(key)
		if values == nil {
			values = []string{"1"}
		}
		for _, value := range values {
			if faults := Parse(new(desc.State), []Setting{{Key: key, Value: value}}, []desc.Varying{{Name: "color"}}); faults != nil {
				t.Error(faults[0].Message)
			}
		}
	}
}
