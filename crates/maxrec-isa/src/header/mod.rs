//! The header that stands before the code of every stage but compute.

mod builder;

use maxrec_interface::{Attributes, ErrorKind, OutputTopology, Stage};

pub(crate) use self::builder::{Builder, Map};

const WORDS: usize = Header::BYTES / 4;
const VERTEX_LAYOUT: u32 = 1;

/// A program header, held as its words and read on demand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Header {
    words: [u32; WORDS],
    stage: Stage,
}

/// Where the header holds a number, in bits.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    first: usize,
    pub(crate) width: u32,
}

const LAYOUT: Number = Number { first: 0, width: 5 };
const STAGE: Number = Number { first: 10, width: 4 };
pub(crate) const TOPOLOGY: Number = Number { first: 120, width: 4 };

/// The values of [`TOPOLOGY`].
pub(crate) const POINTS: u32 = 1;
pub(crate) const LINE_STRIP: u32 = 6;
pub(crate) const TRIANGLE_STRIP: u32 = 7;

macro_rules! numbers {
    ($list:ident: $($(#[$doc:meta])* $name:ident: $type:ident = $first:literal + $width:literal;)*) => {
        /// Each with its name in assembly text.
        pub(crate) const $list: &[(Number, &str)] =
            &[$((Number { first: $first, width: $width }, stringify!($name))),*];

        impl Header {$(
            $(#[$doc])*
            #[inline]
            pub fn $name(&self) -> $type {
                numbers!(@$type self.number(Number { first: $first, width: $width }))
            }
        )*}
    };
    (@bool $value:expr) => { $value != 0 };
    (@u32 $value:expr) => { $value };
}

numbers! { COMMON_NUMBERS:
    /// Whether each colour target has its own output. If not, output 0 goes to every enabled target.
    mrt_enable: bool = 14 + 1;
    /// Whether KIL has an effect.
    kills: bool = 15 + 1;
    /// Whether the program stores to global memory.
    global_store: bool = 16 + 1;
    /// The version of the instruction set.
    isa_version: u32 = 17 + 4;
    /// Whether a geometry program passes its input primitive through.
    passthrough: bool = 24 + 1;
    /// Whether the program loads from or stores to memory.
    loads_or_stores: bool = 26 + 1;
    /// Whether the program uses doubles.
    fp64: bool = 27 + 1;
    /// A bit for each stream that a geometry program emits to.
    stream_mask: u32 = 28 + 4;
    /// The bytes of local memory that each thread has from address 0 up.
    local_low_bytes: u32 = 32 + 24;
    /// The number of per-patch attribute words.
    patch_attributes: u32 = 56 + 8;
    /// The bytes of local memory that each thread has at the top of the address space.
    local_high_bytes: u32 = 64 + 24;
    /// The size of a tessellation control program's patch, or a geometry program's invocations.
    threads_per_primitive: u32 = 88 + 8;
    /// The bytes of control stack for each warp.
    stack_bytes: u32 = 96 + 24;
    /// The most vertices that a geometry program emits.
    max_output_vertices: u32 = 128 + 12;
    /// The first output word that the program reads back.
    store_request_start: u32 = 140 + 8;
    /// The last output word that the program reads back.
    store_request_end: u32 = 152 + 8;
}

numbers! { FRAGMENT_NUMBERS:
    /// Of a fragment program: the colour components written, as bit `4 * target + component`.
    targets: u32 = 576 + 32;
    /// Of a fragment program: whether it writes the sample mask.
    writes_sample_mask: bool = 608 + 1;
    /// Of a fragment program: whether it writes the depth.
    writes_depth: bool = 609 + 1;
}

/// The first bit of the input map and of the output map, which have a bit for each word below `MAP_END`.
const INPUT_MAP: usize = 160;
const OUTPUT_MAP: usize = 400;
const MAP_END: u32 = 0x3c0;

/// A fragment program's inputs by how they are interpolated. The sets do not overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FragmentInputs {
    /// Not interpolated.
    pub flat: Attributes,
    /// Interpolated with perspective.
    pub perspective: Attributes,
    /// Interpolated linearly on the screen.
    pub screen_linear: Attributes,
    /// Inputs for which the header gives no mode, such as the position.
    pub system: Attributes,
}

/// Packs the even bits of a number together.
#[inline]
fn even_bits(bits: u64) -> u32 {
    let mut bits = bits & 0x5555_5555_5555_5555;
    bits = (bits | bits >> 1) & 0x3333_3333_3333_3333;
    bits = (bits | bits >> 2) & 0x0f0f_0f0f_0f0f_0f0f;
    bits = (bits | bits >> 4) & 0x00ff_00ff_00ff_00ff;
    bits = (bits | bits >> 8) & 0x0000_ffff_0000_ffff;
    (bits | bits >> 16) as u32
}

impl Header {
    /// The size of a header.
    pub const BYTES: usize = 0x50;

    /// The bytes before the code of a stage's program, from whose end addresses count: none for compute.
    #[inline]
    pub const fn bytes_in(stage: Stage) -> u32 {
        if matches!(stage, Stage::Compute) { 0 } else { Self::BYTES as u32 }
    }

    /// Reads the header at the start of `bytes`.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::BadHeader`] if the bytes are too few or name no stage.
    #[inline]
    pub fn parse(bytes: &[u8]) -> Result<Self, ErrorKind> {
        let bytes =
            bytes.first_chunk::<{ Self::BYTES }>().ok_or(ErrorKind::BadHeader("it is shorter than 80 bytes"))?;
        let (words, _) = bytes.as_chunks();
        Self::from_words(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
    }

    #[inline]
    fn from_words(words: [u32; WORDS]) -> Result<Self, ErrorKind> {
        let mut header = Self { words, stage: Stage::Vertex };
        header.stage = match header.number(STAGE) {
            // 0 is the part of a split vertex program that runs before culling.
            0 if header.number(LAYOUT) == VERTEX_LAYOUT => Stage::Vertex,
            code @ 1..=5 => Stage::ALL[code as usize - 1],
            _ => return Err(ErrorKind::BadHeader("it names no stage")),
        };
        Ok(header)
    }

    /// The header's words.
    pub const fn words(&self) -> [u32; WORDS] {
        self.words
    }

    /// The stage, which is never compute.
    #[inline]
    pub const fn stage(&self) -> Stage {
        self.stage
    }

    /// What a geometry program emits, if the field holds a known value.
    #[inline]
    pub fn output_topology(&self) -> Option<OutputTopology> {
        match self.number(TOPOLOGY) {
            POINTS => Some(OutputTopology::Points),
            LINE_STRIP => Some(OutputTopology::LineStrip),
            TRIANGLE_STRIP => Some(OutputTopology::TriangleStrip),
            _ => None,
        }
    }

    /// The attributes that the program reads.
    #[inline]
    pub fn inputs(&self) -> Attributes {
        if self.stage != Stage::Fragment {
            return self.map(INPUT_MAP);
        }
        let modes = self.mode_pairs().map(|pairs| if pairs == 0 { 0 } else { even_bits(pairs | pairs >> 1) });
        let system = self.system_inputs();
        Attributes::from_words(std::array::from_fn(|index| modes[index] | system[index]))
    }

    /// The attributes that the program writes: none for a fragment program.
    #[inline]
    pub fn outputs(&self) -> Attributes {
        if self.stage == Stage::Fragment { Attributes::default() } else { self.map(OUTPUT_MAP) }
    }

    /// How a fragment program's inputs are interpolated: empty sets for another stage.
    #[inline]
    pub fn fragment_inputs(&self) -> FragmentInputs {
        if self.stage != Stage::Fragment {
            return FragmentInputs::default();
        }
        let [mut flat, mut perspective, mut screen_linear] = [[0; 8]; 3];
        // Most programs use only the first few generics.
        for (index, pairs) in self.mode_pairs().into_iter().enumerate().filter(|&(_, pairs)| pairs != 0) {
            let (low, high) = (even_bits(pairs), even_bits(pairs >> 1));
            (flat[index], perspective[index], screen_linear[index]) = (low & !high, !low & high, low & high);
        }
        FragmentInputs {
            flat: Attributes::from_words(flat),
            perspective: Attributes::from_words(perspective),
            screen_linear: Attributes::from_words(screen_linear),
            system: Attributes::from_words(self.system_inputs()),
        }
    }

    /// Two bits of mode for each attribute word: generics, the front colours, and texture coordinates.
    #[inline]
    fn mode_pairs(&self) -> [u64; 8] {
        let pair = |word: usize| u64::from(self.words[word]) | u64::from(self.words[word + 1]) << 32;
        let low_half = |word: usize| u64::from(self.words[word] & 0xffff);
        [0, pair(6), pair(8), pair(10), pair(12), low_half(14), pair(15), low_half(17)]
    }

    /// One bit for each attribute word below the generics, and from the clip distances to the vertex id.
    #[inline]
    fn system_inputs(&self) -> [u32; 8] {
        [self.words[5], 0, 0, 0, 0, self.words[14] & 0xffff_0000, 0, 0]
    }

    #[inline]
    fn map(&self, first: usize) -> Attributes {
        Attributes::from_words(std::array::from_fn(|index| {
            self.number(Number { first: first + 32 * index, width: (MAP_END / 4 - 32 * index as u32).min(32) })
        }))
    }

    #[inline]
    pub(crate) fn number(&self, Number { first, width }: Number) -> u32 {
        let word = |index: usize| u64::from(self.words.get(index).copied().unwrap_or(0));
        let pair = word(first / 32) | word(first / 32 + 1) << 32;
        (pair >> (first % 32) & ((1 << width) - 1)) as u32
    }
}
