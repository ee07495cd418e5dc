//! The operations that earlier releases named otherwise, in the text form and as methods of `Build`.

/// Hands the table to a macro. A row has the old name, then the new one with its operands and its immediate.
macro_rules! renamed_operations {
    ($apply:ident) => {
        $apply! {
            get_flag => get_bool() <Variable>;
            set_flag => set_bool(value) <Variable>;
            if_then => if_(condition);
            or_else => else_();
            repeat => loop_();
            leave => break_();
            leave_if => break_if(condition);
            again => continue_();
            again_if => continue_if(condition);
            phi_flag => phi_bool[];
            select_flag => select_bool(condition, a, b);
            both => logical_and(a, b);
            either => logical_or(a, b);
            differ => logical_xor(a, b);
            negate => logical_not(a);
            highest_bit => find_msb(a);
            fwhole => fround(a) <FloatMode>;
            double => pack_double(low, high);
            halves => unpack_double(a);
            dwhole => dround(a) <FloatMode>;
            long_to_f_rounded => i64_to_f_rounded(magnitude, is_negative) <Rounding>;
            long_to_d_rounded => i64_to_d_rounded(magnitude, is_negative) <Rounding>;
            long_to_f => u64_to_f(a);
            long_to_d => u64_to_d(a);
            f_to_long => f_to_u64(a);
            d_to_long => d_to_u64(a);
            unpack_halves => unpack_half2(a);
            pack_halves => pack_half2(a);
            recall => load_private() <PrivateVariable>;
            remember => store_private(value) <PrivateVariable>;
            long_atomic => atomic64(pointer, value, expected) <AtomicOp>;
            input_flag => input_bool() <IoSlot>;
        }
    };
}

macro_rules! deprecated_methods {
    ($($old:ident => $new:ident $operands:tt $(<$imm:ty>)?;)*) => {
        $(deprecated_methods!(@ $old $new $operands $($imm)?);)*
    };
    (@ $old:ident $new:ident ($($arg:ident),*) $($imm:ty)?) => {
        #[doc(hidden)]
        #[deprecated(note = "renamed: see the method of the same `Op`")]
        fn $old(&mut self, $($arg: impl Operand,)* $(immediate: $imm)?) -> Value {
            self.$new($($arg,)* $(immediate as $imm)?)
        }
    };
    (@ $old:ident $new:ident []) => {
        #[doc(hidden)]
        #[deprecated(note = "renamed: see the method of the same `Op`")]
        fn $old(&mut self, operands: &[Value]) -> Value {
            self.$new(operands)
        }
    };
}

pub(crate) use {deprecated_methods, renamed_operations};
