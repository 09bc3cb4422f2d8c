package lower

// standard lists, in order, the rewrites whose result every driver gets.
var standard = []rewrite{
	reservedNames,
	innerAlignment,
	defaultSampling,

	// Values.

	// The order of evaluation.

	// Newer parts of the language.

	// Statements.
}

// native lists the rewrites for wgpu-native alone. They all see the same tree, and
// their result need not be standard WGSL.
var native = []rewrite{}
