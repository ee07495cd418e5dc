//! The meaning of each opcode, but for those of control flow, which the graph deals with.

use maxrec_isa::{Instruction, Opcode};

use crate::state::Lift;

macro_rules! meanings {
    (
        common: $($common:ident $inlined:ident,)*;
        $($opcode:ident $method:ident,)*;
        no effect: $($idle:ident)*;
        system: $($system:ident)*
    ) => {
        impl Lift<'_> {
            #[inline(always)]
            pub(crate) fn instruction(&mut self, instruction: Instruction) {
                self.opcode = instruction.opcode();
                match self.opcode {
                    $(Opcode::$common => {
                        instruction.by_form(#[inline(always)] |instruction| self.$inlined(instruction.into()))
                    })*
                    $(Opcode::$opcode => self.$method(instruction.into()),)*
                    $(Opcode::$idle)|* => {}
                    $(Opcode::$system)|* => self.unsupported("only system code uses it, and no public source says how"),
                    _ => self.unsupported("the lifter has no meaning for it"),
                }
            }
        }
    };
}

meanings! {
    // Most instructions of real shaders are these.
    common: Fadd lift_fadd, Fmul lift_fmul, Ffma lift_ffma, Mov lift_mov, Iadd lift_iadd, Xmad lift_xmad,;
    Fmnmx lift_fmnmx, Fchk lift_fchk, Fswzadd lift_fswzadd, Mufu lift_mufu, Rro lift_rro,
    Dadd lift_dadd, Dmul lift_dmul, Dfma lift_dfma, Dmnmx lift_dmnmx,
    Hadd2 lift_hadd2, Hmul2 lift_hmul2, Hfma2 lift_hfma2, Hset2 lift_hset2, Hsetp2 lift_hsetp2,
    F2f lift_f2f, F2i lift_f2i, I2f lift_i2f, I2i lift_i2i,
    Iadd3 lift_iadd3, Iscadd lift_iscadd, Lea lift_lea, Imul lift_imul, Imad lift_imad, Imadsp lift_imadsp,
    Idp lift_idp, Imnmx lift_imnmx,
    Fcmp lift_fcmp, Fset lift_fset, Fsetp lift_fsetp, Dset lift_dset, Dsetp lift_dsetp, Icmp lift_icmp,
    Iset lift_iset, Isetp lift_isetp, Pset lift_pset, Psetp lift_psetp, Cset lift_cset, Csetp lift_csetp,
    Lop lift_lop, Lop3 lift_lop3, Shl lift_shl, Shr lift_shr, Shf lift_shf, Bfe lift_bfe, Bfi lift_bfi,
    Flo lift_flo, Popc lift_popc, Prmt lift_prmt,
    Vadd lift_vadd, Vabsdiff lift_vabsdiff, Vmnmx lift_vmnmx, Vmad lift_vmad, Vset lift_vset, Vsetp lift_vsetp,
    Vshl lift_vshl, Vshr lift_vshr, Vabsdiff4 lift_vabsdiff4,
    Sel lift_sel, P2r lift_p2r, R2p lift_r2p,
    S2r special_register, Cs2r clock_register, Lepc program_counter, Shfl lift_shfl, Vote lift_vote,
    Bar workgroup_barrier, B2r barrier_result, Membar memory_barrier, Kil kill_fragment, Sam lift_sam,
    Ldc load_constant, Ldg load_global, Stg store_global, Ld load_generic, St store_generic, Ldl load_local,
    Stl store_local, Lds load_shared, Sts store_shared, Atom lift_atom, Atoms lift_atoms, Red lift_red,
    Ald load_attribute, Ast store_attribute, Al2p attribute_address, Isberd vertex_address, Ipa interpolate_attribute,
    Pixld load_pixel_info, Out output_primitive,
    Tex lift_tex, Tld lift_tld, Tld4 lift_tld4, Txd lift_txd, Tmml lift_tmml,
    Txq lift_txq, Texs lift_texs, Tlds lift_tlds, Tld4s lift_tld4s,
    Suld lift_suld, Sust lift_sust, Sured lift_sured, Suatom lift_suatom,
    // These pace the hardware, manage caches that the host keeps coherent, or offer to cull early.
    ; no effect: Nop Depbar Cctl Cctll Cctlt VoteVtg Ram Ide
    ; system: R2b Txa Stp Bpt Rtt Getcrsptr Setcrsptr Getlmembase Setlmembase
}
