package lower

// standard lists, in order, the rewrites whose result every driver gets.
var standard = []rewrite{
	reservedNames,
	plainSpelling,
	scalarAliases,
	forHeads,
	innerAlignment,
	defaultSampling,

	// Newer parts of the language.
	idleExtensions,
	depthModes,
	handleLets,
	externalTextures,
	linearIndices,
	swizzleAssignments,
	immediates,
	pointerParameters,
	bufferViews,
	compactUniforms,

	// Values.
	foldConstants,
	namedResults,
	lateInitializers,
	zeroInLoops,

	// The order of evaluation.
	compoundOrder,
	shortCircuit,

	// What needs all the code to be there.
	halfFloats,
	lateIndices,
	lateOverrides,
	lastReturn,
}

// native lists the rewrites for wgpu-native alone. They all see the same tree, and
// their result need not be standard WGSL.
var native = []rewrite{
	nagaEnables,
	nagaSubgroups,
	signedRemainder,
	uniformAtomicLoad,
	noStatementFilters,
	zeroWorkgroups,
}
