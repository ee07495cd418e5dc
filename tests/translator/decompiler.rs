//! How the GLSL reads.

use maxrec::glsl::{Settings, Target};
use maxrec::{Layout, Options, Profile, Translator};
use maxrec_cases::Program;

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
