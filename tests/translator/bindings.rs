//! The caller chooses each set and binding.

use maxrec::{Binding, Bindings, Profile, Reflection, Stored, TextureKind, Translator};
use maxrec_cases::{Format, Sampler, Texture};
use maxrec_tests::check_translation;

use crate::support::{bind, compute};

/// The places of a constant buffer in slot 3, a storage buffer, a texture, an image, and a texel buffer.
fn places(bindings: Bindings) -> Vec<(u32, u32)> {
    let body =
        "TEX.LZ R16, R0, RZ, 9, 2D, 1; SULD.D.2D.32 R17, [R0], 10; TLD.LZ R18, R0, RZ, 8, 1D, 1; MOV R19, c[3][0]";
    let buffer = Texture::new(1, TextureKind::Buffer, Format::R32Uint, [1; 3], [0]);
    let case = bind(compute(body, [[0, 0]], |_| [0; 4]), buffer, Sampler::new(0));
    let (shader, profile) = (case.shaders().next().unwrap(), Profile::desktop());
    let mut request = shader.request(None);
    request.bindings = bindings;
    let translation = Translator::new().translate(&request, &shader, &profile).unwrap();
    check_translation(&translation, &profile).unwrap();
    assert_eq!(Reflection::from_json(translation.reflection.to_json().as_bytes()).unwrap(), translation.reflection);
    translation.reflection.bindings().map(|Binding { set, binding }| (set, binding)).collect()
}

#[test]
fn one_counter_runs_through_all_classes() {
    let mut bindings = Bindings::default();
    bindings.first = 7;
    assert_eq!(places(bindings), [(0, 7), (0, 8), (0, 10), (0, 9), (0, 11)]);
}

#[test]
fn each_class_has_a_set_of_its_own() {
    let (mut bindings, at) = (Bindings::default(), |set, binding| Some(Binding { set, binding }));
    (bindings.first, bindings.by_slot, bindings.storage_buffers) = (1, true, at(1, 0));
    (bindings.textures, bindings.texel_buffers, bindings.images) = (at(2, 0), at(2, 64), at(3, 0));
    assert_eq!(places(bindings), [(0, 4), (1, 0), (2, 0), (2, 64), (3, 0)]);
}
