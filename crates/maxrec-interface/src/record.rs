//! All that has shaped a translation: a cache's key, and enough to translate again.

use std::cell::RefCell;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::snapshot::copy_from;
use crate::{
    Attributes, ConstantWord, DrawParameter, Guest, Handle, PoolSizes, Profile, Reads, Request, Stage, TextureFacts,
    TextureInfo,
};

/// A number that rises whenever the same record could give another module or another reflection.
pub const OUTPUT_VERSION: u32 = 1;

/// Code is compared in pieces of this size.
const PIECE_BYTES: usize = 1024;

macro_rules! questions {
    ($($variant:ident $method:ident($($([$by:tt])? $argument:ident: $ty:ty),*) -> $answer:ty;)*) => {
        data! {
            /// A question, with the guest's answer.
            #[derive(Copy)]
            enum Answer {
                $($variant { $($argument: $ty,)* answer: $answer },)*
            }
        }

        impl Answer {
            #[inline]
            fn holds(&self, guest: &dyn Guest) -> bool {
                match *self {
                    $(Self::$variant { $($argument,)* answer } => guest.$method($($($by)? $argument),*) == answer,)*
                }
            }

            /// The same, with the answer of a guest that knows nothing.
            fn question(self) -> Self {
                match self {
                    $(Self::$variant { $($argument,)* .. } => {
                        Self::$variant { $($argument,)* answer: Default::default() }
                    })*
                }
            }
        }

        impl Guest for Recorder<'_> {
            #[inline]
            fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
                let length = self.guest.read_code(address, buffer).min(buffer.len());
                self.keep(address, &buffer[..length]);
                length
            }

            fn texture(&self, handle: &Handle) -> Option<TextureInfo> {
                self.texture_facts(handle, TextureFacts::all())
            }

            $(fn $method(&self, $($argument: $($by)? $ty),*) -> $answer {
                let answer = self.guest.$method($($argument),*);
                let asked = Answer::$variant { $($argument: $argument.to_owned(),)* answer };
                self.memory.borrow_mut().answers.insert(asked);
                answer
            })*
        }

        impl Guest for Replay<'_> {
            fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
                let pieces = self.record.request.starts().zip(&self.record.code);
                let within = pieces.filter_map(|(start, Code(code))| code.get(address.checked_sub(start)? as usize..));
                copy_from(within.max_by_key(|rest| rest.len()).unwrap_or_default(), 0, buffer)
            }

            fn texture(&self, handle: &Handle) -> Option<TextureInfo> {
                self.textures.get(handle).copied().flatten()
            }

            $(fn $method(&self, $($argument: $($by)? $ty),*) -> $answer {
                let question = Answer::$variant { $($argument: $argument.to_owned(),)* answer: Default::default() };
                match self.answers.get(&question) {
                    Some(&Answer::$variant { answer, .. }) => answer,
                    _ => Default::default(),
                }
            })*
        }
    };
}

questions! {
    Constant constant(word: ConstantWord) -> Option<u32>;
    HandleSlot handle_slot() -> Option<u8>;
    BoundSlots bound_slots() -> Option<u32>;
    Texture texture_facts([&] handle: Handle, facts: TextureFacts) -> Option<TextureInfo>;
    HandleCount handle_count(first: ConstantWord, stride: u32) -> Option<u32>;
    DrawParameter draw_parameter(word: ConstantWord) -> Option<DrawParameter>;
    Misaligned is_misaligned(pointer: ConstantWord, alignment: u32) -> bool;
    PassedThrough passed_through() -> Option<Attributes>;
    BufferPointer buffer_pointer(stage: Stage, index: u32) -> Option<ConstantWord>;
    PoolSizes pool_sizes() -> Option<PoolSizes>;
}

