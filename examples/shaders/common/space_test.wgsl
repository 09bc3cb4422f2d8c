import super::camera::{camera, unproject};
import super::clock::{centred, clock};
import super::forward::seen;
import super::mesh::{Vertex, model, place};

fn test_centred_has_y_up_and_square_units() {
    clock.aspect = 2;
    //wgslgen:assert all(centred(vec2f(0.5)) == vec2f(0))
    //wgslgen:assert all(centred(vec2f(1, 0)) == vec2f(2, 1))
}

fn test_unproject_divides_by_w() {
    camera.inverse = mat4x4f(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2);
    //wgslgen:assert distance(unproject(vec2f(1, 0), 0.5), vec3f(0.5, 0.5, 0.25)) < 1e-6
}

fn test_place_moves_a_point_but_only_turns_its_normal() {
    // A quarter turn about z, and then 5 along it.
    model.transform = mat4x4f(0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1);
    let surface = place(Vertex(vec3f(2, 0, 0), vec3f(1, 0, 0)), camera);
    //wgslgen:assert all(surface.position == vec3f(0, 2, 5))
    //wgslgen:assert all(surface.normal == vec3f(0, 1, 0))
    //wgslgen:assert distance(seen(surface, vec3f(0, 2, 9)).to_eye, vec3f(0, 0, 1)) < 1e-6
}
