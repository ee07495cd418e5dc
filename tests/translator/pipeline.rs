//! A renderer's own passes in the pipeline, and the IR between the passes.

use maxrec::ir::{Build, Builtin, Function, IoSlot, Op, Width};
use maxrec::{Access, Context, Error, ErrorKind, Features, Profile, Stage, Translation, Translator};
use maxrec_cases::Program;
use maxrec_tests::check_translation;

use crate::own_cases::shaders;
use crate::support::program;

const VERTEX: &str = ".stage vertex; .inputs 0x2fc; .outputs 0x70..0x7c
    ALD R0, a[0x2fc]; IADD R1, R0, c[3][0]; AST.128 a[0x70], R0; EXIT";

fn translate(translator: &mut Translator, Program { request, guest, .. }: &Program) -> Result<Translation, Error> {
    translator.translate(request, guest, &Profile::desktop())
}

#[test]
fn a_record_holds_what_an_own_pass_has_read() {
    let read_only = |_: &mut Function, context: &Context| {
        let _ = (context.dual_source(), context.bound_slots());
        Ok(())
    };
    let (mut program, mut translator) =
        (program(VERTEX), Translator::new().with_pass("fold", "mine", read_only).unwrap());
    let (own, plain) =
        (translate(&mut translator, &program).unwrap(), translate(&mut Translator::new(), &program).unwrap());
    assert!(own.words == plain.words && own.record.passes() == ["mine"] && plain.record.passes().is_empty());
    assert!(translator.replay(&own.record).unwrap() == own);
    assert!(matches!(Translator::new().replay(&own.record).unwrap_err().kind(), ErrorKind::BadRequest(_)));

    let holds =
        |it: &Program| [&own, &plain].map(|made| made.record.holds(&it.request, &it.guest, &Profile::desktop()));
    assert_eq!(holds(&program), [true, true]);
    program.request.state.dual_source = true;
    assert_eq!(holds(&program), [false, true]);
    (program.request.state.dual_source, program.guest.bound_slots) = (false, Some(1));
    assert_eq!(holds(&program), [false, true]);
}

#[test]
fn own_passes_stand_where_they_were_put_and_are_checked() {
    let nothing = |_: &mut Function, _: &Context| Ok(());
    let translator = Translator::new().with_pass("expand", "c", nothing).unwrap();
    let translator = translator.with_pass("expand", "a", nothing).unwrap().with_pass("a", "b", nothing).unwrap();
    let names: Vec<_> = translator.pass_names().skip_while(|&name| name != "expand").take(5).collect();
    assert_eq!(names, ["expand", "a", "b", "c", "narrow_integers"]);
    assert!(Translator::new().with_pass("no_such_pass", "a", nothing).is_err());
    assert!(translator.with_pass("fold", "b", nothing).is_err());

    let breaks = |function: &mut Function, _: &Context| {
        function.edit(|at, _| at.remove());
        Ok(())
    };
    let mut translator = Translator::new().verifying(false).with_pass("fold", "breaks", breaks).unwrap();
    let error = translate(&mut translator, &program(VERTEX)).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Bug { stage: "breaks", .. }), "{error}");
}

/// Runs a vertex program as a dispatch that leaves each position in a buffer.
fn as_compute(function: &mut Function, _: &Context) -> Result<(), Error> {
    function.program.run_as(Stage::Compute);
    let positions = function.program.own_buffer(7);
    function.edit(|at, value| {
        let inst = at[value];
        if matches!(inst.op, Op::Input | Op::StoreOutput) {
            let vertex = at.input(None, IoSlot::builtin(Builtin::WorkgroupId, 0));
            if inst.op == Op::StoreOutput {
                let offset = at.shl(vertex, 4);
                let pointer = at.address(offset, 0, None, positions);
                at.store_words(pointer, inst.args[0], Width::QUAD);
            }
            at.replace_uses(vertex);
            at.remove();
        }
    });
    Ok(())
}

#[test]
fn a_pass_can_run_a_program_as_another_stage_that_writes_a_buffer_of_its_own() {
    let mut translator = Translator::new().with_pass("apply_state", "as_compute", as_compute).unwrap();
    let translation = translate(&mut translator, &program(VERTEX)).unwrap();
    check_translation(&translation, &Profile::desktop()).unwrap();
    let reflection = translation.reflection;
    assert_eq!((reflection.stage, reflection.guest_stage), (Stage::Compute, Some(Stage::Vertex)));
    let [buffer] = reflection.storage_buffers[..] else { panic!("{reflection:?}") };
    assert_eq!((buffer.own, buffer.access, buffer.binding.binding), (Some(7), Access::WRITE, 1));
    assert!(!reflection.info.features.contains(Features::VERTEX_STORES));
}

#[test]
fn stopping_after_any_pass_leaves_ir_that_verifies_and_parses_back() {
    let mut translator = Translator::new().verifying(true);
    let names: Vec<_> = translator.pass_names().collect();
    for (index, (name, shader)) in
        shaders().into_iter().filter(|(_, it)| it.program().guest.code.len() < 1024).enumerate()
    {
        let (request, (_, profile), mut last) = (shader.request(None), &Profile::PRESETS[index % 3], String::new());
        for pass in &names {
            let text =
                translator.ir_after(pass, &request, &shader, profile).unwrap_or_else(|error| panic!("{name}: {error}"));
            if text != last {
                let parsed: Function = text.parse().unwrap_or_else(|error| panic!("{name}, after {pass}: {error}"));
                assert_eq!(parsed.to_string(), text, "{name}, after {pass}");
            }
            last = text;
        }
        assert_eq!(last, translator.ir(&request, &shader, profile).unwrap(), "{name}");
    }
}
