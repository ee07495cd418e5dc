//! The meaning of each opcode.

use maxrec_isa::{Instruction, Opcode};

use crate::state::Lift;

macro_rules! meanings {
    (
        common: $($common:ident $inlined:ident,)*;
        $($opcode:ident $method:ident,)*;
        no effect: $($idle:ident)*;
        system: $($system:ident)*;
        control: $($control:ident)*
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
                    $(Opcode::$idle)|* | $(Opcode::$control)|* => {}
                    $(Opcode::$system)|* => self.unsupported("only system code uses it, and no public source says how"),
                    _ => self.unsupported("the lifter has no meaning for it"),
                }
            }
        }
    };
}

meanings! {
    // Most instructions of real shaders are these.
    common: Fadd float_add, Fmul float_multiply, Ffma float_multiply_add, Mov copy, Iadd integer_add,
        Xmad multiply_add_halves,;
    Fmnmx float_min_max, Fchk float_check,
    Fswzadd float_swizzle_add, Mufu function, Rro reduce_range,
    Dadd double_add, Dmul double_multiply, Dfma double_multiply_add, Dmnmx double_min_max,
    Hadd2 half_add, Hmul2 half_multiply, Hfma2 half_multiply_add, Hset2 half_set, Hsetp2 half_set_predicate,
    F2f float_to_float, F2i float_to_integer, I2f integer_to_float, I2i integer_to_integer,
    Iadd3 integer_add_three, Iscadd scaled_add, Lea effective_address, Imul integer_multiply,
    Imad integer_multiply_add, Imadsp multiply_add_parts, Idp dot_product,
    Imnmx integer_min_max,
    Fcmp float_choose, Fset float_set, Fsetp float_set_predicate, Dset double_set, Dsetp double_set_predicate,
    Icmp integer_choose, Iset integer_set, Isetp integer_set_predicate, Pset predicate_set,
    Psetp predicate_set_predicate, Cset code_set, Csetp code_set_predicate,
    Lop logic, Lop3 logic_table, Shl shift_left, Shr shift_right, Shf funnel_shift, Bfe extract_field,
    Bfi insert_field, Flo find_leading_one, Popc count_bits, Prmt permute,
    Vadd video_add, Vabsdiff video_difference, Vmnmx video_min_max, Vmad video_multiply_add, Vset video_set,
    Vsetp video_set_predicate, Vshl video_shift_left, Vshr video_shift_right, Vabsdiff4 video_differences,
    Sel choose, P2r predicates_to_register, R2p register_to_predicates,
    S2r special_register, Cs2r clock_register, Lepc program_counter, Shfl warp_shuffle, Vote warp_vote,
    Bar workgroup_barrier, B2r barrier_result, Membar memory_barrier, Kil kill_fragment, Sam all_quad_lanes,
    Ldc load_constant, Ldg load_global, Stg store_global, Ld load_generic, St store_generic, Ldl load_local,
    Stl store_local, Lds load_shared, Sts store_shared, Atom global_atomic, Atoms shared_atomic, Red global_reduction,
    Ald load_attribute, Ast store_attribute, Al2p attribute_address, Isberd vertex_address, Ipa interpolate_attribute,
    Pixld load_pixel_info, Out output_primitive,
    Tex texture_sample, Tld texture_fetch, Tld4 texture_gather, Txd texture_gradients, Tmml texture_level,
    Txq texture_query, Texs short_sample, Tlds short_fetch, Tld4s short_gather,
    Suld surface_load, Sust surface_store, Sured surface_reduction, Suatom surface_atomic,
    // These pace the hardware, manage caches that the host keeps coherent, or offer to cull early.
    ; no effect: Nop Depbar Cctl Cctll Cctlt VoteVtg Ram Ide
    ; system: R2b Txa Stp Bpt Rtt Getcrsptr Setcrsptr Getlmembase Setlmembase
    // The graph has dealt with these.
    ; control: Bra Brx Jmp Jmx Sync Brk Cont Ret Longjmp Exit Jcal Pexit Cal Ssy Pbk Pcnt Pret Plongjmp
}
