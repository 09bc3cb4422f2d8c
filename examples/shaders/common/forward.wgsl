import super::lighting::Spot;
import super::mesh::{Surface, model};

// A point of the object that is being drawn, as seen from eye.
fn seen(surface: Surface, eye: vec3f) -> Spot {
    let position = surface.position;
    return Spot(position, normalize(surface.normal), normalize(eye - position), model.color, model.gloss);
}
