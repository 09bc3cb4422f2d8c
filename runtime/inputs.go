package runtime

import (
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"
)

// CheckInputs returns an error that names each field of a struct that is not
// set, but for those tagged `gpu:"optional"`. The constructors of frame files call it.
func CheckInputs[T any](inputs T) error {
	value := reflect.ValueOf(inputs)
	if value.Kind() != reflect.Struct {
		return fmt.Errorf("%T is not a struct of inputs", inputs)
	}
	var unset []string
	for i := range value.NumField() {
		if field := value.Type().Field(i); value.Field(i).IsZero() && field.Tag.Get("gpu") != "optional" {
			unset = append(unset, field.Name)
		}
	}
	if unset != nil {
		return fmt.Errorf("%T has no value for %s", inputs, strings.Join(unset, ", "))
	}
	return nil
}

// Switch switches several passes at once, also those that [Graph.Sized] adds
// again after a resize. Its zero value is on.
type Switch struct{ off atomic.Bool }

// Enable is [Pass.Enable] for each pass that follows the switch.
func (s *Switch) Enable(on bool) { s.off.Store(!on) }

// Follow puts the pass on a switch, which its own Enable then sets too. Call it before Compile.
func (p *Pass) Follow(s *Switch) {
	if s != nil {
		p.orNone().off = &s.off
	}
}
