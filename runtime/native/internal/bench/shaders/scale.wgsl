@group(0) @binding(0) var<storage, read_write> values: array<f32>;

// A workgroup of 256 lets one dispatch cover nearly 64 MiB, so each invocation takes two values.
@compute @workgroup_size(256)
fn scale(@builtin(global_invocation_id) id: vec3u) {
    if 2 * id.x < arrayLength(&values) {
        values[2 * id.x] *= 2;
        values[2 * id.x + 1] *= 2;
    }
}
