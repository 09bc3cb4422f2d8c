import super::color::{display, hue};

fn test_display_rises_from_black_to_white() {
    var last = display(vec3f(0)).r;
    //wgslgen:assert last < 0.5 / 255
    for (var light = 0.01; light < 6; light *= 2) {
        let shown = display(vec3f(light)).r;
        //wgslgen:assert shown > last
        last = shown;
    }
    //wgslgen:assert display(vec3f(1000)).r > 254.5 / 255
}

fn test_hue_passes_red_green_and_blue() {
    //wgslgen:assert distance(hue(0), vec3f(1, 0.325, 0.325)) < 1e-3
    //wgslgen:assert distance(hue(1.0 / 3), vec3f(0.325, 1, 0.325)) < 1e-3
    //wgslgen:assert distance(hue(2.0 / 3), vec3f(0.325, 0.325, 1)) < 1e-3
}
