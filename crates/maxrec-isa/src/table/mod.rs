//! The table of every form and field. See [`notation`] for how to read it.

pub(crate) mod float;
pub(crate) mod flow;
pub(crate) mod graphics;
pub(crate) mod half;
pub(crate) mod integer;
pub(crate) mod memory;
pub(crate) mod moves;
pub(crate) mod notation;
pub(crate) mod texture;
pub(crate) mod video;

use crate::ops;
use notation::Family;

macro_rules! opcodes {
    ($(guarded: $($guarded:ident)*; unguarded: $($unguarded:ident)*;)*) => {
        opcodes!($($($guarded)* $($unguarded)*)*);

        impl Opcode {
            /// Whether bits 16-19 are a guard.
            #[inline]
            pub const fn has_guard(self) -> bool {
                !matches!(self, $($(Self::$unguarded)|*)|*)
            }
        }
    };
    ($($name:ident)*) => {
        /// A family of instructions. Its fields are read through the view of the same name in [`ops`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        #[non_exhaustive]
        pub enum Opcode {
            $(#[doc = concat!("See [`ops::", stringify!($name), "`].")] $name,)*
        }

        impl Opcode {
            /// Every opcode, in the order of their values.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        const NAMES: &[&str] = &[$(ops::$name::FAMILY.name),*];
        pub(crate) static FAMILIES: [Family; Opcode::ALL.len()] = [$(ops::$name::FAMILY),*];
    };
}

// The order gives each opcode its public value.
opcodes! {
    guarded:
        Fadd Fmul Ffma Fmnmx Fcmp Fset Fsetp Fchk Fswzadd Mufu Rro Dadd Dmul Dfma Dmnmx Dset Dsetp F2f F2i I2f I2i
        Hadd2 Hmul2 Hfma2 Hset2 Hsetp2
        Iadd Iadd3 Iscadd Lea Imul Imad Imadsp Xmad Idp Imnmx Icmp Iset Isetp Lop Lop3 Shl Shr Shf Bfe Bfi Flo Popc Prmt
        Vadd Vabsdiff Vmnmx Vmad Vset Vsetp Vshl Vshr Vabsdiff4
        Mov Sel S2r Cs2r P2r R2p Pset Psetp Cset Csetp Shfl Vote
        Ldc Ldg Stg Ld St Ldl Stl Lds Sts Atom Atoms Red Membar Bar B2r R2b Depbar Cctl Cctll Cctlt
        Ald Ast Al2p Isberd Ipa Pixld Out VoteVtg
        Tex Tld Tld4 Txd Tmml Txq Txa Texs Tlds Tld4s Suld Sust Sured Suatom
        Nop Lepc Stp Bra Brx Jmp Jmx Sync Brk Cont Ret Longjmp Exit Kil;
    unguarded: Jcal;
    guarded: Pexit;
    unguarded:
        Cal Ssy Pbk Pcnt Pret Plongjmp Sam Ram Bpt Rtt Ide Getcrsptr Setcrsptr Getlmembase Setlmembase;
}

impl Opcode {
    /// The family's mnemonic, such as `FADD`.
    pub const fn name(self) -> &'static str {
        NAMES[self as usize]
    }
}

/// Which of a family's encodings an instruction has. The views hide the differences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Form {
    /// The second source is a register.
    Reg,
    /// The second source is a constant.
    Const,
    /// The second source is a short immediate.
    Imm,
    /// The second source is a register, and the third a constant.
    RegConst,
    /// The second source is a 32-bit immediate.
    Imm32,
    /// The ordinary form of a family whose sources do not vary so.
    Only,
    /// `LEA.HI` of a register.
    HighReg,
    /// `LEA.HI` of a constant.
    HighConst,
    /// `SHF.R` by a register.
    RightReg,
    /// `SHF.R` by an immediate.
    RightImm,
    /// The handle is in a register.
    Bindless,
    /// A surface atomic whose handle is in the handle buffer.
    Bound,
    /// Compare-and-swap.
    Cas,
    /// Compare-and-swap on a surface whose handle is in the handle buffer.
    BoundCas,
    /// Compare-and-store.
    Cast,
    /// An access that also reports residency.
    Sparse,
}
