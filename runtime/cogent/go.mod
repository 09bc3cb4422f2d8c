module github.com/wgslgen/wgslgen/runtime/cogent

go 1.26.0

require (
	github.com/cogentcore/webgpu v0.23.0
	github.com/wgslgen/wgslgen v0.0.0
)

replace github.com/wgslgen/wgslgen => ../..
