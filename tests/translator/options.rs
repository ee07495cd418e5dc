//! The options of a module.

use maxrec::{
    ApproximationKind, Binding, ConservativeDepth, Decorated, ErrorKind, Features, Options, Profile, Request,
    Translation, Translator,
};
use maxrec_cases::Case;
use maxrec_tests::{check_translation, spirv_val};
use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode};

use crate::support::{compute, fragment, kinds, options, passes_on, stored, text, translated, without};

fn requested(case: &Case, stage: usize, change: impl FnOnce(&mut Request)) -> Result<Translation, maxrec::Error> {
    let shader = case.shaders().nth(stage).unwrap();
    let mut request = shader.request(None);
    change(&mut request);
    Translator::new().translate(&request, &shader, &Profile::desktop())
}

/// The words of each instruction with an opcode, as text.
fn lines(translation: &Translation, opcode: &str) -> Vec<String> {
    let words =
        |line: &str| line.split_whitespace().filter(|word| !word.starts_with('%')).collect::<Vec<_>>().join(" ");
    text(translation).lines().filter(|line| line.split_whitespace().any(|word| word == opcode)).map(words).collect()
}

#[test]
fn the_vulkan_memory_model_orders_what_maxwell_does() {
    let (profile, model) = (without(Features::empty()), options(|it| it.vulkan_memory_model = true));
    let body =
        ".shared_bytes 4; .local_bytes 4; STL [RZ], R0; STG.E.CG [R40], R0; MEMBAR.GL; BAR.SYNC 0; LDG.E.CV R16, [R40]";
    let translation = passes_on(&profile, &compute(body, [[3], [4]], |row| row), model);
    assert_eq!(lines(&translation, "OpMemoryModel"), ["OpMemoryModel Logical Vulkan"]);
    let stores = ["OpStore", "OpStore Volatile|MakePointerAvailable|NonPrivatePointer", "OpStore NonPrivatePointer"];
    assert_eq!(lines(&translation, "OpStore").iter().map(|line| line.replace("KHR", "")).collect::<Vec<_>>(), stores);
    assert!(lines(&translation, "OpLoad").iter().any(|line| line.contains("Volatile|MakePointerVisible")));
    assert!(!text(&translation).contains("Coherent"));
    for name in [
        "memory/shared_transpose",
        "memory/atomic_image_2d_int_returned",
        "memory/image_2d_r32_uint",
        "stages/tess_quads",
    ] {
        passes_on(&profile, &stored(name), model);
    }
}

#[test]
fn an_option_that_the_host_lacks_is_an_error() {
    let (case, both) =
        (stored("warp/ballot"), options(|it| (it.uniform_control_flow, it.maximal_reconvergence) = (true, true)));
    let modes = lines(&translated(&Profile::desktop(), &case, both), "OpExecutionMode").join(" ");
    assert!(modes.contains("SubgroupUniformControlFlowKHR") && modes.contains("MaximallyReconvergesKHR"), "{modes}");
    let mut profile = Profile::desktop();
    profile.features -= Features::MAXIMAL_RECONVERGENCE;
    let error = maxrec_vulkan::translate(&mut Translator::new(), &case, &profile, both).unwrap_err();
    assert!(error.to_string().ends_with("the host lacks MAXIMAL_RECONVERGENCE"), "{error}");
}

#[test]
fn shared_memory_starts_as_zeros() {
    // Each workgroup leaves its memory dirty for the next.
    let body = ".shared_bytes 400; LDS R16, [R0]; BAR.SYNC 0; MOV32I R1, -1; STS [R0], R1";
    let mut case = compute(body, [[0], [200], [396]], |_| [0]);
    case.dispatch = Some([64, 1, 1]);
    for (lacking, has_initializer) in [(Features::empty(), true), (Features::ZERO_WORKGROUP_MEMORY, false)] {
        let translation = passes_on(&without(lacking), &case, options(|it| it.zero_shared_memory = true));
        assert_eq!(text(&translation).contains("OpConstantNull"), has_initializer);
    }
}

