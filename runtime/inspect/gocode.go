package inspect

import (
	"fmt"
	"reflect"
	"strings"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

var halfType = reflect.TypeFor[gpu.Float16]()

// goStatement returns Go that gives a member of a uniform buffer a value. The variable is named after
// the binding. If the buffer's Go type has no such member, as a buffer of bytes has not, it is a comment.
func goStatement(buffer *resource, f field, data []byte) string {
	name := buffer.bound.Name
	path, t := goField(buffer.span.Holds, buffer.span.Offset+f.offset, len(data))
	if t == nil {
		return fmt.Sprintf("// %s = %v", strings.TrimSuffix(strings.Replace(name+"."+f.path, ".[", "[", 1), "."), f.decode(data))
	}
	padded := store.SliceBytes(make([]uint64, t.Size()/8+1))
	copy(padded, data)
	literal := goLiteral(reflect.NewAt(t, reflect.ValueOf(padded).UnsafePointer()).Elem())
	if t.Kind() == reflect.Array {
		literal = goTypeName(t) + literal
	}
	return name + path + " = " + literal
}

// goField returns the smallest part of a buffer's Go type that starts at an offset and has at least a size.
func goField(holds store.Types, offset, size int) (path string, t reflect.Type) {
	switch {
	case holds.Element == nil:
		return "", nil
	case offset < holds.HeadSize:
		t = holds.Head
	default:
		t, offset = holds.Element, (offset-holds.HeadSize)%int(holds.Element.Size())
	}
	for {
		switch member, found := goMemberAt(t, offset); {
		case found && int(member.Type.Size()) >= size:
			path, t, offset = path+"."+member.Name, member.Type, offset-int(member.Offset)
		case t.Kind() == reflect.Array && int(t.Elem().Size()) >= size:
			t = t.Elem()
			path, offset = fmt.Sprintf("%s[%d]", path, offset/int(t.Size())), offset%int(t.Size())
		case offset != 0 || int(t.Size()) < size:
			return "", nil
		default:
			return path, t
		}
	}
}

func goMemberAt(t reflect.Type, offset int) (reflect.StructField, bool) {
	if t.Kind() != reflect.Struct {
		return reflect.StructField{}, false
	}
	for f := range t.Fields() {
		if start := int(f.Offset); f.IsExported() && start <= offset && offset < start+int(f.Type.Size()) {
			return f, true
		}
	}
	return reflect.StructField{}, false
}

// goTypeName returns a type as a program writes it, which imports the runtime as gpu.
func goTypeName(t reflect.Type) string {
	return strings.NewReplacer(halfType.PkgPath()+".", "gpu.", "runtime.", "gpu.").Replace(t.String())
}

// goLiteral leaves out the types of arrays, as Go allows within another.
func goLiteral(v reflect.Value) string {
	switch {
	case v.Kind() == reflect.Array:
		parts := make([]string, v.Len())
		for i := range parts {
			parts[i] = goLiteral(v.Index(i))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case v.Type() == halfType:
		return fmt.Sprintf("gpu.ToFloat16(%v)", v.Interface().(gpu.Float16).Float32())
	case v.Kind() == reflect.Uint32:
		return fmt.Sprint(v.Uint())
	}
	return fmt.Sprintf("%#v", v.Interface())
}
