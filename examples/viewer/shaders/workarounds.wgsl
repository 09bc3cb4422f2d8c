import package::material::*;

// A pipeline's group has only the bindings that it uses, and it takes only the overrides that it uses.
// Naming them all lets one material and one list of options serve every pass.
fn use_whole_material() {
    _ = factors.metallic;
    _ = base_color_map;
    _ = base_color_sampler;
    _ = metallic_roughness_map;
    _ = metallic_roughness_sampler;
    _ = normal_map;
    _ = normal_sampler;
    _ = occlusion_map;
    _ = occlusion_sampler;
    _ = emissive_map;
    _ = emissive_sampler;
    _ = normal_mapped;
    _ = unlit;
}
