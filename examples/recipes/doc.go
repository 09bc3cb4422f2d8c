// Package recipes holds the whole code of the recipes that docs/recipes.md quotes. Copy what you need.
package recipes

//go:generate go tool wgslgen ./shaders
