//! Arrays of textures and images on a host that cannot index them as the program does: a switch picks the element.

use maxrec_interface::{Context, Dialect, Error, Features, Handle, HandleArray, TextureKind};
use maxrec_ir::{Build, Builtin, Function, Inst, IoSlot, Location, Op, Program, Value};
use rustc_hash::FxHashSet;

use crate::changes::Changes;
use crate::lower::fallback::FunctionFallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::Rewriter;
use crate::trace::resources::admit_resources;

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "descriptor_arrays",
    matches: Ops::of(&[Op::Texture, Op::Image]),
    applies: |program, cx| !cx.has(Features::DYNAMIC_INDEXING | Features::NON_UNIFORM_INDEXING) && has_arrays(program),
    run,
};

fn has_arrays(program: &Program) -> bool {
    program.textures.iter().any(|texture| texture.array.is_some())
        || program.images.iter().any(|image| image.array.is_some())
}

/// An array's length, and where the entries of its elements from 1 on start if it was taken apart.
#[derive(Clone, Copy)]
struct Elements {
    count: u32,
    second: Option<u32>,
}

/// Lists the elements of each array that is to be unrolled. If they go `apart`, each becomes an array of one.
fn unroll<T: Copy>(
    list: &mut Vec<T>,
    apart: bool,
    cx: &Context,
    mut parts: impl FnMut(u32, &mut T) -> Option<(&mut Handle, &mut HandleArray)>,
) -> Result<Vec<Option<Elements>>, Error> {
    let length = list.len();
    let mut elements_of = |number: usize| {
        let second = list.len() as u32;
        let Some((&mut first, array)) = parts(number as u32, &mut list[number]) else { return Ok(None) };
        let HandleArray { count, stride } = *array;
        if apart {
            array.count = 1;
            admit_resources((second + count - 1) as usize, cx, 0)?;
            for index in 1..count {
                let mut element = list[number];
                parts(number as u32, &mut element)
                    .into_iter()
                    .for_each(|(handle, _)| *handle = first.element(index, stride));
                list.push(element);
            }
        }
        Ok(Some(Elements { count, second: apart.then_some(second) }))
    };
    (0..length).map(&mut elements_of).collect()
}

/// The arrays whose index is computed from something that is a lane's own.
fn divergent_arrays(f: &Function) -> FxHashSet<(Op, u32)> {
    let (mut varies, mut arrays) = (vec![false; f.value_count()], FxHashSet::default());
    for &value in f.body() {
        let inst = &f[value];
        varies[value.index()] = match inst.op {
            Op::Input => inst.immediate::<IoSlot>().location() != Location::Builtin(Builtin::WorkgroupId),
            Op::InputFlag | Op::Interpolate | Op::Lane | Op::QuadLane | Op::Atomic | Op::LongAtomic => true,
            _ => f.operands(value).iter().any(|operand| varies[operand.index()]),
        };
        arrays.extend(
            (matches!(inst.op, Op::Texture | Op::Image) && varies[value.index()]).then_some((inst.op, inst.imm)),
        );
    }
    arrays
}

fn run(l: &mut Lowering, rw: &mut Rewriter) -> Result<(), Error> {
    rw.changes |= Changes::DEAD_CODE | Changes::FOLDS;
    let divergent = divergent_arrays(rw.f);
    let (program, apart) = (&mut rw.f.program, l.cx.keeps_to(Dialect::NO_DESCRIPTOR_ARRAYS));
    // An index that must be the same in all lanes is much the cheaper, so one that seems to be is kept, and is reported.
    let unrolls = |kind, array| {
        l.is_exact() || kind == TextureKind::Buffer || !l.has(Features::DYNAMIC_INDEXING) || divergent.contains(&array)
    };
    let textures = unroll(&mut program.textures, apart, l.cx, |number, it| {
        Some(&mut it.handle).zip(it.array.as_mut().filter(|_| unrolls(it.kind, (Op::Texture, number)) && !it.pooled))
    })?;
    let images = unroll(&mut program.images, apart, l.cx, |number, it| {
        Some(&mut it.handle).zip(it.array.as_mut().filter(|_| unrolls(it.kind, (Op::Image, number)) && !it.pooled))
    })?;
    let elements = |descriptor: Inst| {
        *if descriptor.op == Op::Texture { &textures } else { &images }.get(descriptor.imm as usize)?
    };
    l.memory.spreading.spread(
        rw,
        |rw, descriptor| Some((rw.f[descriptor].args[0].present()?, elements(rw.f[descriptor])?.count)),
        |rw, descriptor, index| {
            let descriptor = rw.f[descriptor];
            let second = elements(descriptor).and_then(|it| it.second).filter(|_| index > 0);
            let (number, index) = second.map_or((descriptor.imm, index), |second| (second + index - 1, 0));
            let index = rw.literal(index);
            rw.build(descriptor.op, [index, Value::NONE, Value::NONE], number)
        },
    )
}
