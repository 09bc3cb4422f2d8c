package runtime

import (
	"reflect"

	"github.com/wgslgen/wgslgen/runtime/internal/record"
)

// Resource is a buffer, a texture or a sampler.
type Resource interface{ binding() record.Binding }

func bindingOf(r Resource) record.Binding {
	if isNil(r) {
		return record.Binding{}
	}
	return r.binding()
}

// isNil reports whether an interface is nil, or holds a nil pointer.
func isNil(value any) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
