//! Whole pipelines: linking, layouts, limits and what to bind.

use maxrec::{
    Binding, ErrorKind, Features, Layout, Parameter, Profile, Request, Scaling, Stage, Stages, Supply, TextureKind,
    Translator, Uses,
};
use maxrec_cases::{Case, Shader};
use maxrec_pipeline::{Contents, DescriptorType, DeviceLimits, Error, Linking, Pipeline, PushConstantRange};
use maxrec_tests::{cases_in, check_translation, own_cases, shared_cases, with_runner};
use maxrec_vulkan::Module;

use crate::linking::{COUNTING_GEOMETRY, fourth_triangle};
use crate::support::{options, passes, program, stored, text, without};

pub(crate) fn programs(case: &Case) -> Vec<(Request, Shader<'_>)> {
    case.shaders().map(|shader| (shader.request(None), shader)).collect()
}

fn translate(programs: &[(Request, Shader)]) -> Result<Pipeline, Error> {
    Pipeline::translate(&mut Translator::new(), programs, Linking::Forward, &Profile::desktop())
}

#[test]
fn programs_that_make_no_pipeline_are_refused() {
    let (draw, dispatch) = (stored("scenes/skinning"), stored("scenes/prefix_sum"));
    let (draw, dispatch) = (programs(&draw), programs(&dispatch));
    for wrong in
        [vec![], vec![draw[1].clone(), draw[0].clone()], vec![draw[0].clone(); 2], [draw.clone(), dispatch].concat()]
    {
        assert_eq!(translate(&wrong).err(), Some(Error::Stages));
    }
}

#[test]
fn the_primitives_number_passes_a_geometry_program_that_does_not_write_it() {
    let geometry =
        COUNTING_GEOMETRY.replace("ALD R4, a[0x60]; AST a[0x60], R4, R12;", "").replace(".outputs 0x60,", ".outputs");
    let case = fourth_triangle(&geometry, false, 3.0);
    assert!(!case.draw.as_ref().unwrap().links_backwards);
    passes(&case);
    let pipeline = translate(&programs(&case)).unwrap();
    assert!(pipeline.record().records().count() == 5 && pipeline.holds(&programs(&case), &Profile::desktop()));
}

#[test]
fn two_resources_at_one_binding_are_an_error() {
    let case = stored("scenes/pbr_shadows");
    let mut all = programs(&case);
    all[1].0.bindings.textures = Some(Binding { set: 0, binding: 0 });
    all[1].0.bindings.first = 20;
    let error = translate(&all).unwrap_err();
    assert!(matches!(error, Error::Collision { first: Stage::Vertex, second: Stage::Fragment, .. }), "{error}");

    all[1].0.bindings.first = 0;
    let error = Translator::new().translate(&all[1].0, &all[1].1, &Profile::desktop()).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::BadRequest(reason) if reason.contains("one binding")));
}

#[test]
fn a_layout_has_each_descriptor_with_its_stage_and_its_contents() {
    let case = stored("scenes/pbr_shadows");
    let (all, pipeline) = (programs(&case), translate(&programs(&case)).unwrap());
    let layout = &pipeline.steps()[0].layout;
    assert!(layout.descriptors().iter().map(|it| it.binding.binding).eq(0..layout.descriptors().len() as u32));
    assert_eq!(
        (layout.descriptors()[0].kind, layout.descriptors()[0].stages),
        (DescriptorType::UniformBuffer, Stages::VERTEX)
    );

    let writes = layout.resources(&all, |_| false).unwrap().writes;
    let handles =
        writes.iter().filter_map(|it| if let Contents::Handle(handle) = it.contents { Some(handle) } else { None });
    let textures = &pipeline.steps()[0].modules[1].reflection.textures;
    assert!(textures.len() > 1 && handles.eq(textures.iter().map(|it| all[1].1.handle(&it.handle))));
    assert_eq!(layout.resources(&all[..1], |_| false), Err(Error::MissingProgram(Stage::Fragment)));
}

#[test]
fn a_range_of_just_the_reflected_places_covers_the_pushed_block() {
    let case = stored("scenes/mandelbrot");
    let mut all = programs(&case);
    all[1].0.state.alpha_test = maxrec::Comparison::Less;
    (all[1].0.parameters.alpha_reference.supply, all[1].0.bindings.first_push_constant) = (Supply::Pushed, 16);
    all[1].0.parameters.alpha_reference.value = 0.5.into();
    let pipeline = translate(&all).unwrap();
    let (step, place) = (&pipeline.steps()[0], 16 + 4 * Parameter::AlphaReference as u32);
    assert_eq!(step.modules[1].reflection.parameters[0].place, place);
    let module = text(&step.modules[1]);
    assert!(module.contains(&format!(" 0 Offset {place}\n")) && !module.contains("Offset 16\n"), "{module}");

    assert_eq!(
        step.layout.push_constants(),
        Some(PushConstantRange { stages: Stages::FRAGMENT, offset: 16, size: 16 })
    );
    assert_eq!(step.layout.resources(&all, |_| false).unwrap().push_constants, [0, 0, 0, 0.5f32.to_bits()]);
}

