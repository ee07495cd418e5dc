//! The families of instructions.

/// Gives a macro every family, in the order of their public values.
macro_rules! with_opcodes {
    ($user:ident) => {
        $user! {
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
    };
}
pub(crate) use with_opcodes;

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
        /// A family of instructions. Its fields are read through the view of the same name in [`ops`](crate::ops).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        #[non_exhaustive]
        pub enum Opcode {
            $(#[doc = concat!("See [`ops::", stringify!($name), "`](crate::ops::", stringify!($name), ").")] $name,)*
        }

        impl Opcode {
            /// Every opcode, in the order of their values.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

with_opcodes!(opcodes);
