package inspect

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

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
	return name + path + " = " + goLiteral(reflect.NewAt(t, reflect.ValueOf(padded).UnsafePointer()).Elem())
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
		switch {
		case t.Kind() == reflect.Struct:
			member, ok := goMemberAt(t, offset)
			if !ok {
				return "", nil
			}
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
	for f := range t.Fields() {
		if start := int(f.Offset); f.Name != "_" && start <= offset && offset < start+int(f.Type.Size()) {
			return f, true
		}
	}
	return reflect.StructField{}, false
}

func goLiteral(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Array:
		parts := make([]string, v.Len())
		for i := range parts {
			parts[i] = goLiteral(v.Index(i))
		}
		return v.Type().String() + "{" + strings.Join(parts, ", ") + "}"
	case reflect.Uint32:
		return fmt.Sprint(v.Uint())
	}
	return fmt.Sprintf("%#v", v.Interface()) // an f16 as its bits
}
