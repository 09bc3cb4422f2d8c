// One round of a radix sort orders keys by one digit, and keeps the order of equal digits.
// Each invocation has a block of neighbouring keys.

const digit_bits = 4;
const digits = 1 << digit_bits;
const keys_in_block = 64;

@group(0) @binding(0) var<storage> keys: array<u32>;
// For each digit, an element for each block.
@group(0) @binding(1) var<storage, read_write> places: array<u32>;
//wgslgen:dynamic
@group(0) @binding(2) var<uniform> shift: u32;

@group(1) @binding(0) var<storage, read_write> sorted: array<u32>;

fn digit_of(key: u32) -> u32 {
    return (key >> shift) % digits;
}

fn end_of(block: u32) -> u32 {
    return min((block + 1) * keys_in_block, arrayLength(&keys));
}

// Counts how often each block has each digit.
@compute @workgroup_size(64)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let block = id.x;
    let blocks = arrayLength(&places) / digits;
    if block >= blocks {
        return;
    }
    var counts: array<u32, digits>;
    for (var i = block * keys_in_block; i < end_of(block); i++) {
        counts[digit_of(keys[i])]++;
    }
    for (var digit = 0u; digit < digits; digit++) {
        places[digit * blocks + block] = counts[digit];
    }
}

// Moves each key to its place, given the prefix sums of the counts.
@compute @workgroup_size(64)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    let block = id.x;
    let blocks = arrayLength(&places) / digits;
    if block >= blocks {
        return;
    }
    var next: array<u32, digits>;
    for (var digit = 0u; digit < digits; digit++) {
        next[digit] = places[digit * blocks + block];
    }
    for (var i = block * keys_in_block; i < end_of(block); i++) {
        let digit = digit_of(keys[i]);
        sorted[next[digit]] = keys[i];
        next[digit]++;
    }
}
