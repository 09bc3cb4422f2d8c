@group(0) @binding(0) var<storage> weights: array<f32>; // a row for each output: its bias, and a weight for each input
@group(0) @binding(1) var<storage> inputs: array<f32>;
@group(0) @binding(2) var<storage, read_write> outputs: array<f32>;

@compute @workgroup_size(64)
fn dense(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&outputs) {
        return;
    }
    let row = id.x * (1 + arrayLength(&inputs));
    var sum = weights[row];
    for (var i = 0u; i < arrayLength(&inputs); i++) {
        sum += weights[row + 1 + i] * inputs[i];
    }
    outputs[id.x] = max(sum, 0);
}
