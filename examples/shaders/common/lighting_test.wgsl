import super::lighting::{Light, Spot, lamplight, reflected, skylight};

const UP = vec3f(0, 1, 0);
const RED = vec3f(0.8, 0.2, 0.1);

fn near(a: vec3f, b: vec3f) -> bool {
    return distance(a, b) < 1e-4;
}

// A point on the floor, seen from above.
fn floor_spot(gloss: f32) -> Spot {
    return Spot(vec3f(0), UP, UP, RED, gloss);
}

fn test_chalk_follows_the_cosine() {
    //wgslgen:assert near(reflected(floor_spot(0), UP), RED)
    //wgslgen:assert near(reflected(floor_spot(0), vec3f(0.8, 0.6, 0)), 0.6 * RED)
}

fn test_no_light_comes_from_behind() {
    //wgslgen:assert near(reflected(floor_spot(1), vec3f(0.6, -0.8, 0)), vec3f(0))
}

fn test_polish_adds_a_white_highlight() {
    //wgslgen:assert near(reflected(floor_spot(1), UP), RED + 256 * 0.02)
}

fn test_a_lamp_fades_to_nothing_at_its_range() {
    var last = 1e9;
    for (var height = 1.0; height <= 4; height += 1) {
        let lit = lamplight(floor_spot(0), Light(height * UP, 4, vec3f(1))).r;
        //wgslgen:assert lit < last
        last = lit;
    }
    //wgslgen:assert last < 1e-9
}

fn test_the_sky_is_blue_and_the_ground_is_warm() {
    let above = skylight(Spot(vec3f(0), UP, UP, vec3f(1), 0));
    let below = skylight(Spot(vec3f(0), -UP, UP, vec3f(1), 0));
    //wgslgen:assert above.b > above.r && below.r > below.b
}
