// Package runtime executes the passes that wgslgen generates. Import it as gpu:
//
//	import gpu "github.com/wgslgen/wgslgen/runtime"
//
// [Open] a device, make buffers, textures and meshes on it, and declare a
// [Graph] of targets and passes. [Graph.Compile] checks the graph and makes its
// pipelines, and [Frame.Render] runs it. Usage flags, load and store
// operations, pipeline formats and ping-pong are all derived.
//
// # Errors
//
// Constructors, Set and Draw return no error. A resource that could not be made,
// or whose latest Set or Write failed, reports that from its Err method, its reads
// and the frames that use it, until it is set again. A failed draw is returned by
// its frame's Render, with the file and line of the call. A frame with an error
// is not submitted, and what was set in it stays set.
//
// A lost or closed device fails every call with an error that wraps [ErrLost].
// Open another and build the graph again.
//
// # Lifetimes
//
// Close returns at once. A resource, a mesh or a frame is then released as soon as
// no frame that is being recorded or run can use it, and [Device.Close] releases
// all of them. One that is dropped without Close is released when the garbage
// collector finds it, unless its Handle was taken. A device keeps the shaders,
// layouts and samplers that it has made, and the latest 64 pipelines that no frame holds.
//
// # Goroutines
//
// Goroutines share a device, and its meshes, materials and resources, with no lock
// of their own. One goroutine at a time changes a graph or renders it. Writes happen
// in the order of their calls, and a read gives what those and the last whole frame left.
// Calls that wait for the GPU or for a compiler take a context, except that Render
// waits when frames pile up, and for pipelines that it is the first to need.
package runtime
