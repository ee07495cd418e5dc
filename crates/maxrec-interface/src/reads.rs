//! Which parts of a request have shaped a translation.

use std::hash::{Hash, Hasher};

use crate::state::with_state_fields;
use crate::{Attributes, Parameter, Parameters, PipelineState, Request, Setting, Stage, Supply};

data! {
    /// Which parts of a request have shaped a translation. Only the context writes it.
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) struct Reads {
        /// One bit for each vertex attribute whose type was read.
        pub(crate) attributes: u32,
        /// One bit for each target whose type was read.
        pub(crate) targets: u8,
        /// The attributes of which it was asked whether the stage before writes them.
        pub(crate) previous_outputs: Attributes,
        /// All outputs of the stage before matter, and whether they are known.
        pub(crate) all_previous_outputs: bool,
        /// The inputs of the stage after matter.
        pub(crate) next_inputs: bool,
        /// Those of them that do, beside the varyings.
        pub(crate) next_built_ins: Attributes,
        /// The program's address matters, as it jumps to an absolute one or reads its own.
        pub(crate) address: bool,
        /// The bytes of code that were looked at: the program's, then those of the first half of a vertex program.
        pub(crate) code_bytes: [u32; 2],
        pub(crate) fields: u32,
        pub(crate) parameters: u32,
    }
}

macro_rules! state_fields {
    ($($field:ident: $ty:ty;)*) => {
        #[allow(non_camel_case_types, reason = "they are the fields' names")]
        pub(crate) enum StateField {
            $($field,)*
        }

        impl Reads {
            fn copy_fields(&self, from: &PipelineState, to: &mut PipelineState) {
                $(if self.fields & StateField::$field.bit() != 0 {
                    to.$field.clone_from(&from.$field);
                })*
            }

            #[inline(always)]
            fn zip_fields(&self, a: &PipelineState, b: &PipelineState, each: &mut impl Pairs) -> bool {
                true $(&& (self.fields & StateField::$field.bit() == 0 || each.pair(&a.$field, &b.$field)))*
            }
        }
    };
}

with_state_fields!(state_fields);

impl StateField {
    /// Its bit in [`Reads::fields`].
    #[inline]
    pub(crate) const fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// The positions of the set bits.
fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}

/// Only a baked value shapes a module.
#[inline]
pub(crate) fn shaping(parameters: &Parameters, parameter: Parameter) -> Setting<u32> {
    let setting = parameters.word(parameter);
    if setting.supply == Supply::Baked { setting } else { Setting { value: 0, ..setting } }
}

impl Reads {
    fn used_parameters(&self) -> impl Iterator<Item = Parameter> {
        set_bits(self.parameters).filter_map(|index| Parameter::ALL.get(index).copied())
    }

    /// The neighbours' attributes, as far as they were read.
    #[inline]
    fn links(&self, state: &PipelineState) -> [Option<Attributes>; 2] {
        let previous = match state.previous_outputs {
            outputs if self.all_previous_outputs => outputs,
            outputs => outputs.map(|it| it & self.previous_outputs).filter(|it| *it != self.previous_outputs),
        };
        let next = state.next_inputs.filter(|_| self.next_inputs);
        [previous, next.map(|inputs| inputs & (Attributes::VARYINGS | self.next_built_ins))]
    }

    /// A request in which all that was not read has its default.
    pub(crate) fn filter(&self, request: &Request) -> Request {
        let mut kept = Request::new(request.stage);
        (kept.bindings, kept.options, kept.limits) = (request.bindings, request.options, request.limits);
        kept.extras.clone_from(&request.extras);
        kept.sets_layer = request.sets_layer;
        kept.emulation.clone_from(&request.emulation);
        kept.launch = if request.stage == Stage::Compute { request.launch } else { kept.launch };
        (kept.address, kept.vertex_a) = match self.address {
            true => (request.address, request.first_half()),
            false => (0, request.first_half().map(|_| self.code_bytes[0])),
        };
        let (from, to) = (&request.state, &mut kept.state);
        set_bits(self.attributes).for_each(|index| to.attribute_types[index] = from.attribute_types[index]);
        set_bits(self.targets.into()).for_each(|index| to.target_types[index] = from.target_types[index]);
        [to.previous_outputs, to.next_inputs] = self.links(from);
        self.copy_fields(from, to);
        self.used_parameters().for_each(|it| kept.parameters.set_word(it, shaping(&request.parameters, it)));
        kept
    }

    /// Whether a request is, in all that was read, the same as one that [`filter`](Self::filter) gave.
    #[inline]
    pub(crate) fn agree(&self, kept: &Request, request: &Request) -> bool {
        self.zip(kept, request, &mut Compare)
    }

    /// Hashes what was read, so that requests which [`agree`](Self::agree) hash alike.
    #[inline]
    pub(crate) fn hash_request(&self, request: &Request, hasher: &mut impl Hasher) {
        self.zip(request, request, &mut HashSecond(hasher));
    }

    /// Shows `each` the parts that were read, of both requests, until it gives false.
    #[inline(always)]
    fn zip(&self, kept: &Request, request: &Request, each: &mut impl Pairs) -> bool {
        let (a, b) = (&kept.state, &request.state);
        each.pair(&(kept.stage, kept.vertex_a.is_some()), &(request.stage, request.first_half().is_some()))
            && each.pair(&kept.bindings, &request.bindings)
            && each.pair(&(kept.options, kept.sets_layer), &(request.options, request.sets_layer))
            && each.pair(&kept.extras, &request.extras)
            && each.pair(&kept.emulation, &request.emulation)
            && (kept.stage != Stage::Compute || each.pair(&kept.launch, &request.launch))
            && (!self.address || each.pair(&(kept.address, kept.vertex_a), &(request.address, request.first_half())))
            && set_bits(self.attributes).all(|index| each.pair(&a.attribute_types[index], &b.attribute_types[index]))
            && set_bits(self.targets.into()).all(|index| each.pair(&a.target_types[index], &b.target_types[index]))
            && each.pair(&[a.previous_outputs, a.next_inputs], &self.links(b))
            && self.zip_fields(a, b, each)
            && self.used_parameters().all(|it| each.pair(&kept.parameters.word(it), &shaping(&request.parameters, it)))
    }
}

/// What is done with the same part of two requests.
trait Pairs {
    fn pair<T: PartialEq + Hash>(&mut self, first: &T, second: &T) -> bool;
}

struct Compare;

impl Pairs for Compare {
    #[inline(always)]
    fn pair<T: PartialEq + Hash>(&mut self, first: &T, second: &T) -> bool {
        first == second
    }
}

struct HashSecond<'a, H>(&'a mut H);

impl<H: Hasher> Pairs for HashSecond<'_, H> {
    #[inline(always)]
    fn pair<T: PartialEq + Hash>(&mut self, _: &T, second: &T) -> bool {
        second.hash(self.0);
        true
    }
}