data! {
    #[derive(Default)]
    struct Code(#[cfg_attr(feature = "serde", serde(with = "hex"))] Vec<u8>);

    /// The code, the answers, the state and the profile that have shaped a translation, and nothing else.
    ///
    /// Two translations with equal records are the same, so a record is a cache's key. It can be checked against the
    /// guest at each draw, and suffices to translate again with no guest.
    pub struct Record {
        output_version: u32,
        request: Request,
        profile: Profile,
        reads: Reads,
        answers: Vec<Answer>,
        code: [Code; 2],
    }
}

impl Request {
    fn starts(&self) -> impl Iterator<Item = u32> {
        [self.address].into_iter().chain(self.first_half())
    }
}

impl Record {
    /// The [`OUTPUT_VERSION`] that made it. A stored module is stale if that has risen since.
    pub fn output_version(&self) -> u32 {
        self.output_version
    }

    /// The request, in which all that did not matter has its default.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// The profile.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The program's code from its start on, with its header.
    pub fn code(&self) -> &[u8] {
        &self.code[0].0
    }

    /// A guest that answers as the recorded one did, so that [`request`](Self::request) gives the same again. What did
    /// not matter of a texture has its default.
    pub fn guest(&self) -> impl Guest {
        let mut textures = IndexMap::default();
        for answer in &self.answers {
            if let Answer::Texture { handle, facts, answer } = *answer {
                let known = textures.entry(handle).or_insert(Some(TextureInfo::default()));
                *known = known.zip(answer).map(|(known, answer)| known.with(facts, answer));
            }
        }
        let answers = self.answers.iter().map(|&answer| (answer.question(), answer)).collect();
        Replay { record: self, answers, textures }
    }

    /// Whether translating now would give the same as it did then. Limits are not compared.
    pub fn holds(&self, request: &Request, guest: &dyn Guest, profile: &Profile) -> bool {
        let mut piece = [0; PIECE_BYTES];
        let mut is_there = |address: u32, known: &[u8]| {
            let piece = &mut piece[..known.len()];
            guest.read_code(address, piece) == known.len() && piece == known
        };
        self.holds_for_same_code(request, guest, profile)
            && request.starts().zip(&self.code).all(|(start, Code(code))| {
                (0..)
                    .zip(code.chunks(PIECE_BYTES))
                    .all(|(index, known)| is_there(start.wrapping_add(index * PIECE_BYTES as u32), known))
            })
    }

    /// As [`holds`](Self::holds), for a caller who knows that the code has not changed.
    #[inline]
    pub fn holds_for_same_code(&self, request: &Request, guest: &dyn Guest, profile: &Profile) -> bool {
        self.output_version == OUTPUT_VERSION
            && self.profile == *profile
            && self.reads.agree(&self.request, request)
            && self.answers.iter().all(|answer| answer.holds(guest))
    }
}

/// A guest that passes each question on to another, and keeps the answers for a [`Record`].
pub struct Recorder<'a> {
    guest: &'a dyn Guest,
    request: &'a Request,
    memory: RefCell<&'a mut Answers>,
}

/// The memory that [`Recorder`]s reuse.
#[derive(Debug, Default)]
pub struct Answers {
    answers: IndexSet<Answer, FxBuildHasher>,
    code: [Vec<u8>; 2],
}

impl<'a> Recorder<'a> {
    /// A recorder for the translation of a request, that has no answers yet.
    pub fn new(request: &'a Request, guest: &'a dyn Guest, memory: &'a mut Answers) -> Self {
        memory.answers.clear();
        memory.code.iter_mut().for_each(Vec::clear);
        Self { guest, request, memory: RefCell::new(memory) }
    }

    /// Code is kept as it is read, since the guest may write to it before the translation ends.
    fn keep(&self, address: u32, bytes: &[u8]) {
        for (start, code) in self.request.starts().zip(&mut self.memory.borrow_mut().code) {
            let Some(known) = code.get_mut(address.wrapping_sub(start) as usize..) else { continue };
            let (again, new) = bytes.split_at(known.len().min(bytes.len()));
            known[..again.len()].copy_from_slice(again);
            code.extend_from_slice(new);
        }
    }

    /// The record of a translation that has asked this guest, and has read so much of its request.
    pub fn finish(self, profile: &Profile, reads: Reads) -> Record {
        let Answers { answers, code } = self.memory.into_inner();
        let code =
            [0, 1].map(|half| Code(code[half].get(..reads.code_bytes[half] as usize).unwrap_or(&code[half]).to_vec()));
        let (request, answers) = (reads.filter(self.request), answers.iter().copied().collect());
        Record { output_version: OUTPUT_VERSION, request, profile: profile.clone(), reads, answers, code }
    }
}

struct Replay<'a> {
    record: &'a Record,
    answers: IndexMap<Answer, Answer, FxBuildHasher>,
    /// All facts of each texture together, for a caller's guest that passes its questions on to this one.
    textures: IndexMap<Handle, Option<TextureInfo>, FxBuildHasher>,
}
