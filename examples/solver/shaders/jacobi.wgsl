// Heat spreads along a rod whose ends are held at zero. After a step in time, the temperatures x satisfy
//
//     x[i] + spread * (2 * x[i] - x[i - 1] - x[i + 1]) = before[i]

@group(0) @binding(0) var<storage> before: array<f32>;
@group(0) @binding(1) var<storage> guess: array<f32>;
@group(0) @binding(2) var<storage, read_write> better: array<f32>;
// The bits of an f32 that is not negative, which are ordered as such numbers are.
@group(0) @binding(3) var<storage, read_write> worst: atomic<u32>;

const spread = 4.0f;

// Returns by how much the guess misses the equation at a cell.
fn residual(i: u32) -> f32 {
    var neighbors = 0.0;
    if i > 0 {
        neighbors += guess[i - 1];
    }
    if i + 1 < arrayLength(&guess) {
        neighbors += guess[i + 1];
    }
    return before[i] - guess[i] - spread * (2 * guess[i] - neighbors);
}

// One round of Jacobi's method solves each cell's equation as if its neighbours were right.
@compute @workgroup_size(64)
fn improve(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&guess) {
        better[id.x] = guess[id.x] + residual(id.x) / (1 + 2 * spread);
    }
}

// Finds the largest residual.
@compute @workgroup_size(64)
fn judge(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&guess) {
        let bits = bitcast<u32>(abs(residual(id.x)));
        if bits > atomicLoad(&worst) { // so that few invocations have to queue
            atomicMax(&worst, bits);
        }
    }
}
