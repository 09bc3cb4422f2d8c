package naming

import (
	"go/token"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxStem is the most characters of a path that a file's name keeps. At four
// bytes each they fit every file system.
const maxStem = 56

// File claims the name of the Go file for a source file: post/bloomLinux.wgsl
// gives post-bloom-linux.wgsl.go. With no underscore, capital or punctuation,
// it means nothing to the go command, and the same on every file system.
func (s *Scope) File(source string) string {
	ext := path.Ext(source)
	parts := strings.FieldsFunc(fold(Snake(strings.TrimSuffix(source, ext))), func(r rune) bool {
		return !unicode.IsLetter(r) && (r < '0' || r > '9')
	})
	stem := []rune(strings.Join(parts, "-"))
	name := strings.TrimLeft(string(stem[max(0, len(stem)-maxStem):]), "-")
	if name == "" || isDevice(name) {
		name = strings.TrimPrefix(name+"-shader", "-")
	}
	return strings.ReplaceAll(s.Claim(name), "_", "--") + strings.ToLower(ext) + ".go"
}

// fold returns the same text for names that differ only in case or composition.
func fold(name string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) }

// isDevice reports whether Windows keeps a name for a device.
func isDevice(name string) bool {
	return slices.Contains([]string{"aux", "con", "nul", "prn"}, name) ||
		len(name) == 4 && (name[:3] == "com" || name[:3] == "lpt") && unicode.IsDigit(rune(name[3]))
}

// Package returns the name for a package in a folder.
func Package(folder string) string {
	name := strings.ToLower(strings.Join(words(folder), ""))
	if !IsPackage(name) || name == "main" {
		return "gen" + name
	}
	return name
}

// IsPackage reports whether a package that others import can have a name.
func IsPackage(name string) bool {
	return token.IsIdentifier(name) && name != "_" && name != "init" && name != "documentation"
}
