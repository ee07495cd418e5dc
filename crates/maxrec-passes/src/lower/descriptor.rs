//! Arrays of textures and images on a host that cannot index them as the program does: a switch picks the element.

use maxrec_interface::{ApproximationKind, Error, ErrorKind, Features, Handle, HandleArray, Limit, TextureKind};
use maxrec_ir::{Build, Op, Traits, Value};
use rustc_hash::FxHashMap;

use super::Lowering;
use crate::rewrite::{Outcome, Rewriter};
use crate::trace::RESOURCE_LIMIT;

/// The most arms of all switches together.
const ARM_LIMIT: u32 = 1 << 16;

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
    mut parts: impl FnMut(&mut T) -> Option<(&mut Handle, &mut HandleArray)>,
) -> Result<Vec<Option<Elements>>, Error> {
    let length = list.len();
    let mut elements_of = |number: usize| {
        let second = list.len() as u32;
        let Some((&mut first, array)) = parts(&mut list[number]) else { return Ok(None) };
        let HandleArray { count, stride } = *array;
        if apart {
            array.count = 1;
            if (second + count) as usize > RESOURCE_LIMIT {
                return Err(ErrorKind::Limit(Limit::Resources, RESOURCE_LIMIT as u32).into());
            }
            for index in 1..count {
                let mut element = list[number];
                parts(&mut element).into_iter().for_each(|(handle, _)| *handle = first.element(index, stride));
                list.push(element);
            }
        }
        Ok(Some(Elements { count, second: apart.then_some(second) }))
    };
    (0..length).map(&mut elements_of).collect()
}

impl Lowering<'_> {
    #[inline]
    pub(super) fn unroll_descriptor_arrays(&mut self, rw: &mut Rewriter) -> Result<(), Error> {
        let program = &rw.f.program;
        let has_arrays = || {
            program.textures.iter().any(|texture| texture.array.is_some())
                || program.images.iter().any(|image| image.array.is_some())
        };
        if self.has(Features::DYNAMIC_INDEXING | Features::NON_UNIFORM_INDEXING) || !has_arrays() {
            return Ok(());
        }
        (self.leaves_dead_code, self.leaves_folds) = (true, true);
        self.switch_over_elements(rw)
    }

    #[cold]
    fn switch_over_elements(&self, rw: &mut Rewriter) -> Result<(), Error> {
        let (program, apart) = (&mut rw.f.program, self.profile.portable);
        // An index that must be the same in all lanes is much the cheaper, and is reported.
        let unrolls = |kind| self.exact || kind == TextureKind::Buffer || !self.has(Features::DYNAMIC_INDEXING);
        let textures = unroll(&mut program.textures, apart, |it| {
            Some(&mut it.handle).zip(it.array.as_mut().filter(|_| unrolls(it.kind)))
        })?;
        let images = unroll(&mut program.images, apart, |it| {
            Some(&mut it.handle).zip(it.array.as_mut().filter(|_| unrolls(it.kind)))
        })?;
        let (mut residencies, mut arms) = (FxHashMap::default(), 0);
        rw.visit_each(|rw, value, inst| {
            let operand = rw.f.operands(value).first().copied().unwrap_or_default();
            if let (Op::Resident, Some(&word)) = (inst.op, residencies.get(&operand)) {
                return Ok(Outcome::Replace(rw.ine(word, 0)));
            }
            let through_pointer = rw.f[operand].op == Op::TexelPointer;
            let descriptor = rw.f[if through_pointer { rw.f[operand].args[0] } else { operand }];
            let elements = match descriptor.op {
                _ if inst.op == Op::TexelPointer => None,
                Op::Texture => textures.get(descriptor.imm as usize),
                Op::Image => images.get(descriptor.imm as usize),
                _ => None,
            };
            let Some(&Some(Elements { count, second })) = elements else { return Ok(Outcome::Keep) };
            arms += count;
            if arms > ARM_LIMIT {
                return Err(Error::at(inst.address, ErrorKind::Limit(Limit::Unrolling, ARM_LIMIT)));
            }
            // A level comes from the whole quad, which must then take one arm.
            if matches!(inst.op, Op::Sample | Op::QueryLevel) && count > 1 {
                rw.f.approximate_without(Features::NON_UNIFORM_INDEXING, ApproximationKind::UniformIndex);
            }
            let is_sparse = inst.traits.contains(Traits::LIST) && inst.imm & Op::SPARSE != 0;
            let mut words = rw.choose(descriptor.args[0], count, |rw, index| {
                let (number, index) =
                    second.filter(|_| index > 0).map_or((descriptor.imm, index), |at| (at + index - 1, 0));
                let index = rw.literal(index);
                let mut first = rw.build(descriptor.op, [index, Value::NONE, Value::NONE], number);
                if through_pointer {
                    first = rw.with_first_operand(operand, first);
                }
                let result = rw.with_first_operand(value, first);
                let mut words = rw.yielded(result);
                if is_sparse {
                    let resident = rw.resident(result);
                    words.push(rw.select(resident, 1, 0));
                }
                Ok(words)
            })?;
            let residency = words.pop_if(|_| is_sparse);
            let outcome = rw.replaced_by(&words);
            if let (Outcome::Replace(vector), Some(word)) = (&outcome, residency) {
                residencies.insert(*vector, word);
            }
            Ok(outcome)
        })
    }
}
