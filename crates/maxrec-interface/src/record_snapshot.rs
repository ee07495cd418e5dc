//! A record's guest as a snapshot, so that tools can take a record as they take a shader file.

use crate::questions::Answer;
use crate::{Guest, Layout, Record, Snapshot};

/// A snapshot's code starts at address 0. A record keeps another address only if the program jumps to absolute ones.
const MOST_CODE_BYTES: usize = 64 << 20;

impl Record {
    /// As [`guest`](Self::guest), unless a snapshot cannot give the same answers.
    #[doc(hidden)]
    pub fn snapshot(&self) -> Option<Snapshot> {
        let (mut snapshot, guest) = (Snapshot::default(), self.guest());
        for (start, code) in self.request.starts().zip(&self.code) {
            let end = (start as usize).checked_add(code.0.len()).filter(|&end| end <= MOST_CODE_BYTES)?;
            snapshot.code.resize(end.max(snapshot.code.len()), 0);
            snapshot.code[start as usize..end].copy_from_slice(&code.0);
        }
        for &answer in &self.answers {
            match answer {
                Answer::Constant { word, answer } => snapshot.constants.extend(answer.map(|it| (word, vec![it]))),
                Answer::HandleSlot { answer } => snapshot.handle_slot = answer,
                Answer::BoundSlots { answer } => snapshot.bound_slots = answer,
                Answer::Texture { handle, .. } => {
                    snapshot.textures.extend(guest.texture(&handle).map(|it| (handle, it)))
                }
                Answer::HandleCount { first, answer, .. } => {
                    snapshot.handle_counts.extend(answer.map(|it| (first, it)))
                }
                Answer::DrawParameter { word, answer } => snapshot.draw_parameters.extend(answer.map(|it| (word, it))),
                Answer::Misaligned { pointer, answer, .. } => snapshot.misaligned.extend(answer.then_some(pointer)),
                Answer::PassedThrough { answer } => snapshot.passed_through = answer,
                Answer::BufferPointer { answer: None, .. } => {}
                Answer::BufferPointer { stage, index, answer } => {
                    let mut layouts = [Layout::Nvn, Layout::Deko3d].into_iter();
                    snapshot.layout = layouts.find(|layout| layout.buffer_pointer(stage, index) == answer);
                }
                Answer::PoolSizes { answer } => snapshot.pool_sizes = answer,
            }
        }
        // Sorted runs are joined, as a lookup goes through all of them.
        snapshot.constants.sort_by_key(|(first, _)| (first.slot, first.offset));
        snapshot.constants.dedup_by(|(next, more), (first, words)| {
            let follows = first.slot == next.slot && (next.offset - first.offset) as usize == 4 * words.len();
            words.extend(more.iter().filter(|_| follows));
            follows
        });
        self.answers.iter().all(|answer| answer.holds(&snapshot)).then_some(snapshot)
    }
}
