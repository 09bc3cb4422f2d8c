@group(0) @binding(0) var<storage, read_write> counts: array<u32>;
@group(1) @binding(0) var<uniform> step: u32; //wgslgen:dynamic

@compute @workgroup_size(1)
fn count() {
    counts[0] += step;
}
