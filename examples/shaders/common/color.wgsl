// What a screen should show for some light: a filmic curve, then gamma.
fn display(light: vec3f) -> vec3f {
    let toned = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
    return pow(clamp(toned, vec3f(1e-6), vec3f(1)), vec3f(1 / 2.2));
}

// A colour wheel that goes round once from 0 to 1.
fn hue(turn: f32) -> vec3f {
    return 0.55 + 0.45 * cos(6.2831853 * (turn - vec3f(0, 1, 2) / 3));
}
