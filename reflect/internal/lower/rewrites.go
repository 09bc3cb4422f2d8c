package lower

import "github.com/wgslgen/wgslgen/runtime/desc"

// standard lists, in order, the rewrites whose result every driver gets.
var standard = []rewrite{
	reservedNames,
	metalNames,
	plainSpelling,
	forHeads,
	innerAlignment,
	defaultSampling,
	halfOutputs,

	// Newer parts of the language.
	idleExtensions,
	depthModes,
	externalTextures,
	linearIndices,
	subgroupIDs,
	swizzleAssignments,
	swizzleIndices,
	immediates,

	// Writes, while each is still a statement or a built-in function.
	compoundOrder,
	lateDiscards,
	continuingDiscards,

	// Pointers and memory.
	pointerParameters,
	handleLets,
	bufferViews,
	compactUniforms,

	// Values.
	foldConstants,
	namedResults,
	lateInitializers,
	zeroInLoops,

	// What needs all the code to be there.
	shortCircuit,
	halfFloats,
	lateOperands,
	lateOverrides,
	lastReturn,
	expandAliases,
}

// native lists the rewrites for wgpu-native and Firefox alone. Their result need not be standard WGSL. They all see
// the same tree, and a later edit goes around an earlier one, so those of an inner expression must come first.
var native = []rewrite{
	namedLengths,
	nagaEnables,
	farGroups,
	noStatementFilters,

	// Calls, which can be operands.
	signedLeadingBits,
	uniformAtomicLoad,
	halfTranscendentals,

	// Operators, which can be arguments.
	signedRemainder,

	// Arguments and results.
	nagaSubgroups,
	clampedBias,
	clampedDepth,

	zeroWorkgroups,
}

// forms pairs the edits of each form with the rewrite that makes them. The runtime may combine any
// forms with each other and with the native edits. So a form replaces single tokens, rather than wrap a node.
func forms(edits *desc.FormEdits) []formRewrite {
	return []formRewrite{
		{&edits.ExactLengths, []rewrite{exactLengths}},
		{&edits.FoldedGrid, []rewrite{foldedGrid}},
		{&edits.Rows, []rewrite{rows}},
		{&edits.RowsInFragments, []rewrite{rowsInFragments}},
		{&edits.DepthRange, []rewrite{depthRange}},
	}
}
