//! Constant buffers, as blocks with a member for each run of words that is read, and parameters.

use std::collections::BTreeMap;

use maxrec_interface::{CONSTANT_BUFFER_BYTES, ConstantWord, Parameter, Supply};

use super::globals::{Declaration, Globals, Section};
use crate::Target;
use crate::ty::{Scalar, Ty};
use crate::word_types::{Wanted, most_wanted};

/// The slot of a program's own constants.
const OWN_SLOT: u8 = 1;

/// What a program takes the words of a slot for.
#[derive(Default)]
pub(crate) struct Reads {
    /// Those at fixed offsets.
    pub(crate) words: BTreeMap<u32, Vec<Wanted>>,
    pub(crate) computed: Vec<Wanted>,
}

impl Globals<'_> {
    pub(crate) fn member(&self, word: ConstantWord) -> Option<(String, Ty, u8)> {
        self.members.get(&word).cloned()
    }

    /// The name and the type of a slot that is an array of rows.
    pub(crate) fn rows(&self, slot: u8) -> (String, Scalar) {
        let declaration = self.declarations.get(&(Section::Constants, slot.into()));
        declaration.map_or((String::new(), Scalar::Uint), |it| (it.name.clone(), it.scalar))
    }

    pub(crate) fn row_count(&self, slot: u8) -> u64 {
        self.row_counts.get(&slot).copied().unwrap_or(1)
    }

    pub(crate) fn declare_constant_buffer(&mut self, slot: u8, reads: &Reads) {
        let declaration = self.own_constants(slot).unwrap_or_else(|| self.block(slot, reads));
        self.declarations.insert((Section::Constants, slot.into()), declaration);
    }

    /// uam makes a slot of its own for a constant array.
    fn own_constants(&mut self, slot: u8) -> Option<Declaration> {
        let offsets =
            (0..CONSTANT_BUFFER_BYTES).step_by(4).take_while(|_| (self.target(), slot) == (Target::Uam, OWN_SLOT));
        let mut words: Vec<_> = offsets.map_while(|offset| self.cx.constant(ConstantWord { slot, offset })).collect();
        words.resize(words.iter().rposition(|&word| word != 0)?.next_multiple_of(4) + 4, 0);
        let row = |row: &[u32; 4]| format!("    uvec4({}),\n", row.map(|word| format!("{word:#x}u")).join(", "));
        let (rows, count) = (words.as_chunks().0.iter().map(row).collect::<String>(), words.len() / 4);
        let name = self.identifiers.add(None, format!("c{slot}"));
        self.row_counts.insert(slot, count as u64);
        self.constant_array_slot = Some(slot);
        let text = format!("const uvec4 {name}[{count}] = uvec4[](\n{}\n);", rows.trim_end_matches([',', '\n']));
        Some(Declaration { name, scalar: Scalar::Uint, text })
    }

    fn block(&mut self, slot: u8, reads: &Reads) -> Declaration {
        let buffer = self.reflection.constant_buffers.iter().find(|it| it.slot == slot).copied().unwrap_or_default();
        let guest = self.guest_block(slot);
        let block =
            self.identifiers.add(guest.and_then(|it| self.settings.names.blocks.get(&it)), format!("Slot{slot}"));
        let binding = self.binding(Section::Constants, &block, buffer.binding, guest);
        let scalar = most_wanted(reads.words.values().flatten().chain(&reads.computed).copied());
        let (name, members) = if reads.computed.is_empty() {
            (String::new(), format!("\n{}", self.members_of(slot, reads)))
        } else {
            let (name, count) = (self.identifiers.add(None, format!("c{slot}")), (buffer.bytes / 16).max(1));
            self.row_counts.insert(slot, count.into());
            (name.clone(), format!(" {} {name}[{count}]; ", scalar.times(4)))
        };
        Declaration { name, scalar, text: format!("layout(std140, {binding}) uniform {block} {{{members}}};") }
    }

    fn members_of(&mut self, slot: u8, reads: &Reads) -> String {
        let (guest, uniforms) = (self.guest_block(slot), &self.settings.names.uniforms);
        let named = |offset: u32| guest.and_then(|block| uniforms.range((block, 0)..=(block, offset)).next_back());
        let mut members = Vec::<(u32, Ty)>::new();
        for (&offset, wishes) in &reads.words {
            let (scalar, is_free) =
                (most_wanted(wishes.iter().copied()), wishes.iter().all(|&it| it == Wanted::Anything));
            match members.last_mut() {
                // A vector starts a row, or is a pair in its second half.
                Some((start, ty))
                    if *start + 4 * ty.lanes as u32 == offset
                        && offset % 16 != 0
                        && *start % 8 == 0
                        && (ty.scalar == scalar || is_free)
                        && named(*start) == named(offset) =>
                {
                    ty.lanes += 1
                }
                _ => members.push((offset, scalar.into())),
            }
        }
        let declare =
            |(offset, ty): (u32, Ty)| {
                let real = named(offset).map(|(&(_, start), name)| {
                    if start == offset { name.clone() } else { format!("{name}_{:x}", offset - start) }
                });
                let name = self.identifiers.add(real.as_ref(), format!("c{slot}_{offset:x}"));
                let words = (0..ty.lanes as u8).map(|lane| {
                    (ConstantWord { slot, offset: offset + 4 * u32::from(lane) }, (name.clone(), ty, lane))
                });
                self.members.extend(words);
                format!("    layout(offset = {offset:#x}) {ty} {name};\n")
            };
        members.into_iter().map(declare).collect()
    }

    /// The name of a parameter's 32 bits. All that are supplied alike are declared together.
    pub(crate) fn parameter(&mut self, parameter: Parameter) -> String {
        let all = &self.reflection.parameters;
        let supply = all.iter().find(|it| it.parameter == parameter).map_or(Supply::Baked, |it| it.supply);
        // A plain uniform has one location in all stages, and so needs one name.
        let prefix = if supply == Supply::Buffered { self.identifiers.prefix } else { "" };
        let name = |parameter: Parameter| format!("{prefix}parameter{parameter:?}");
        self.declare((Section::Parameters, supply as u32), |this| {
            let alike = all
                .iter()
                .filter(|it| it.supply == supply)
                .map(|it| (it.place, it.parameter as u32, name(it.parameter)));
            let members = || {
                alike
                    .clone()
                    .map(|(place, _, name)| format!("    layout(offset = {place}) uint {name};\n"))
                    .collect::<String>()
            };
            let lines =
                |line: &dyn Fn((u32, u32, String)) -> String| alike.clone().map(line).collect::<Vec<_>>().join("\n");
            let text = match (supply, this.target()) {
                (Supply::Buffered, _) => {
                    let binding = this.binding(
                        Section::Constants,
                        "the parameters",
                        this.reflection.parameter_buffer.unwrap_or_default(),
                        None,
                    );
                    format!("layout(std140, {binding}) uniform {prefix}bufferedParameters {{\n{}}};", members())
                }
                (Supply::Pushed, Target::Vulkan) => {
                    format!("layout(push_constant) uniform pushedParameters {{\n{}}};", members())
                }
                (_, Target::Vulkan) => {
                    lines(&|(id, _, name)| format!("layout(constant_id = {id}) const uint {name} = 0u;"))
                }
                _ => lines(&|(_, number, name)| format!("layout(location = {number}) uniform uint {name};")),
            };
            Declaration { name: String::new(), scalar: Scalar::Uint, text }
        });
        name(parameter)
    }
}
