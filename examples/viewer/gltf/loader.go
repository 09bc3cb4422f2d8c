package gltf

import (
	"fmt"
	"image"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxBytes is the most that a model may take, with its files and all that is unpacked from them.
const maxBytes = 2 << 30

var extensions = []string{"KHR_materials_unlit", "KHR_materials_emissive_strength", "KHR_texture_transform", "KHR_mesh_quantization"}

// Open reads a .glb or .gltf file. The files that it names must be in its folder, or below.
func Open(path string) (*Model, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return Load(folder.FS(), filepath.Base(path))
}

// Load is Open for any file system. An error names the place in the file.
func Load(files fs.FS, name string) (model *Model, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			model, err = nil, cause.error
		default:
			panic(cause)
		}
	}()
	l := &loader{files: files, name: name, place: []string{name}, vertices: map[attributes]*Vertices{}}
	l.parse(l.file(name))
	for _, extension := range l.ExtensionsRequired {
		l.require(slices.Contains(extensions, extension), "it requires the extension %q, which is not supported", extension)
	}
	for _, extension := range l.ExtensionsUsed {
		if !slices.Contains(extensions, extension) {
			l.ignore(fmt.Sprintf("the extension %q", extension))
		}
	}
	l.readScene()
	for i := range l.Animations {
		l.model.Animations = append(l.model.Animations, l.animation(i))
	}
	slices.Sort(l.model.Ignored)
	l.model.Ignored = slices.Compact(l.model.Ignored)
	low, high := l.model.Bounds(Animation{})
	l.require(high.Sub(low).Len() <= math.MaxFloat32, "its scene reaches from %v to %v, which is too far to measure", low, high)
	return &l.model, nil
}

// loader reads what a scene uses, each thing once. Like go/parser, it leaves by a panic that Load turns into the error.
type loader struct {
	document
	files  fs.FS
	name   string
	binary []byte   // a .glb's own buffer
	place  []string // the way to what is being read
	spent  int      // of maxBytes
	model  Model

	nodes     []*Node // in the file's order
	buffers   cache[[]byte]
	images    cache[image.Image]
	materials cache[*Material]
	meshes    cache[[]*Primitive]
	skins     cache[*Skin]
	vertices  map[attributes]*Vertices
}

type failure struct{ error }

func (l *loader) fail(format string, args ...any) {
	panic(failure{fmt.Errorf("%s: %w", strings.Join(l.place, ": "), fmt.Errorf(format, args...))})
}

func (l *loader) require(ok bool, format string, args ...any) {
	if !ok {
		l.fail(format, args...)
	}
}

func (l *loader) check(err error) { l.require(err == nil, "%w", err) }

func (l *loader) ignore(what string) { l.model.Ignored = append(l.model.Ignored, what) }

// spend is called before count things of some size are made.
func (l *loader) spend(count, size int) {
	l.require(count <= (maxBytes-l.spent)/size, "with %d more items of %d bytes, the model would take over %d GiB", count, size, maxBytes>>30)
	l.spent += count * size
}

// enter adds a step to the place that errors name, until leave.
func (l *loader) enter(step string) { l.place = append(l.place, step) }

func (l *loader) leave() { l.place = l.place[:len(l.place)-1] }

// item returns an element of one of the file's lists.
func item[T any](l *loader, name string, list []T, index int) T {
	l.require(index >= 0 && index < len(list), "there is no %s[%d]: the list has %d", name, index, len(list))
	return list[index]
}

// enterItem is item, and enters the element.
func enterItem[T any](l *loader, name string, list []T, index int) T {
	element := item(l, name, list, index)
	l.enter(fmt.Sprintf("%s[%d]", name, index))
	return element
}

// choose returns what one of a field's allowed values means.
func choose[K comparable, V any](l *loader, field string, value K, meanings map[K]V) V {
	meaning, ok := meanings[value]
	l.require(ok, "%s cannot be %#v", field, value)
	return meaning
}

// numbers returns a field that has as many numbers as its default.
func (l *loader) numbers(field string, values []float32, otherwise ...float32) []float32 {
	if values == nil {
		return otherwise
	}
	l.require(len(values) == len(otherwise), "%s has %d numbers, not %d", field, len(values), len(otherwise))
	return values
}

func valueOr[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}

// cache holds what the elements of a list were read as.
type cache[T any] map[int]T

func (c *cache[T]) get(index int, read func(index int) T) T {
	if *c == nil {
		*c = cache[T]{}
	}
	if _, ok := (*c)[index]; !ok {
		(*c)[index] = read(index)
	}
	return (*c)[index]
}
