//! The attributes that code reads and writes, and how it interpolates them.

use maxrec_interface::attribute::{self, CLIP_DISTANCE, GENERIC, GENERIC_END, POINT_COORD, POSITION, TEXTURE_COORDS};
use maxrec_interface::{Attributes, Stage};
use maxrec_isa::modifiers::{Function, Interpolation};
use maxrec_isa::{Instruction, Opcode, Reg, Source, ops};

use super::targets;
use crate::code;

/// The length that an array of generic vectors is taken to have.
const ARRAY_BYTES: u32 = 8 * 16;
/// The end of the addresses that a header can list, but for a fragment program's.
const LISTED_END: u32 = 0x3c0;

/// What a register is known to hold.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Content {
    #[default]
    Unknown,
    /// An attribute as IPA.PASS gives it.
    Attribute(u32),
    /// The factor that corrects an attribute for perspective.
    W,
    /// The address of an element of the array that starts here.
    Element(u32),
}

/// Sets that do not overlap, as a header lists them. A fragment program's `inputs` are just those without a mode.
#[derive(Default)]
pub(super) struct Accesses {
    pub(super) inputs: Attributes,
    pub(super) outputs: Attributes,
    pub(super) patch_outputs: Attributes,
    pub(super) flat: Attributes,
    pub(super) perspective: Attributes,
    pub(super) screen_linear: Attributes,
}

fn range(start: u32, end: u32) -> Attributes {
    (start..end).step_by(4).collect()
}

/// The attributes that an access may reach, if `base` holds the computed part of its address.
fn reached(base: Option<Content>, offset: u32, words: u32) -> Attributes {
    let start = match base {
        None => return range(offset, offset + 4 * words),
        Some(Content::Element(start)) => start + offset,
        Some(_) => offset,
    };
    match start {
        CLIP_DISTANCE..POINT_COORD => range(CLIP_DISTANCE, POINT_COORD),
        GENERIC..GENERIC_END => range(start & !15, ((start & !15) + ARRAY_BYTES).min(GENERIC_END)),
        _ => range(GENERIC, GENERIC + ARRAY_BYTES),
    }
}

impl Accesses {
    pub(super) fn of(stage: Stage, code: &[u8]) -> Self {
        let (mut this, mut contents) = (Self::default(), [Content::Unknown; 256]);
        for (_, instruction) in code::instructions(code) {
            let content = this.visit(instruction, |register| contents[usize::from(register.0)]);
            for register in targets::written(instruction) {
                contents[usize::from(register.0)] = content;
            }
        }
        if stage != Stage::Fragment {
            let listed = range(0, LISTED_END);
            let Self { inputs, outputs, patch_outputs, .. } = this;
            return Self { inputs: inputs & listed, outputs: outputs & listed, patch_outputs, ..Self::default() };
        }
        let system = range(0, GENERIC) | range(CLIP_DISTANCE, TEXTURE_COORDS);
        let moded = range(GENERIC, attribute::COLORS + 32) | range(TEXTURE_COORDS, attribute::VIEWPORT_MASK);
        // A header has one mode for each attribute, and a later multiplication makes a linear one perspective.
        Self {
            inputs: (this.flat | this.perspective | this.screen_linear) & system,
            perspective: this.perspective & moded,
            screen_linear: (this.screen_linear - this.perspective) & moded,
            flat: (this.flat - this.perspective - this.screen_linear) & moded,
            ..Self::default()
        }
    }

    /// Adds what an instruction shows, and tells what it leaves in its destination.
    fn visit(&mut self, instruction: Instruction, content: impl Fn(Reg) -> Content) -> Content {
        let base = |register: Reg| (!register.is_zero()).then(|| content(register));
        let add = |set: &mut Attributes, more| *set = *set | more;
        match instruction.opcode() {
            Opcode::Al2p => return Content::Element(ops::Al2p::from(instruction).offset().max(0).cast_unsigned()),
            Opcode::Ald if !ops::Ald::from(instruction).patch() => {
                let load = ops::Ald::from(instruction);
                let set = if load.output() { &mut self.outputs } else { &mut self.inputs };
                add(set, reached(base(load.a()), load.offset(), load.count()));
            }
            Opcode::Ast => {
                let store = ops::Ast::from(instruction);
                let set = if store.patch() { &mut self.patch_outputs } else { &mut self.outputs };
                add(set, reached(base(store.a()), store.offset(), store.count()));
            }
            Opcode::Ipa => {
                let load = ops::Ipa::from(instruction);
                let is_plain = load.mode() == Interpolation::Pass && !load.indexed();
                let set = match load.mode() {
                    Interpolation::Constant => &mut self.flat,
                    _ if is_plain => &mut self.screen_linear,
                    _ => &mut self.perspective,
                };
                add(set, reached(load.indexed().then(|| content(load.a())), load.offset(), 1));
                if is_plain {
                    return Content::Attribute(load.offset());
                }
            }
            Opcode::Mufu => {
                let function = ops::Mufu::from(instruction);
                if function.function() == Function::Rcp && content(function.a()) == Content::Attribute(POSITION + 12) {
                    return Content::W;
                }
            }
            Opcode::Fmul => {
                let product = ops::Fmul::from(instruction);
                if let Source::Register(b) = product.b()
                    && let (Content::Attribute(address), Content::W) | (Content::W, Content::Attribute(address)) =
                        (content(product.a()), content(b))
                {
                    self.perspective.insert(address);
                }
            }
            _ => {}
        }
        Content::Unknown
    }
}
