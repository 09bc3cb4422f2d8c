// Package impl holds what only generated code and the generator call. It changes with
// the generator, so programs should use package runtime instead.
package impl

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// NewPipeline adds a pipeline to a pass. groups holds its groups by number. One
// in which no buffer or texture is set must be given a material before each frame's first draw.
func NewPipeline(pass *gpu.Pass, d *desc.Pipeline, groups []gpu.Group, options ...gpu.Option) *gpu.Pipeline {
	return (*gpu.Pipeline)(sealed.Of(pass).OrNone().Changed().AddPipeline(*cmp.Or(d, &desc.Pipeline{}), materialsOf(groups), options))
}

func materialsOf(groups []gpu.Group) []*record.Material {
	materials := make([]*record.Material, len(groups))
	for i, g := range groups {
		materials[i] = sealed.Of(new(gpu.NewMaterial(g)))
	}
	return materials
}

// Run dispatches a compute pipeline once, with its groups by number and its dynamic values in order.
func Run(ctx context.Context, dev *gpu.Device, d *desc.Pipeline, groups []gpu.Group, values [][]byte, work gpu.Work, options ...gpu.Option) error {
	inner := sealed.Of(dev)
	if inner == nil {
		return dev.Err()
	}
	return inner.Dispatch(ctx, d, options, record.Arguments{Groups: materialsOf(groups), Values: values, Work: sealed.Of(&work)})
}

// Bytes returns the memory of a value, for Run and FrameInputs.
func Bytes[T any](value *T) []byte { return store.BytesOf(value) }

// BindValue gives a pipeline's nth dynamic binding the value that value points
// at in each frame, for draws that do not set it.
func BindValue[T any](p *gpu.Pipeline, n int, value *T) {
	var data []byte
	if value != nil {
		data = store.BytesOf(value)
	}
	(*record.Pipeline)(p).BindValue(n, data)
}

// BindWork gives a compute pipeline its work, for a pass with no dispatch function.
func BindWork(p *gpu.Pipeline, work gpu.Work) {
	(*record.Pipeline)(p).BindWork(sealed.Of(&work))
}

// Join draws a mesh with a value for a pipeline's only dynamic binding, if that can join the draw before. It reports whether it did.
func Join[T any](p *gpu.Pipeline, mesh *gpu.Mesh, value *T) bool {
	row := (*T)((*record.Pipeline)(p).Join((*record.Mesh)(unsafe.Pointer(mesh)), unsafe.Sizeof(*value)))
	if row != nil {
		*row = *value
	}
	return row != nil
}

// Dispatch runs a compute pipeline, from the dispatch function of its pass.
func Dispatch(p *gpu.Pipeline, work gpu.Work) {
	inner := sealed.Of(&work)
	(*record.Pipeline)(p).Dispatch(&inner)
}

// OverrideIfSet gives an override its value, unless that is nil.
func OverrideIfSet[T bool | float32 | int32 | uint32](s *desc.State, name string, value *T) {
	if value == nil {
		return
	}
	var number float64
	switch v := any(*value).(type) {
	case bool:
		if v {
			number = 1
		}
	case float32:
		number = float64(v)
	case int32:
		number = float64(v)
	case uint32:
		number = float64(v)
	}
	s.SetOverride(name, number)
}

// CheckInputs returns an error that names each field of a struct that is not
// set, but for those tagged `gpu:"optional"`.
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
