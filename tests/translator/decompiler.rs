//! How the GLSL reads.

use maxrec::glsl::{Settings, Target};
use maxrec::{ErrorKind, Layout, Limit, Options, Profile, Stage, Translator};
use maxrec_cases::Program;
use maxrec_tests::glslang;

use crate::support::{on_a_small_stack, options, program, stored};

fn text(mut program: Program, settings: &Settings, options: Options) -> String {
    program.request.options = options;
    Translator::new().decompile(&program.request, &program.guest, &Profile::desktop(), settings).unwrap().text
}

fn fragment(body: &str) -> Program {
    program(&format!(".stage fragment; .targets 0x1; {body}; EXIT"))
}

#[test]
fn scenes_read_like_their_source() {
    for (name, stage) in [("mandelbrot", 1), ("skinning", 0), ("skinning", 1), ("prefix_sum", 0)] {
        let program = stored(&format!("scenes/{name}")).programs.remove(stage);
        insta::assert_snapshot!(
            format!("{name}-{}", program.request.stage),
            text(program, &Settings::default(), Options::default())
        );
    }
}

#[test]
fn guards_are_named_functions_unless_relaxed() {
    let body = "MOV R0, c[3][0]; FMUL.FMZ R0, R0, c[3][4]; F2I.S32.F32.TRUNC R0, R0; I2F.F32.S32 R0, R0";
    let written = |relaxed| text(fragment(body), &Settings::default(), options(|it| it.relaxed = relaxed));
    assert!(written(false).contains("float(toInt(mulZero(c3_0.x, c3_0.y)))"), "{}", written(false));
    assert!(written(true).contains("float(int(c3_0.x * c3_0.y))"), "{}", written(true));
}

#[test]
fn only_precise_text_keeps_each_rounding() {
    let body = "MOV R1, c[3][0]; FFMA.FTZ R0, R1, R1, c[3][4]";
    let [loose, precise] =
        [Target::Uam, Target::OpenGl].map(|target| text(fragment(body), &Settings::new(target), Options::default()));
    assert!(
        loose.contains("c3_0.x * c3_0.x + c3_0.y") && precise.contains("precise float f1 = fma("),
        "{loose}{precise}"
    );
}

#[test]
fn resources_have_the_guests_bindings_and_their_real_names() {
    let mut shader = fragment("MOV R0, c[5][0x10]; MOV R1, c[5][0x14]; TEXS RZ, R0, R0, R1, 0xe, 2D, R");
    (shader.guest.layout, shader.guest.handle_slot) = (Some(Layout::Nvn), None);
    let mut settings = Settings::default();
    settings.layout = shader.guest.layout;
    settings.names.blocks.insert(2, "Material".into());
    settings.names.uniforms.insert((2, 0x10), "uv_scale".into());
    settings.names.samplers.insert(3, "s; void main() {}".into());
    let text = text(shader, &settings, Options::default());
    for part in [
        "binding = 2) uniform Material {",
        "binding = 3) uniform sampler2D s_void_main;",
        "texture(s_void_main, uv_scale)",
    ] {
        assert!(text.contains(part), "{part} is not in\n{text}");
    }
}

#[test]
fn values_that_change_places_in_a_loop_do_so_at_once() {
    let body = "MOV R0, c[3][0]; MOV R1, c[3][16]; top: MOV R2, R0; MOV R0, R1; MOV R1, R2
        IADD R3, R3, 1; ISETP.LT P0, R3, c[3][32]; @P0 BRA top";
    let text = text(fragment(body), &Settings::default(), Options::default());
    let assignments: Vec<_> =
        text.lines().skip_while(|line| !line.contains("break")).skip(1).take(4).map(str::trim).collect();
    assert!(assignments.iter().filter(|line| line.starts_with("float ")).count() == 1, "{text}");
}

#[test]
fn a_long_chain_needs_no_deep_stack_and_no_long_line() {
    let body =
        "MOV R0, c[3][0];".to_owned() + &"FADD R0, -|R0|, c[3][4]; LOP.XOR R0, R0, 5; LDC R0, c[4][R0];".repeat(5000);
    let text = on_a_small_stack(|| text(fragment(&body), &Settings::default(), Options::default()));
    assert!(text.lines().all(|line| line.len() < 200) && text.lines().count() > 2500);
}

#[test]
fn a_host_for_wgsl_takes_nothing_from_glsl() {
    let program = program(".stage fragment; .targets 1; .screen_linear 0x80; IPA.PASS.CENTROID R0, a[0x80]; EXIT");
    let text = |profile| {
        Translator::new().decompile(&program.request, &program.guest, &profile, &Settings::new(Target::Vulkan))
    };
    assert!(text(Profile::webgpu()).unwrap().text.contains("interpolateAtCentroid"));
}

#[test]
fn a_vector_has_one_interpolation() {
    let body = ".flat 0x84; .screen_linear 0x88; IPA.PASS R1, a[0x88]; IPA.CONSTANT R2, a[0x84]; FADD R0, R1, R2";
    for target in [Target::Uam, Target::OpenGl, Target::Vulkan] {
        let text = text(fragment(body), &Settings::new(target), Options::default());
        assert!(text.contains("noperspective in vec4") && text.contains("all components of a vector alike"), "{text}");
        glslang(&text, Stage::Fragment).unwrap();
    }
}

#[test]
fn a_patch_vector_gives_way_to_a_vertex_vector() {
    let decompile = |locations: &[u32], target| {
        let store = |at| format!(".outputs {0:#x}; AST a[{0:#x}], R0, RZ;", 0x80 + 16 * at);
        let Program { request, guest, .. } = program(&format!(
            ".stage tess_control; .threads_per_primitive 3; .patch_attributes 16; MOV R0, c[3][0]; {}
            AST.P a[0x20], R0, RZ; AST.P a[0x30], R0, RZ; EXIT",
            String::from_iter(locations.iter().map(store))
        ));
        Translator::new().decompile(&request, &guest, &Profile::desktop(), &Settings::new(target))
    };
    for (taken, target, kept) in [(0, Target::Uam, 1), (28, Target::OpenGl, 27), (28, Target::Vulkan, 27)] {
        let text = decompile(&[taken], target).unwrap().text;
        let locations = text.lines().filter_map(|line| line.strip_prefix("layout(location = ")?.split_once(") patch"));
        assert_eq!(Vec::from_iter(locations.map(|(number, _)| number.parse::<u32>().unwrap())), [31, kept]);
        assert_eq!(text.matches("cannot have its own location").count(), 1, "{text}");
        glslang(&text, Stage::TessControl).unwrap();
    }
    let error = decompile(&Vec::from_iter(0..31), Target::Uam).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Limit(Limit::Locations, _)), "{error}");
}

#[test]
fn an_index_that_only_the_compiler_would_fold_may_be_out_of_range() {
    // The text for uam has the workgroup's width as a literal, and the program's own constants as a `const` array.
    for source in ["c[0][0]", "c[1][0x100]"] {
        let body = format!(".constants 1; MOV R0, {source}; SHL R0, R0, 8; STS [R0], R0; EXIT");
        let program = program(&format!(".stage compute; .shared_bytes 16; {body}"));
        let text = text(program, &Settings::default(), Options::default());
        assert!(text.contains("shared_memory[i2]"), "{text}");
        glslang(&text, Stage::Compute).unwrap();
    }
}
