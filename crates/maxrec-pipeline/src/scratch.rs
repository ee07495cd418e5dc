//! Lays out the scratch buffer of an emulated draw, and fills the table of each step.

use maxrec::emulation::{BUFFER_WORDS, CAPTURE_HEADER, Emulation, GROUP, OwnBuffer, ROW, Role, Word};
use maxrec::{DrawBuffer, DrawCall, PrimitiveTopology, Stage};

use crate::Error;

pub(crate) const MOST_BYTES: u32 = 1 << 31;
/// The triangles of a quad at the highest levels.
const MOST_PRIMITIVES_OF_A_PATCH: u64 = 2 * 64 * 64;
const FIXED_WORDS: usize = Word::Buffers as usize;

/// The command that runs a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// The guest's own draw or dispatch.
    Guest,
    /// `vkCmdDispatch`, with these workgroups.
    Dispatch([u32; 3]),
    /// `vkCmdDraw`, with so many vertices and one instance.
    Draw(u32),
    /// The same for each layer of the targets, on a view of that layer alone, and with its number as the first instance.
    DrawEachLayer(u32),
}

pub(crate) struct Plan {
    pub(crate) table: Vec<u32>,
    /// The size of the scratch buffer, which is the same for all steps.
    pub(crate) bytes: u64,
    pub(crate) action: Action,
}

/// A walk over the steps. Its numbers saturate, and matter only if the buffer is within its limit.
#[derive(Clone)]
struct Walk {
    table: [u64; FIXED_WORDS],
    end: u64,
    /// The primitives that the last stage may have made.
    slots: u64,
    action: Action,
}

/// The primitives that some vertices make.
fn primitives(topology: PrimitiveTopology, draw: &DrawCall) -> u64 {
    let [first, step, each] = if topology == PrimitiveTopology::Patches {
        [draw.patch_vertices, draw.patch_vertices, 1]
    } else {
        topology.steps()
    };
    let later = draw.count.checked_sub(first).and_then(|rest| rest.checked_div(step));
    later.map_or(0, |later| {
        (u64::from(later) + 1 + u64::from(topology == PrimitiveTopology::LineLoop)) * u64::from(each)
    })
}

fn dispatch(groups: u64) -> Action {
    Action::Dispatch([groups.min(ROW.into()) as u32, groups.div_ceil(ROW.into()) as u32, 1])
}

impl Walk {
    fn allocate(&mut self, word: Word, words: u64) {
        self.table[word as usize] = self.end;
        self.end = self.end.saturating_add(words);
    }

    fn step(&mut self, Emulation { role, records }: &Emulation, draw: &DrawCall) {
        self.table[Word::Input as usize] = self.table[Word::Output as usize];
        let (slots, count) = (self.slots, u64::from(draw.count));
        let items = match (role, records.stage) {
            (Role::Program, Stage::Vertex) => {
                self.table[Word::PrimitivesPerInstance as usize] = primitives(records.topology, draw);
                self.slots = primitives(records.topology, draw).saturating_mul(draw.instances.into());
                count * u64::from(draw.instances)
            }
            (Role::Program, Stage::TessControl) => {
                self.table[Word::Patches as usize] = slots;
                slots
            }
            (Role::Program, Stage::TessEval) => {
                self.slots = self.table[Word::TessellatedPrimitives as usize];
                self.slots.saturating_mul(records.kind.vertices().into())
            }
            (Role::Program, _) => {
                let invocations = slots.saturating_mul(records.invocations.into());
                self.table[Word::Invocations as usize] = invocations;
                self.slots = invocations.saturating_mul(records.most_primitives().into());
                invocations
            }
            (Role::FindStrips, _) => {
                self.allocate(Word::Strips, 1 + 3 * (count + 2));
                1
            }
            (Role::CountTessellation, _) => {
                self.allocate(Word::PatchSums, slots.saturating_add(1));
                1
            }
            (Role::CountCaptures, _) => {
                let sums = self.table[Word::Invocations as usize].saturating_add(1).saturating_mul(4);
                self.allocate(Word::Captures, sums.saturating_add(CAPTURE_HEADER.into()));
                1
            }
            (Role::Capture | Role::Draw | Role::Fragment | Role::Absorb(_), _) => slots,
        };
        if *role == Role::Program {
            self.allocate(Word::Output, items.saturating_mul(records.item_words().into()));
        }
        self.table[Word::Items as usize] = items;
        self.action = match (role, records.stage) {
            (Role::Draw, _) => Action::Draw((slots as u32).wrapping_mul(records.kind.without_adjacency().vertices())),
            (Role::Program, Stage::TessControl) => dispatch(items),
            _ => dispatch(items.div_ceil(GROUP.into())),
        };
    }
}

fn walk(steps: &[Emulation], draw: &DrawCall, tessellated: u64) -> Walk {
    let mut walk = Walk { table: [0; _], end: 0, slots: 0, action: Action::Guest };
    let given = [
        (Word::Count, draw.count),
        (Word::Instances, draw.instances),
        (Word::BaseVertex, draw.base_vertex),
        (Word::BaseInstance, draw.base_instance),
        (Word::DrawIndex, draw.draw_index),
        (Word::IndexBytes, draw.index_bytes),
        (Word::RestartIndex, draw.restart_index),
        (Word::PatchVertices, draw.patch_vertices),
    ];
    given.into_iter().for_each(|(word, value)| walk.table[word as usize] = value.into());
    walk.table[Word::TessellatedPrimitives as usize] = tessellated;
    steps.iter().for_each(|step| walk.step(step, draw));
    walk
}

pub(crate) fn plan(chain: &[Emulation], index: usize, draw: &DrawCall) -> Result<Plan, Error> {
    if !matches!(draw.index_bytes, 0 | 1 | 2 | 4) {
        return Err(Error::Work("an index has 1, 2 or 4 bytes"));
    }
    let [none, one] = [0, 1].map(|tessellated| walk(chain, draw, tessellated));
    let most = none.table[Word::Patches as usize].saturating_mul(MOST_PRIMITIVES_OF_A_PATCH);
    let tessellated = u64::from(draw.tessellation_bytes / 4).checked_div(one.end - none.end).unwrap_or(0).min(most);

    let own = walk(&chain[..chain.len().min(index + 1)], draw, tessellated);
    let buffers =
        draw.feedback_buffers.iter().chain(&draw.vertex_buffers).flat_map(|it| [0, it.bytes, it.stride, it.divisor]);
    let table = own.table.into_iter().map(|word| word as u32).chain(buffers).collect();
    Ok(Plan { table, bytes: walk(chain, draw, tessellated).end.saturating_mul(4), action: own.action })
}

/// The guest's memory behind a buffer, and the word of the table that says where it starts in what is bound.
pub(crate) fn guest_buffer(own: OwnBuffer, draw: &DrawCall) -> (DrawBuffer, usize) {
    let OwnBuffer::Draw(number) = own else {
        return (
            DrawBuffer::new(draw.indices, draw.count.saturating_mul(draw.index_bytes)),
            Word::IndexOffset as usize,
        );
    };
    let buffer = draw.feedback_buffers.iter().chain(&draw.vertex_buffers).nth(number as usize);
    (buffer.copied().unwrap_or_default(), FIXED_WORDS + BUFFER_WORDS as usize * number as usize)
}
