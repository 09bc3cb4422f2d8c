package store

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
)

// CheckTexelType returns why the bytes of a view of a texture are no values of a type, or nil.
// It takes bytes, a channel, or an array or a struct of all the channels.
func (o *Object) CheckTexelType(v plan.View, t reflect.Type) error {
	if err := o.usable(); err != nil {
		return err
	}
	channel, channels := channelOf(v)
	if count := countOf(t, channel); count == 1 || count == channels || t.Kind() == reflect.Uint8 {
		return nil
	}
	return fmt.Errorf("%q is %s, whose texels are not %v: each is stored as %d × %v", o.Name, o.Format, t, channels, channel)
}

// channelOf returns what a view's texels are made of in Go, and how many of those each has.
func channelOf(v plan.View) (reflect.Kind, int) {
	info, name := format.Of(v.Resource.Format), string(v.Resource.Format)
	switch {
	case v.Stencil:
		return reflect.Uint8, 1
	case info.Compressed():
		return reflect.Uint8, info.Bytes
	case info.Packed():
		return reflect.Uint32, 1
	case strings.Contains(name, "32float"):
		return reflect.Float32, info.Channels
	}
	bySize := [...]reflect.Kind{1: reflect.Uint8, 2: reflect.Uint16, 4: reflect.Uint32}
	if strings.HasSuffix(name, "sint") || strings.HasSuffix(name, "snorm") {
		bySize = [...]reflect.Kind{1: reflect.Int8, 2: reflect.Int16, 4: reflect.Int32}
	}
	return bySize[info.Bytes/info.Channels], info.Channels
}

// countOf returns how many values of a kind a type is made of, or zero if it has anything else.
func countOf(t reflect.Type, kind reflect.Kind) (count int) {
	switch t.Kind() {
	case kind:
		return 1
	case reflect.Array:
		return t.Len() * countOf(t.Elem(), kind)
	case reflect.Struct:
		for field := range t.Fields() {
			n := countOf(field.Type, kind)
			if n == 0 {
				return 0
			}
			count += n
		}
	}
	return count
}
