package runtime

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// NewPipeline adds a pipeline to a pass. groups holds its groups by number. One
// in which no buffer or texture is set must be given a material before each frame's first draw.
func NewPipeline(pass *Pass, d *desc.Pipeline, groups []Group, options ...Option) *Pipeline {
	materials := make([]*record.Material, len(groups))
	for i, g := range groups {
		materials[i] = sealed.Of(new(NewMaterial(g)))
	}
	p := new(Pipeline)
	sealed.Set(p, sealed.Of(pass).OrNone().AddPipeline(*cmp.Or(d, &desc.Pipeline{}), materials, options))
	return p
}

// BindValue gives a pipeline's nth dynamic binding the value that value points
// at in each frame, for draws that do not set it.
func BindValue[T any](p *Pipeline, n int, value *T) {
	var data []byte
	if value != nil {
		data = store.BytesOf(value)
	}
	if inner := sealed.Of(p); inner != nil {
		inner.BindValue(n, data)
	}
}

// BindWork gives a compute pipeline its work, for a pass with no dispatch function.
func (p *Pipeline) BindWork(work Work) {
	if inner := sealed.Of(p); inner != nil {
		inner.BindWork(sealed.Of(&work))
	}
}

// Dispatch runs a compute pipeline, from the dispatch function of its pass.
func (p *Pipeline) Dispatch(work Work) {
	inner := sealed.Of(&work)
	sealed.Of(p).Dispatch(&inner)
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

// Modules returns the shader modules that the device's pipelines were generated from.
func (d *Device) Modules() []*desc.Module { return d.inner().Pipelines.Modules() }

// Replace makes the pipelines of a generated module again from an edited source.
func (d *Device) Replace(ctx context.Context, generated, edited *desc.Module) error {
	return d.inner().Pipelines.Replace(ctx, generated, edited)
}
