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
// Constructors, Set and Draw return no error. A resource that could not be
// made reports why wherever it is used, and from its Err method. A failed Set
// or Draw is returned by the frame's Render, or else by the next one. A frame
// with an error is not submitted, and the frame after it renders as usual.
// What was set in it stays set.
//
// A lost or closed device fails every call with an error that wraps [ErrLost].
// Open another and build the graph again.
//
// # Lifetimes
//
// Close releases a resource, a mesh or a frame as soon as the GPU is done with
// it, and [Device.Close] releases all of them. One that is dropped without
// Close is released when the garbage collector finds it, unless its Handle was
// taken or, for a frame, its own draw functions refer to it. A device keeps the
// shaders, layouts and samplers that it has made, and the latest 64 pipelines
// that no frame holds.
//
// # Goroutines
//
// One goroutine at a time renders on a device, changes its graphs, and sets the
// resources that its frames use. Meanwhile any goroutine may make resources and
// fill them before their first use, read resources back, close anything, switch
// passes on and off, replace shaders, and compile a graph that is not being
// changed. A read that runs beside a Set of the same buffer may see a part of it.
// Calls that wait for the GPU or for a compiler take a context, except that Render
// waits when frames pile up, and for pipelines that a [Graph.Sized] adds.
package runtime