#[test]
fn a_pipeline_past_a_limit_is_named() {
    type Change = fn(&mut DeviceLimits);
    let changes: [(&str, Change, &str); 6] = [
        ("pbr_shadows", |it| it.stage_descriptors[3] = 1, "textures in a stage"),
        ("pbr_shadows", |it| it.pipeline_descriptors[1] = 1, "uniform buffers are"),
        ("pbr_shadows", |it| it.output_components[0] = 12, "16 output components"),
        ("pbr_shadows", |it| it.input_components[4] = 12, "16 input components"),
        ("particles_draw", |it| it.geometry_components = 16, "components from a geometry invocation"),
        ("prefix_sum", |it| it.shared_bytes = 4, "shared memory"),
    ];
    for (name, change, cause) in changes {
        let (pipeline, mut limits) =
            (translate(&programs(&stored(&format!("scenes/{name}")))).unwrap(), DeviceLimits::default());
        (limits.uniform_buffer_bytes, limits.workgroup_invocations, limits.workgroup_size) = (1 << 16, 1024, [1024; 3]);
        let step = &pipeline.steps()[0];
        let check = |limits: &DeviceLimits| limits.check(&step.layout, step.modules.iter().map(|it| &it.reflection));
        assert_eq!(check(&limits), Ok(()));
        change(&mut limits);
        assert!(check(&limits).unwrap_err().to_string().contains(cause), "{:?}", check(&limits));
    }
}

#[test]
fn equal_modules_have_one_digest() {
    let case = stored("scenes/mandelbrot");
    let mut all = programs(&case);
    let before = translate(&all).unwrap();
    all[1].0.options.zero_shared_memory = true;
    let after = translate(&all).unwrap();
    assert!(before.record() != after.record() && before.digest() == after.digest());
    all[1].0.state.early_tests = true;
    assert_ne!(translate(&all).unwrap().digest(), before.digest());
}

#[test]
fn one_dimension_can_be_bound_as_two() {
    let (promotes, mut count) = (options(|it| it.promote_1d = true), 0);
    let is_row = |kind: TextureKind| matches!(kind, TextureKind::D1 | TextureKind::D1Array);
    let cases = [own_cases()]
        .into_iter()
        .chain(shared_cases())
        .flat_map(|all| ["texture", "memory"].map(|it| cases_in(&all.join(it))));
    for (name, case) in cases.flatten().filter(|(_, case)| case.textures.iter().any(|it| is_row(it.kind))) {
        for translation in
            maxrec_vulkan::translate(&mut Translator::new(), &case, &Profile::desktop(), promotes).unwrap()
        {
            check_translation(&translation, &Profile::desktop()).unwrap();
            assert!(!text(&translation).contains("1D"), "{name}");
        }
        let mut bound = case.clone();
        for texture in bound.textures.iter_mut().filter(|it| is_row(it.kind)) {
            texture.kind = if texture.kind.is_array() { TextureKind::D2Array } else { TextureKind::D2 };
        }
        with_runner(|runner| {
            let translations = runner.translate(&case, promotes).unwrap();
            let outcome = runner.execute(&bound, &translations.iter().map(Module::from).collect::<Vec<_>>());
            case.check(&outcome.expect(&name)).expect(&name);
        });
        count += 1;
    }
    assert!(count >= 5);
}

#[test]
fn a_texture_whose_texels_are_counted_needs_its_scale() {
    let scaling = |name: &str| {
        let pipeline = translate(&programs(&stored(&format!("texture/{name}")))).unwrap();
        pipeline.steps()[0].modules.iter().find_map(|it| it.reflection.textures.first()).unwrap().scaling
    };
    assert_eq!(["lod_zero_2d", "lod_cube"].map(scaling), [Scaling::Free; 2]);
    assert_eq!(["fetch_zero_2d_array", "size_2d_bindless", "offset_2d_shadow"].map(scaling), [Scaling::NeedsScale; 3]);
    assert_eq!(["fetch_1d_array", "size_cube_array"].map(scaling), [Scaling::Unscalable; 2]);
}

#[test]
fn the_use_of_draw_parameters_is_told_on_any_host() {
    let mut vertex = program(".stage vertex; .outputs 0x70; MOV R0, c[0][0x644]; AST a[0x70], R0; EXIT");

    for (indirect, profile) in
        [false, true].into_iter().flat_map(|it| [(it, Profile::desktop()), (it, without(Features::DRAW_PARAMETERS))])
    {
        (vertex.guest.layout, vertex.guest.indirect) = (Some(Layout::Nvn), indirect);
        let uses = Translator::new().translate(&vertex.request, &vertex.guest, &profile).unwrap().reflection.info.uses;
        assert_eq!(uses.contains(Uses::DRAW_PARAMETERS), indirect);
    }
}
