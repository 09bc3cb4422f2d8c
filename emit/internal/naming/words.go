// Package naming turns the names in shaders, and those of their files, into
// names that Go accepts and that do not clash.
package naming

import (
	"go/token"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// words splits a name at changes of case and at all that Go does not allow in
// an identifier. Combining marks that have no composed form are dropped.
func words(name string) []string {
	name = strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.IsMark(r) {
			return -1
		}
		return r
	}, norm.NFC.String(name))
	list := make([]string, 0, 4)
	start, joins := 0, false // a capital joins a capital or a digit, unless a small letter follows
	cut := func(end, next int) {
		if end > start {
			list = append(list, name[start:end])
		}
		start = next
	}
	for i := 0; i < len(name); {
		r, size := utf8.DecodeRuneInString(name[i:])
		upper := unicode.IsUpper(r)
		if upper {
			if next, _ := utf8.DecodeRuneInString(name[i+size:]); !joins || unicode.IsLower(next) {
				cut(i, i)
			}
		} else if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			cut(i, i+size)
		}
		i, joins = i+size, upper || unicode.IsDigit(r)
	}
	cut(len(name), 0)
	return list
}

var initialisms = strings.Fields("aabb ao brdf bvh cpu fov fxaa gpu hdr ibl id ldr lod lut msaa mvp ndc oit pbr " +
	"rgb rgba sdf smaa srgb ssao ssr taa ui uv uvw")

// Exported returns a name as an exported identifier: view_proj gives ViewProj.
// One that cannot start with a capital letter starts with X.
func Exported(name string) string {
	var result strings.Builder
	result.Grow(len(name))
	for _, word := range words(name) {
		if slices.Contains(initialisms, strings.TrimRightFunc(word, unicode.IsDigit)) {
			word = strings.ToUpper(word)
		}
		first, size := utf8.DecodeRuneInString(word)
		result.WriteRune(unicode.ToUpper(first))
		result.WriteString(word[size:])
	}
	if !token.IsExported(result.String()) {
		return "X" + result.String()
	}
	return result.String()
}

// Constant is Exported for a name that may be all in capitals: MAX_LIGHTS gives MaxLights.
func Constant(name string) string {
	if name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	return Exported(name)
}

// predeclared lists the names of Go's own that a parameter should not hide.
var predeclared = strings.Fields("any append bool byte cap clear close complex copy delete error false " +
	"float32 float64 imag int int32 iota len make max min new nil panic print real recover rune string true uint uint32")

// Local returns a name as that of a parameter: ViewProj gives viewProj.
func Local(name string) string {
	list := words(Exported(name))
	local := strings.ToLower(list[0]) + strings.Join(list[1:], "")
	if token.IsExported(local) { // some capitals have no small letter
		return "x" + local
	}
	if token.IsKeyword(local) || slices.Contains(predeclared, local) {
		return local + "Arg"
	}
	return local
}

// Snake returns a name in small letters, with underscores: ViewProj gives view_proj.
func Snake(name string) string { return strings.ToLower(strings.Join(words(name), "_")) }

// Stem returns the name of a file without its folder and extension.
func Stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

var stageAffixes = strings.Fields("cmain comp compute cs csmain fmain frag fragment fs fsmain main ps vert vertex vmain vs vsmain")

func isAffix(word string) bool { return slices.Contains(stageAffixes, strings.ToLower(word)) }

// IsStage reports whether a name has only words for a stage, as vertex and fs_main do.
func IsStage(name string) bool {
	return !slices.ContainsFunc(words(name), func(word string) bool { return !isAffix(word) })
}

// Purpose returns what an entry point is for: its name without
// the words for its stage, or else that of its file.
func Purpose(entry, file string) string {
	for _, name := range []string{entry, Stem(file)} {
		list := words(name)
		for len(list) > 0 && isAffix(list[0]) {
			list = list[1:]
		}
		for len(list) > 0 && isAffix(list[len(list)-1]) {
			list = list[:len(list)-1]
		}
		switch {
		case len(list) == 0:
		case name == entry && unicode.IsDigit(rune(list[0][0])): // as in fs_2d
			return Purpose("", file) + "_" + strings.Join(list, "_")
		default:
			return strings.Join(list, "_")
		}
	}
	return Stem(file)
}

// Qualified returns the names to try for something that a file declares: the
// name itself, then with the file's name before it, then with each folder's.
func Qualified(name, file string) []string {
	names := []string{name}
	if stem := Exported(Stem(file)); strings.HasSuffix(stem, name) {
		name = stem
	} else if !strings.HasPrefix(name, stem) {
		name = stem + name
	}
	names = append(names, name)
	for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
		name = Exported(path.Base(dir)) + name
		names = append(names, name)
	}
	return names
}