#[test]
fn constant_buffers_can_be_arrays_of_words() {
    let translation = passes_on(
        &without(Features::empty()),
        &stored("control/constant_table_frag"),
        options(|it| it.scalar_layout = true),
    );
    assert!(text(&translation).contains("ArrayStride 4") && !text(&translation).contains("ArrayStride 16"));
}

#[test]
fn a_promise_on_depth_is_declared_only_with_a_written_depth() {
    for (promise, mode) in [
        (ConservativeDepth::Greater, "DepthGreater"),
        (ConservativeDepth::Less, "DepthLess"),
        (ConservativeDepth::Unchanged, "DepthUnchanged"),
    ] {
        for (case, writes) in [(stored("stages/depth_only"), true), (stored("stages/flat"), false)] {
            let translation = requested(&case, 1, |request| request.state.depth_promise = promise).unwrap();
            check_translation(&translation, &Profile::desktop()).unwrap();
            assert_eq!([mode, "DepthReplacing"].map(|mode| text(&translation).contains(mode)), [writes; 2]);
        }
    }
}

#[test]
fn the_caller_adds_to_a_module() {
    let case = fragment("MOV R0, c[3][0]", |_, _| [0.0; 4]);
    let translation = requested(&case, 1, |request| {
        let extras = &mut request.extras;
        extras.extensions.push("SPV_EXT_fragment_shader_interlock".into());
        extras.capabilities.extend([Capability::FragmentShaderPixelInterlockEXT as u32, Capability::Shader as u32]);
        extras.execution_modes.push(vec![ExecutionMode::PixelInterlockOrderedEXT as u32]);
        extras.decorations.push((Decorated::Output(0), vec![Decoration::RelaxedPrecision as u32]));
        extras.decorations.push((Decorated::Resource(Binding::default()), vec![Decoration::Restrict as u32]));
        extras.decorations.push((Decorated::BuiltIn(BuiltIn::FragDepth as u32), vec![Decoration::Invariant as u32]));
    });
    let translation = translation.unwrap();
    spirv_val(&translation.words).unwrap();
    let counts = [
        "shader_interlock",
        "PixelInterlockEXT",
        "PixelInterlockOrderedEXT",
        "RelaxedPrecision",
        "Restrict",
        "Invariant",
    ];
    assert_eq!(counts.map(|name| text(&translation).matches(name).count()), [1, 1, 1, 1, 1, 0]);
    assert_eq!(lines(&translation, "OpCapability").len(), 2);
    let error = requested(&case, 1, |request| request.extras.execution_modes.push(Vec::new())).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::BadRequest(_)));
    assert!(
        text(&requested(&case, 0, |request| request.options.invariant_position = true).unwrap()).contains("Invariant")
    );
}

#[test]
fn names_and_lines_lead_back_to_the_program() {
    let case = fragment("NOP; MOV R0, c[3][0]; FMUL R0, R0, R0", |_, _| [0.0; 4]);
    let debug = options(|it| (it.debug_names, it.debug_lines) = (true, true));
    let translation = passes_on(&without(Features::empty()), &case, debug);
    assert_eq!(lines(&translation, "OpName"), [r#"OpName "c3""#, r#"OpName "main""#, r#"OpName "out_0""#]);
    assert_eq!(lines(&translation, "OpLine"), ["OpLine 16 0", "OpLine 24 0", "OpLine 40 0"]);
    assert_eq!(lines(&translated(&Profile::desktop(), &case, Options::default()), "OpName"), [""; 0]);
}

#[test]
fn a_budget_ends_endless_loops() {
    let body = "PBK done; outer: PBK next; inner: IADD R16, R16, 1; ISETP.EQ P0, R16, R0; @P0 BRK; BRA inner
        next: ISETP.EQ P0, R0, 5; @P0 BRK; BRA outer; done:";
    let case = compute(body, [[5], [0]], |[end]| [if end == 5 { 5 } else { 99 }]);
    let translation = passes_on(&without(Features::empty()), &case, options(|it| it.loop_budget = Some(100)));
    assert_eq!(kinds(&translation), [ApproximationKind::LoopBudget]);
}
