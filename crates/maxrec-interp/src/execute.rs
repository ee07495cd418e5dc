//! Finds the meaning of each instruction that lanes run on their own.

use maxrec_isa::{Instruction, Opcode, ops};

use crate::Doubts;
use crate::arithmetic::{bits, convert, float, half, integer, moves, video};
use crate::error::{ErrorKind, Step};
use crate::lane::Lane;
use crate::memory::{Memory, access, atomic, surface, texture};
use crate::special::{self, Position};

pub(crate) fn in_lane(memory: &mut Memory<'_>, lane: &mut Lane<'_>, at: &Position, instruction: Instruction) -> Step {
    use Opcode::*;
    macro_rules! meanings {
        (registers: $($pure:ident $pure_meaning:path),*; memory: $($other:ident $meaning:path),*; $($rest:tt)*) => {
            match instruction.opcode() {
                $($pure => $pure_meaning(lane, instruction.into()),)*
                $($other => $meaning(memory, lane, instruction.into())?,)*
                $($rest)*
            }
        };
    }
    meanings! {
        registers:
            Fadd float::fadd, Fmul float::fmul, Ffma float::ffma, Fmnmx float::fmnmx, Fcmp float::fcmp,
            Fset float::fset, Fsetp float::fsetp, Fchk float::fchk, Fswzadd float::fswzadd, Mufu float::mufu,
            Rro float::rro, Dadd float::dadd, Dmul float::dmul, Dfma float::dfma, Dmnmx float::dmnmx,
            Dset float::dset, Dsetp float::dsetp, F2f convert::f2f, F2i convert::f2i, I2f convert::i2f,
            Hadd2 half::hadd2, Hmul2 half::hmul2, Hfma2 half::hfma2, Hset2 half::hset2, Hsetp2 half::hsetp2,
            Iadd integer::iadd, Iadd3 integer::iadd3, Iscadd integer::iscadd, Lea integer::lea, Imul integer::imul,
            Imad integer::imad, Imadsp integer::imadsp, Xmad integer::xmad, Idp integer::idp, Imnmx integer::imnmx,
            Icmp integer::icmp, Iset integer::iset, Isetp integer::isetp,
            Lop bits::lop, Lop3 bits::lop3, Shl bits::shl, Shr bits::shr, Shf bits::shf, Bfe bits::bfe, Bfi bits::bfi,
            Flo bits::flo, Popc bits::popc, Prmt bits::prmt,
            Vadd video::vadd, Vabsdiff video::vabsdiff, Vmnmx video::vmnmx, Vmad video::vmad, Vset video::vset,
            Vsetp video::vsetp, Vshl video::vshl, Vshr video::vshr, Vabsdiff4 video::vabsdiff4,
            Mov moves::mov, Sel moves::sel, P2r moves::p2r, R2p moves::r2p, Pset moves::pset, Psetp moves::psetp,
            Cset moves::cset, Csetp moves::csetp;
        memory:
            Ldg access::ldg, Stg access::stg, Ld access::ld, St access::st, Ldl access::ldl, Stl access::stl,
            Lds access::lds, Sts access::sts, Atom atomic::atom, Atoms atomic::atoms, Red atomic::red,
            Suld surface::suld, Sust surface::sust, Suatom surface::suatom, Sured surface::sured,
            Tld texture::tld, Tlds texture::tlds, Txq texture::txq;
        I2i => convert::i2i(lane, instruction.into())?,
        Ldc => access::ldc(lane, instruction.into())?,
        S2r => special::read(lane, at, ops::S2r::from(instruction).dest(), ops::S2r::from(instruction).register()),
        Cs2r => special::read(lane, at, ops::Cs2r::from(instruction).dest(), ops::Cs2r::from(instruction).register()),
        Lepc => {
            lane.doubt(Doubts::MACHINE);
            lane.set(ops::Lepc::from(instruction).dest(), at.address);
        }
        // Memory is coherent, results are ready at once, and nothing interrupts.
        Nop | Membar | Depbar | Cctl | Cctll | Cctlt | Ide | Ram => {}
        Tex | Texs | Tld4 | Tld4s | Txd | Tmml => return Err(ErrorKind::Samples),
        Ald | Ast | Al2p | Isberd | Ipa | Pixld | Out | VoteVtg | Kil => {
            return Err(ErrorKind::Invalid("only a graphics program can run it"));
        }
        Bpt => return Err(ErrorKind::Invalid("the program traps")),
        _ => return Err(ErrorKind::Unsupported),
    }
    Ok(())
}
