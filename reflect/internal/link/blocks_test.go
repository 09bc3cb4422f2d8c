package link

import (
	"fmt"
	"strings"
	"testing"
)

func TestConditionalBlocks(t *testing.T) {
	for name, c := range map[string]struct {
		main, want string
		warnings   int
	}{
		"declarations": {
			main: "@if(off) { const a = 1; const b = 2; } @else { const a = 3; @if(off) { const b = 4; } @else const b = 5; }",
			want: "const a = 3; const b = 5;"},
		"imported declarations": {
			main: "const a = package::lib::shade();",
			want: "const a = shade(); fn shade() { let x = 1; _ = x; }"},
		"an excluded block hides its own conditions": {
			main: "@if(off) { @if(unset) const a = 1; @else const a = 2; } const b = 3;",
			want: "const b = 3;"},
		"a declaration outlasts its block": {
			main: "fn f() { @if(off) { let a = 1; } @else { let a = 2; } _ = a; }",
			want: "fn f() { let a = 2; _ = a; }"},
		"and nested blocks": {
			main: "fn f() { @if(on) { @if(on) { var a = 1; } } loop { a++; } }",
			want: "fn f() { var a = 1; loop { a++; } }"},
		"but not a plain one": {
			main: "fn f() { { @if(on) { let a = 1; } } _ = a; }",
			want: "fn f() { { { let a = 1; } } _ = a; }"},
		"a function of that name is no value": {
			main: "fn g() {} fn f() { @if(on) { let g = 1; let distance = 2; } _ = g + distance; }",
			want: "fn g() {} fn f() { let g = 1; let distance = 2; _ = g + distance; }"},
		"a call is not of the local": {
			main: "fn f() { @if(on) { let min = 1; } _ = min(1, 2); }",
			want: "fn f() { { let min = 1; } _ = min(1, 2); }"},
		"blocks keep their own names": {
			main: "fn f(p: i32) { @if(on) { let a = 1; let p = a; } @if(on) { let a = 2; } @if(on) { let b = 3; } _ = b + p; }",
			want: "fn f(p: i32) { { let a = 1; let p = a; } { let a = 2; } let b = 3; _ = b + p; }"},
		"the specification wins where both readings are valid": {
			main: "const a = 1; fn f() { @if(on) { let a = 2; } _ = a; }",
			want: "const a = 1; fn f() { { let a = 2; } _ = a; }", warnings: 1},
		"a function has one reading": {
			main: "const a = 1; fn f() { @if(on) { let a = 2; } @if(on) { let b = 3; } _ = a + b; }",
			want: "const a = 1; fn f() { let a = 2; let b = 3; _ = a + b; }"},
	} {
		t.Run(name, func(t *testing.T) {
			shader := mustLink(t, files{"main.wesl": c.main, "lib.wesl": "@if(on) { fn shade() { @if(on) { let x = 1; } _ = x; } const unused = 1; }"})
			if got := strings.Join(strings.Fields(shader.Tree.Source.Text), " "); got != c.want || len(shader.Warnings) != c.warnings {
				t.Errorf("got  %s\nwant %s\nwith %v", got, c.want, shader.Warnings)
			}
		})
	}
}

func TestFaultyBlocksOfDeclarations(t *testing.T) {
	for main, want := range map[string]string{
		"{ const a = 1; }":                                    "1:1: expected a declaration",
		"@if(true) { const a = 1;":                            "expected `}`",
		"@if(false) { const a = ; } @else { const a = 1; }":   "1:24: expected an expression",
		"@if(true) { import package::lib::a; }":               "1:13: an import must come before",
		"@if(true) @group(0) { var<private> a: u32; }":        "1:11: `@group` cannot stand on a block of declarations",
		strings.Repeat("@if(true) { ", 1000) + "const a = 1;": "nested past the limit",
	} {
		_, err := folder(files{"main.wesl": main}, nil).Link("main.wesl")
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Count("\n"+got, "\nmain.wesl:") != 1 {
			t.Errorf("%.60s\ngave %.400s", main, got)
		}
	}
}
