package pipeline

import (
	"reflect"
	"testing"

	"github.com/wgslgen/wgslgen/internal/plan"
)

func TestEveryFieldOfAProgramsStateIsInItsKey(t *testing.T) {
	var p plan.Program
	seen := map[programKey]string{keyOf(&p, 0, 0): "nothing"}
	var change func(path string, v reflect.Value)
	change = func(path string, v reflect.Value) {
		switch {
		case v.Kind() == reflect.Map: // these count through the stages
			return
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				change(path+"."+v.Type().Field(i).Name, v.Field(i))
			}
			return
		case v.Kind() == reflect.Array:
			for i := range v.Len() {
				change(path+"[]", v.Index(i))
			}
			return
		case v.Kind() == reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		case v.Kind() == reflect.String:
			v.SetString("x")
		case v.Kind() == reflect.Bool:
			v.SetBool(true)
		default:
			v.Set(reflect.ValueOf(1).Convert(v.Type()))
		}
		key := keyOf(&p, 0, 0)
		if other, ok := seen[key]; ok {
			t.Errorf("a change of %s has the key of a change of %s", path, other)
		}
		seen[key] = path
		v.SetZero()
	}
	change("State", reflect.ValueOf(&p.State).Elem())
	change("Attachments", reflect.ValueOf(&p.Attachments).Elem())
	change("Reversed", reflect.ValueOf(&p.Reversed).Elem())
}
