//! The request and the guest of a case's program.

#![cfg(test)]

use maxrec_cases::{Attribute, Case, Constants, Draw, Format, Program, Target, Texture, Topology};
use maxrec_interface::{
    AttributeType, ConstantWord, Guest, Handle, InputTopology, NumberType, Reflection, Stage, Tessellation,
    TextureInfo, TextureKind,
};

#[test]
fn the_guest_answers_from_the_stages_own_state() {
    let at = |slot, offset| ConstantWord { slot, offset };
    let mut case = Case::compute(&[0], [1; 3]);
    case.handle_buffer = 2;
    case.programs[0].guest.constants.push((at(1, 0), vec![11, 12]));
    case.constants = vec![
        Constants::new(Stage::Compute, 2, 8, [5 | 3 << 20, 6]),
        Constants::new(Stage::Compute, 2, 32, [0]),
        Constants::new(Stage::Vertex, 4, 0, [9]),
    ];
    case.textures.push(Texture::new(5, TextureKind::Buffer, Format::R32Sint, [1; 3], [0]));
    let shader = case.shaders().next().unwrap();

    assert_eq!([at(1, 4), at(2, 12), at(4, 0)].map(|word| shader.constant(word)), [Some(12), Some(6), Some(0)]);
    assert_eq!(shader.constant_buffer(2, 20), [0, 0, 5 | 3 << 20, 6, 0]);
    assert_eq!(shader.pointer(at(1, 0)), 12 << 32 | 11);
    assert_eq!((shader.handle_slot(), shader.bound_slots()), (Some(2), Some(0b110)));
    let texture = |offset| shader.texture(&Handle::word(at(2, offset)));
    let mut expected = TextureInfo::new(TextureKind::Buffer, NumberType::Signed);
    expected.format = Some(maxrec_interface::ImageFormat::R32Sint);
    assert_eq!([texture(8), texture(12)], [Some(expected), None]);
    let counts = [(8, 4), (8, 8), (12, 8), (64, 4)].map(|(offset, stride)| shader.handle_count(at(2, offset), stride));
    assert_eq!(counts, [7, 4, 3, 1].map(Some));
}

#[test]
fn the_request_takes_its_state_from_the_draw() {
    let mut draw = Draw::new(Topology::Patches, 0, [1, 1]);
    draw.attributes.push(Attribute::new(1, Format::Rgba8Uint, []));
    draw.targets = vec![Target::new(Format::Rgba8Unorm, []), Target::new(Format::R32Sint, [])];
    let mut case = Case::graphics([Stage::TessEval, Stage::Geometry].map(|stage| Program::new(stage, [])), draw);
    let mut previous = Reflection::default();
    previous.interface.outputs.insert(0x84);

    for (mode, topology) in
        [(0x202, InputTopology::Triangles), (0x100, InputTopology::Lines), (1, InputTopology::Points)]
    {
        case.programs[0].request.state.tessellation = Tessellation::from_method(mode).unwrap();
        let state = case.shaders().last().unwrap().request(Some(&previous)).state;
        assert_eq!((state.input_topology, state.previous_outputs), (topology, Some(previous.interface.outputs)));
        assert_eq!(state.attribute_types[..2], [AttributeType::Disabled, AttributeType::Unsigned]);
        assert_eq!(state.target_types[..2], [NumberType::Float, NumberType::Signed]);
    }
}

#[test]
fn constants_that_run_past_the_last_offset_hold_no_pointer() {
    let mut case = Case::compute(&[0], [1; 3]);
    case.constants.push(Constants::new(Stage::Compute, 0, u32::MAX - 3, [1, 2, 3]));
    assert_eq!(case.shaders().next().unwrap().buffer_pointer(Stage::Compute, 0), None);
}
