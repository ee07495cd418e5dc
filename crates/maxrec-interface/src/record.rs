//! All that has shaped a translation: a cache's key, and enough to translate again.

use std::hash::{Hash, Hasher};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHasher};

use crate::profile_reads::ProfileReads;
use crate::questions::{Answer, with_questions};
use crate::reads::Reads;
use crate::snapshot::copy_from;
use crate::{
    Attributes, ConstantWord, DrawParameter, Guest, Handle, PoolSizes, Profile, Request, Stage, TextureFacts,
    TextureInfo,
};

/// A number that rises whenever the same record could give another module or another reflection.
pub const OUTPUT_VERSION: u32 = 2;

/// Code is compared in pieces of this size.
const PIECE_BYTES: usize = 1024;

data! {
    #[derive(Default)]
    pub(crate) struct Code(#[cfg_attr(feature = "serde", serde(with = "crate::bytes"))] pub(crate) Vec<u8>);
}

/// The code, the answers, the state and the parts of the profile that have shaped a translation.
///
/// Two translations with equal records are the same, on whichever hosts they were made, so a record is a cache's key.
/// It can be checked against the guest at each draw, and suffices to translate again with no guest.
///
/// ```
#[doc = include_str!("example_setup.txt")]
/// let record = translator.translate(&request, &guest, &profile)?.record;
/// assert_eq!(record.output_version(), maxrec::OUTPUT_VERSION);
/// let again = translator.translate(record.request(), &record.guest(), record.profile())?;
/// assert!(again.record == record);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Record {
    pub(crate) output_version: u32,
    pub(crate) request: Request,
    /// It is kept whole for a replay by a later release, which may read more of it.
    pub(crate) profile: Profile,
    pub(crate) reads: Reads,
    pub(crate) answers: Vec<Answer>,
    pub(crate) code: [Code; 2],
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) passes: Vec<String>,
    #[cfg_attr(feature = "serde", serde(default = "ProfileReads::all"))]
    pub(crate) profile_reads: ProfileReads,
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.compared() == other.compared()
    }
}

impl Eq for Record {}

impl Hash for Record {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.compared().hash(state);
    }
}

impl Request {
    pub(crate) fn starts(&self) -> impl Iterator<Item = u32> {
        [self.address].into_iter().chain(self.first_half())
    }
}

impl Record {
    fn compared(&self) -> impl Eq + Hash {
        let Self { output_version, request, profile, reads, answers, code, passes, profile_reads } = self;
        (output_version, request, profile_reads.filter(profile), reads, answers, code, passes, profile_reads)
    }

    /// The [`OUTPUT_VERSION`] that made it. A stored module is stale if that has risen since.
    pub fn output_version(&self) -> u32 {
        self.output_version
    }

    /// The request, in which all that did not matter has its default.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// The profile for which it was made. Only the parts that were read count in any comparison.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The names of the caller's own passes that have run. [`holds`](Self::holds) takes it that they still would.
    pub fn passes(&self) -> &[String] {
        &self.passes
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
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let record = translator.translate(&request, &guest, &profile)?.record;
    /// // A fragment program does not depend on the types of vertex attributes.
    /// request.state.attribute_types[0] = maxrec::AttributeType::Unsigned;
    /// assert!(record.holds(&request, &guest, &profile));
    /// request.state.alpha_test = maxrec::Comparison::Less;
    /// assert!(!record.holds(&request, &guest, &profile));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let record = translator.translate(&request, &guest, &profile)?.record;
    /// assert!(record.holds_for_same_code(&request, &guest, &profile));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn holds_for_same_code(&self, request: &Request, guest: &dyn Guest, profile: &Profile) -> bool {
        self.output_version == OUTPUT_VERSION
            && self.profile_reads.agree(&self.profile, profile)
            && self.reads.agree(&self.request, request)
            && self.answers.iter().all(|answer| answer.holds(guest))
    }
}

/// What an index of one program's variants is made of.
#[doc(hidden)]
impl Record {
    /// Whether both have read the same things, whatever their values were.
    pub fn reads_same(&self, other: &Self) -> bool {
        let questions = |record: &Self| record.answers.iter().map(|answer| answer.question()).collect::<Vec<_>>();
        self.reads == other.reads && questions(self) == questions(other)
    }

    /// A hash of the values that it has read, without the profile and the main program's code.
    pub fn variant(&self) -> u64 {
        self.hash_variant(&self.request, self.answers.iter().copied(), &self.code[1].0)
    }

    /// The [`variant`](Self::variant) of any record that [reads the same](Self::reads_same) and holds now.
    pub fn variant_for(&self, request: &Request, guest: &dyn Guest) -> u64 {
        let mut first_half = vec![0; self.code[1].0.len()];
        if let Some(address) = request.first_half() {
            guest.read_code(address, &mut first_half);
        }
        self.hash_variant(request, self.answers.iter().map(|answer| answer.ask(guest)), &first_half)
    }

    fn hash_variant(&self, request: &Request, answers: impl Iterator<Item = Answer>, first_half: &[u8]) -> u64 {
        let mut hasher = FxHasher::default();
        self.reads.hash_request(request, &mut hasher);
        first_half.hash(&mut hasher);
        answers.for_each(|answer| answer.hash(&mut hasher));
        hasher.finish()
    }
}

struct Replay<'a> {
    record: &'a Record,
    answers: IndexMap<Answer, Answer, FxBuildHasher>,
    /// All facts of each texture together, for a caller's guest that passes its questions on to this one.
    textures: IndexMap<Handle, Option<TextureInfo>, FxBuildHasher>,
}

macro_rules! replay {
    ($($(#[$meta:meta])* $variant:ident $method:ident($($([$by:tt])? $argument:ident: $ty:ty),*) -> $answer:ty;)*) => {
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

with_questions!(replay);
