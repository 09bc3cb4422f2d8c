struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Zero if the mesh has none.
    @location(2) tangent: vec4f,
    // Two sets of coordinates.
    @location(3) uv0: vec2f,
    @location(4) uv1: vec2f,
    @location(5) color: vec4f,
    //wgslgen:format uint16x4
    @location(6) joints: vec4u,
    @location(7) weights: vec4f,
}

//wgslgen:instance
struct Instance {
    // The first of its skin's joints, or the only one if it has no skin.
    @location(8) joint: u32,
    // What picking knows it by. Zero is the sky.
    @location(9) id: u32,
}

// Where a node puts its vertices, in this frame and in the last.
struct Joint {
    now: mat4x4f,
    before: mat4x4f,
}

@group(1) @binding(0) var<storage> joints: array<Joint>;

override skinned = false;

// The blend of the joints that move a vertex.
fn placement(vertex: Vertex, instance: Instance) -> Joint {
    if !skinned {
        return joints[instance.joint];
    }
    var sum = Joint();
    for (var i = 0; i < 4; i++) {
        let joint = joints[instance.joint + vertex.joints[i]];
        sum.now += joint.now * vertex.weights[i];
        sum.before += joint.before * vertex.weights[i];
    }
    return sum;
}
