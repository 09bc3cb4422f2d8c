package option

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A draw function names a variant by options that it builds for each draw. They stay on its stack only
// if nothing here keeps them or calls their methods. So they are read by reflection, and what is applied is a copy.

// Preset is a list of options whose key is worked out once.
type Preset struct {
	key     string
	options []desc.Option
}

var opaqueOptions atomic.Uint64

// NewPreset returns a preset, which is always on the heap. An option that is not plain data differs from every other.
//
//go:noinline
func NewPreset(options []desc.Option) *Preset {
	var key []byte
	p := new(Preset)
	for _, o := range options {
		if longer, plain := appendOption(key, o); plain {
			key, o = longer, copyOption(o)
		} else {
			key = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(key, 0), opaqueOptions.Add(1))
		}
		p.options = append(p.options, o)
	}
	p.key = string(key)
	return p
}

// Apply implements [desc.Option].
func (p *Preset) Apply(s *desc.State) { *s, _ = ApplyAll(*s, p.options) }

// AppendKey appends bytes that are the same for two lists only if their options have the same types and values.
func AppendKey(key []byte, options []desc.Option) ([]byte, error) {
	for _, o := range options {
		var plain bool
		key, plain = appendOption(key, o)
		if !plain {
			return key, fmt.Errorf("an option of the type %v cannot be compared, as it is not a number, a string or a struct of "+
				"exported fields of those: put it in a Preset that you keep", reflect.TypeOf(o))
		}
	}
	return key, nil
}

// Copy returns a copy of options that have a key.
func Copy(options []desc.Option) []desc.Option {
	copies := make([]desc.Option, len(options))
	for i, o := range options {
		copies[i] = copyOption(o)
	}
	return copies
}

func appendOption(key []byte, o desc.Option) (_ []byte, plain bool) {
	switch o := o.(type) {
	case nil:
		return key, true
	case *Preset:
		return append(key, o.key...), true
	}
	key = binary.LittleEndian.AppendUint64(key, uint64(reflect.ValueOf(reflect.TypeOf(o)).Pointer()))
	return appendValue(key, reflect.ValueOf(o), maxPointers)
}

// AppendString appends a string to a key, so that it cannot be mistaken for the start of a longer one.
func AppendString[S ~string](key []byte, s S) []byte {
	return append(binary.AppendUvarint(key, uint64(len(s))), s...)
}

// maxPointers is how many pointers may lead to a value, which rules out cycles.
const maxPointers = 4

func appendValue(key []byte, v reflect.Value, pointers int) (_ []byte, plain bool) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return AppendString(key, v.String()), true
	case kind == reflect.Struct:
		plain = true
		for i, n := 0, v.NumField(); i < n && plain; i++ {
			field := v.Field(i)
			key, plain = appendValue(key, field, pointers)
			plain = plain && field.CanInterface()
		}
		return key, plain
	case kind == reflect.Pointer && v.IsNil(), kind == reflect.Bool && !v.Bool():
		return append(key, 0), true
	case kind == reflect.Bool:
		return append(key, 1), true
	case kind == reflect.Pointer && pointers > 0:
		return appendValue(append(key, 1), v.Elem(), pointers-1)
	case v.CanInt():
		return binary.AppendVarint(key, v.Int()), true
	case v.CanUint():
		return binary.AppendUvarint(key, v.Uint()), true
	case v.CanFloat():
		return binary.LittleEndian.AppendUint64(key, math.Float64bits(v.Float())), true
	}
	return key, false
}

func copyOption(o desc.Option) desc.Option {
	switch o := o.(type) {
	case nil:
		return nil
	case *Preset:
		// It is on the heap already. Going by its address keeps the compiler from moving all other options there.
		address := uintptr(unsafe.Pointer(o))
		return *(**Preset)(unsafe.Pointer(&address))
	}
	copied := reflect.New(reflect.TypeOf(o)).Elem()
	copyValue(copied, reflect.ValueOf(o))
	option, _ := reflect.TypeAssert[desc.Option](copied)
	return option
}

func copyValue(to, from reflect.Value) {
	switch kind := from.Kind(); {
	case kind == reflect.String:
		to.SetString(strings.Clone(from.String()))
	case kind == reflect.Struct:
		for i := range from.NumField() {
			copyValue(to.Field(i), from.Field(i))
		}
	case kind == reflect.Bool:
		to.SetBool(from.Bool())
	case kind == reflect.Pointer && !from.IsNil():
		to.Set(reflect.New(to.Type().Elem()))
		copyValue(to.Elem(), from.Elem())
	case from.CanInt():
		to.SetInt(from.Int())
	case from.CanUint():
		to.SetUint(from.Uint())
	case from.CanFloat():
		to.SetFloat(from.Float())
	}
}
