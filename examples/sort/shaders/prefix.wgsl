// A prefix sum replaces each value by the sum of those before it.
// Each invocation has a run of neighbouring values.

const values_in_run = 64;

@group(0) @binding(0) var<storage, read_write> values: array<u32>;
// An element for each run.
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;

fn end_of(run: u32) -> u32 {
    return min((run + 1) * values_in_run, arrayLength(&values));
}

// Adds up each run.
@compute @workgroup_size(64)
fn total(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&sums) {
        return;
    }
    var sum = 0u;
    for (var i = id.x * values_in_run; i < end_of(id.x); i++) {
        sum += values[i];
    }
    sums[id.x] = sum;
}

// Sums along each run, given the prefix sums of the totals.
@compute @workgroup_size(64)
fn accumulate(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&sums) {
        return;
    }
    var sum = sums[id.x];
    for (var i = id.x * values_in_run; i < end_of(id.x); i++) {
        let value = values[i];
        values[i] = sum;
        sum += value;
    }
}
