//! Runs a pass of the caller's own: first within a translator, then between the crates called one by one.

#![allow(clippy::print_stdout, reason = "this is a program")]

use maxrec::ir::{Build, Function, IoSlot, Op};
use maxrec::{Context, Error, NumberType, Profile, Record, Translator};
use maxrec_isa::Listing;
use maxrec_lift::Lifter;
use maxrec_passes::Passes;
use maxrec_spirv::Emitter;

/// Its colour comes from constant memory, but for its alpha, which comes from a texture.
const SHADER: &str = ".stage fragment; .targets 0xf
    TEX.LZ R3, R4, RZ, 8, 2D, 8; MOV R0, c[3][0]; MOV R1, c[3][4]; MOV R2, c[3][8]; EXIT";

/// Makes all that is drawn opaque, as a debugger's view might.
fn make_opaque(function: &mut Function, context: &Context) -> Result<(), Error> {
    if context.target_type(0) != NumberType::Float {
        return Ok(());
    }
    function.edit(|at, value| {
        let inst = at[value];
        let slot = (inst.op == Op::StoreOutput).then(|| inst.immediate::<IoSlot>());
        // A target is written as one vector, or component by component.
        if slot == Some(IoSlot::target(0, 0)) && at[inst.args[0]].op == Op::Vector {
            let mut color = at.operands(inst.args[0]).to_vec();
            color[3] = at.literal(1f32.to_bits());
            at.operands_mut(value)[0] = at.vector(&color);
        } else if slot == Some(IoSlot::target(0, 3)) {
            at.store_output(1.0, IoSlot::target(0, 3));
            at.remove();
        }
    });
    Ok(())
}

fn crate_by_crate(listing: &Listing, profile: &Profile) -> Result<(Vec<u32>, Record), Error> {
    let guest = listing.snapshot();
    let context = Context::new(&listing.request, &guest, profile);
    let (mut function, mut passes) = (Function::default(), Passes::new());

    Lifter::new().run(&mut function, &context)?;
    passes.run_range("structure", "rewrite_ssa", &mut function, &context)?;
    context.note_pass("make_opaque");
    make_opaque(&mut function, &context)?;
    let last = passes.names().last().unwrap_or_default();
    passes.run_range("remove_dead_code", last, &mut function, &context)?;

    let reflection = passes.reflect(&function, &context)?;
    Ok((Emitter::new().run(&function, &reflection, &context)?, context.record()))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (listing, profile) = (maxrec_isa::assemble(SHADER)?, Profile::desktop());

    let mut translator = Translator::new().with_pass("rewrite_ssa", "make_opaque", make_opaque)?;
    let translation = translator.translate(&listing.request, &listing.snapshot(), &profile)?;
    assert!(translation.reflection.textures.is_empty(), "nothing needs the texture now");
    assert!(translation.record.holds(&listing.request, &listing.snapshot(), &profile));
    println!("{}", maxrec::disassemble(&translation.words).ok_or("the module cannot be read")?);

    assert_eq!(crate_by_crate(&listing, &profile)?, (translation.words, translation.record));
    Ok(())
}

#[test]
fn the_example_runs() -> Result<(), Box<dyn std::error::Error>> {
    main()
}
