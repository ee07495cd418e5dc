//! Which parts of a request have shaped a translation.

use crate::{Attributes, Parameter, Parameters, PipelineState, Request, Setting, Stage, Supply};

data! {
    /// Which parts of a request have shaped a translation. A pass that looks at pipeline state or at a parameter does
    /// so through this, or notes it here.
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Reads {
        /// One bit for each vertex attribute whose type was read.
        pub attributes: u32,
        /// One bit for each target whose type was read.
        pub targets: u8,
        /// The attributes of which it was asked whether the stage before writes them.
        pub previous_outputs: Attributes,
        /// All outputs of the stage before matter, and whether they are known.
        pub all_previous_outputs: bool,
        /// The inputs of the stage after matter.
        pub next_inputs: bool,
        /// Those of them that do, beside the varyings.
        pub next_built_ins: Attributes,
        /// The program's address matters, as it jumps to an absolute one or reads its own.
        pub address: bool,
        /// The bytes of code that were looked at: the program's, then those of the first half of a vertex program.
        pub code_bytes: [u32; 2],
        pub(crate) fields: u32,
        parameters: u32,
    }
}

/// The places of the set bits.
fn places(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// Only a baked value shapes a module.
fn shaping(parameters: &Parameters, parameter: Parameter) -> Setting<u32> {
    let setting = parameters.word(parameter);
    if setting.supply == Supply::Baked { setting } else { Setting { value: 0, ..setting } }
}

impl Reads {
    /// Gives a parameter, and notes that it was read.
    #[inline]
    pub fn parameter(&mut self, parameters: &Parameters, parameter: Parameter) -> Setting<u32> {
        self.parameters |= 1 << parameter as u32;
        parameters.word(parameter)
    }

    fn used_parameters(&self) -> impl Iterator<Item = Parameter> {
        places(self.parameters).filter_map(|place| Parameter::ALL.get(place).copied())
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
        kept.launch = if request.stage == Stage::Compute { request.launch } else { kept.launch };
        (kept.address, kept.vertex_a) = match self.address {
            true => (request.address, request.first_half()),
            false => (0, request.first_half().map(|_| self.code_bytes[0])),
        };
        let (from, to) = (&request.state, &mut kept.state);
        places(self.attributes).for_each(|place| to.attribute_types[place] = from.attribute_types[place]);
        places(self.targets.into()).for_each(|place| to.target_types[place] = from.target_types[place]);
        [to.previous_outputs, to.next_inputs] = self.links(from);
        self.copy_fields(from, to);
        self.used_parameters().for_each(|it| kept.parameters.set_word(it, shaping(&request.parameters, it)));
        kept
    }

    /// Whether a request is, in all that was read, the same as one that [`filter`](Self::filter) gave.
    #[inline]
    pub(crate) fn agree(&self, kept: &Request, request: &Request) -> bool {
        let (a, b) = (&kept.state, &request.state);
        (kept.stage, kept.vertex_a.is_some()) == (request.stage, request.first_half().is_some())
            && (kept.options, kept.bindings, kept.sets_layer) == (request.options, request.bindings, request.sets_layer)
            && kept.extras == request.extras
            && (kept.stage != Stage::Compute || kept.launch == request.launch)
            && (!self.address || (kept.address, kept.vertex_a) == (request.address, request.first_half()))
            && places(self.attributes).all(|place| a.attribute_types[place] == b.attribute_types[place])
            && places(self.targets.into()).all(|place| a.target_types[place] == b.target_types[place])
            && [a.previous_outputs, a.next_inputs] == self.links(b)
            && self.fields_agree(a, b)
            && self.used_parameters().all(|it| kept.parameters.word(it) == shaping(&request.parameters, it))
    }
}
