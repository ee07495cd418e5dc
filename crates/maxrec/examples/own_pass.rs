//! Calls the crates one by one, with a pass of the caller's own between them.

#![allow(clippy::print_stdout, reason = "this is a program")]

use maxrec_interface::{Error, Profile, Reflection};
use maxrec_ir::{Build, Function, IoSlot, Op, Traits};
use maxrec_isa::Listing;
use maxrec_lift::Lifter;
use maxrec_passes::{Folding, Passes};
use maxrec_spirv::Emitter;

/// Its colour comes from constant memory, but for its alpha, which comes from a texture.
const SHADER: &str = ".stage fragment; .targets 0xf
    TEX.LZ R3, R4, RZ, 8, 2D, 8; MOV R0, c[3][0]; MOV R1, c[3][4]; MOV R2, c[3][8]; EXIT";

/// Makes all that is drawn opaque, as a debugger's view might. It builds the body anew, as maxrec's own passes do.
fn make_opaque(function: &mut Function) {
    let mut old = Vec::new();
    function.take_body(&mut old, Traits::empty());
    for value in old {
        let inst = function[value];
        function.address = inst.address;
        let slot = (inst.op == Op::StoreOutput).then(|| inst.immediate::<IoSlot>());
        // A target is written as one vector, or component by component.
        if slot == Some(IoSlot::target(0, 0)) && function[inst.args[0]].op == Op::Vector {
            let mut color = function.operands(inst.args[0]).to_vec();
            color[3] = function.literal(1f32.to_bits());
            function.operands_mut(value)[0] = function.vector(&color);
        } else if slot == Some(IoSlot::target(0, 3)) {
            function.operands_mut(value)[0] = function.literal(1f32.to_bits());
        }
        function.body_mut().push(value);
    }
}

fn translate(listing: &Listing, own_pass: fn(&mut Function)) -> Result<(Vec<u32>, Reflection), Error> {
    let (request, guest, profile) = (&listing.request, &listing.snapshot(), &Profile::desktop());
    let (mut function, mut passes) = (Function::default(), Passes::new());

    Lifter::new().lift(request, guest, &mut function)?;
    passes.structure(&mut function)?;
    passes.rewrite_ssa(&mut function, Folding::All)?;

    own_pass(&mut function);
    assert_eq!(maxrec_ir::verify(&function), Ok(()));

    passes.remove_dead_code(&mut function);
    if passes.apply_state(&mut function, request, guest)? {
        passes.fold(&mut function, Folding::All);
        passes.remove_dead_code(&mut function);
    }
    passes.trace_resources(&mut function, request, guest, profile)?;
    passes.lower(&mut function, request, profile)?;
    passes.remove_dead_code(&mut function);

    let reflection = passes.collect_info(&function, request, profile)?;
    Ok((Emitter::new().emit(&function, &reflection, request, profile)?, reflection))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let listing = maxrec_isa::assemble(SHADER)?;

    let (words, reflection) = translate(&listing, |_| ())?;
    let facade = maxrec::Translator::new().translate(&listing.request, &listing.snapshot(), &Profile::desktop())?;
    assert_eq!(words, facade.words, "without a pass of our own, these steps are the facade's");
    assert_eq!(reflection.textures.len(), 1);

    let (words, reflection) = translate(&listing, make_opaque)?;
    assert!(reflection.textures.is_empty(), "nothing needs the texture now");
    assert!(words.contains(&1f32.to_bits()) && !facade.words.contains(&1f32.to_bits()));
    println!("{}", maxrec_spirv::disassemble(&words).ok_or("the module cannot be read")?);
    Ok(())
}

#[test]
fn the_example_runs() -> Result<(), Box<dyn std::error::Error>> {
    main()
}
