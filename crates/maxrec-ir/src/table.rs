//! The opcode table, in the [notation](crate::notation) from which its types and methods derive.

use maxrec_interface::{ConstantWord, Features, Parameter, Uses};

use crate::immediate::{Immediate, Syntax};
use crate::notation::{is_optional, method, operands, table};
use crate::renamed::{deprecated_methods, renamed_operations};
use crate::row::Row;
use crate::{
    Array, AtomicOp, Bits, Field, FloatMode, HalfOp, IoSlot, Lookup, PrivateVariable, Rounding, Scope, ShuffleMode,
    Space, Table, Traits, Type, Value, Variable, Width, XmadMode,
};

table! {
    /// Reads a variable that holds a word. One that was never set is 0.
    Get get() <Variable> -> Word VARIABLE;
    /// Reads a variable that holds a bool. One that was never set is false.
    GetFlag get_bool() <Variable> -> Bool VARIABLE;
    /// Writes a variable that holds a word.
    Set set(value: Word) <Variable> -> Void EFFECT VARIABLE ASSIGNS;
    /// Writes a variable that holds a bool.
    SetFlag set_bool(value: Bool) <Variable> -> Void EFFECT VARIABLE ASSIGNS;

    /// Starts a block. Labels count up from 0, the entry.
    Label label() <u32> -> Void EFFECT FLOW UNSTRUCTURED;
    /// Says that lanes which part in or after this block come together again at a label. It follows the block's code.
    Reconverge reconverge() <u32> -> Void EFFECT FLOW UNSTRUCTURED;
    /// Goes to a label if a condition holds. Only a `jump` may follow.
    JumpIf jump_if(condition: Bool) <u32> -> Void EFFECT FLOW UNSTRUCTURED;
    /// Goes to a label if a selector equals a literal. Only a `jump`, or more of these on that selector, may follow.
    JumpCase jump_case(selector: U32, literal: U32) <u32> -> Void EFFECT FLOW UNSTRUCTURED;
    /// Goes to a label.
    Jump jump() <u32> -> Void EFFECT FLOW UNSTRUCTURED TERMINATOR;

    /// Opens a construct whose first arm runs if a condition holds.
    If if_(condition: Bool) -> Void EFFECT FLOW;
    /// Starts the arm that runs if the condition does not hold.
    Else else_() -> Void EFFECT FLOW;
    /// Opens a construct that runs again when control reaches its end.
    Loop loop_() -> Void EFFECT FLOW;
    /// Opens a construct that is there to be left by a break.
    Scope scope() -> Void EFFECT FLOW;
    /// Opens a construct that runs one arm. After the selector come pairs of literals: a value, and its arm's number.
    /// Arm 0 is the default. The immediate is the number of the last arm.
    Switch switch[U32] <u32> -> Void EFFECT FLOW;
    /// Starts the next arm of a switch.
    Case case() -> Void EFFECT FLOW;
    /// Closes the innermost construct.
    End end() -> Void EFFECT FLOW;
    /// Leaves the innermost loop, scope or switch.
    Break break_() -> Void EFFECT FLOW TERMINATOR;
    /// Leaves the innermost loop, scope or switch if a condition holds.
    BreakIf break_if(condition: Bool) -> Void EFFECT FLOW;
    /// Starts the innermost loop again.
    Continue continue_() -> Void EFFECT FLOW TERMINATOR;
    /// Starts the innermost loop again if a condition holds.
    ContinueIf continue_if(condition: Bool) -> Void EFFECT FLOW;
    /// Ends the invocation.
    Return ret() -> Void EFFECT FLOW TERMINATOR;
    /// Stands after a construct that control never leaves.
    Unreachable unreachable() -> Void EFFECT FLOW TERMINATOR;
    /// After `end`, or `loop`: the operand of the edge by which control came. Edges count in the order in which they
    /// stand in the body. The edge that skips an `if` with no `else` is the last.
    Phi phi[Word] -> Word;
    /// A `phi` of bools.
    PhiFlag phi_bool[Bool] -> Bool;

    /// `condition ? a : b`.
    Select select(condition: Bool, a: Word, b: Word) -> Word;
    /// `condition ? a : b`, of bools.
    SelectFlag select_bool(condition: Bool, a: Bool, b: Bool) -> Bool;
    /// Both hold.
    Both logical_and(a: Bool, b: Bool) -> Bool COMMUTES;
    /// At least one holds.
    Either logical_or(a: Bool, b: Bool) -> Bool COMMUTES;
    /// Exactly one holds.
    Differ logical_xor(a: Bool, b: Bool) -> Bool COMMUTES;
    /// It does not hold.
    Negate logical_not(a: Bool) -> Bool CSE;

    /// Gathers two to four words.
    Vector vector[Word] -> Vector;
    /// One component of a vector.
    Extract extract(vector: Vector) <u32> -> Word;
    /// A computed component of a vector.
    ExtractAt extract_at(vector: Vector, index: U32) -> Word;

    /// `a + b`, wrapping.
    IAdd iadd(a: U32, b: U32) -> U32 CSE COMMUTES;
    /// `a - b`, wrapping.
    ISub isub(a: U32, b: U32) -> U32 CSE;
    /// The low word of `a * b`.
    IMul imul(a: U32, b: U32) -> U32 CSE COMMUTES;
    /// The high word of the unsigned `a * b`.
    UMulHigh umul_high(a: U32, b: U32) -> U32 COMMUTES;
    /// The high word of the signed `a * b`.
    SMulHigh smul_high(a: U32, b: U32) -> U32 COMMUTES;
    /// The unsigned `a / b`. Undefined if `b` is 0.
    UDiv udiv(a: U32, b: U32) -> U32 CSE;
    /// `a & b`.
    And and(a: U32, b: U32) -> U32 CSE COMMUTES;
    /// `a | b`.
    Or or(a: U32, b: U32) -> U32 CSE COMMUTES;
    /// `a ^ b`.
    Xor xor(a: U32, b: U32) -> U32 CSE COMMUTES;
    /// `!a`.
    Not not(a: U32) -> U32 CSE;
    /// `a << b`. Undefined if `b` is over 31.
    Shl shl(a: U32, b: U32) -> U32 CSE;
    /// `a >> b`, filling with zeros. Undefined if `b` is over 31.
    UShr ushr(a: U32, b: U32) -> U32 CSE;
    /// `a >> b`, filling with the sign. Undefined if `b` is over 31.
    SShr sshr(a: U32, b: U32) -> U32 CSE;
    /// The unsigned minimum.
    UMin umin(a: U32, b: U32) -> U32 CSE COMMUTES;
    /// The unsigned maximum.
    UMax umax(a: U32, b: U32) -> U32 COMMUTES;
    /// The signed minimum.
    SMin smin(a: U32, b: U32) -> U32 COMMUTES;
    /// The signed maximum.
    SMax smax(a: U32, b: U32) -> U32 COMMUTES;
    /// The magnitude of a signed integer, wrapping.
    SAbs sabs(a: U32) -> U32;
    /// A bit field, extended with zeros.
    UField ufield(a: U32) <Field> -> U32 CSE;
    /// A bit field, extended with its sign.
    SField sfield(a: U32) <Field> -> U32 CSE;
    /// A field of 8 bits that a conversion takes as an unsigned integer.
    UByte ubyte(a: U32) <Field> -> U32, needs INT8: uses INT8;
    /// A field of 8 bits that a conversion takes as a signed integer.
    SByte sbyte(a: U32) <Field> -> U32, needs INT8: uses INT8;
    /// A field of 16 bits that a conversion takes as an unsigned integer.
    UShort ushort(a: U32) <Field> -> U32, needs INT16: uses INT16;
    /// A field of 16 bits that a conversion takes as a signed integer.
    SShort sshort(a: U32) <Field> -> U32, needs INT16: uses INT16;
    /// `base` with a field replaced by the low bits of `bits`.
    Insert insert(base: U32, bits: U32) <Field> -> U32;
    /// The bits in reverse order.
    BitReverse bit_reverse(a: U32) -> U32;
    /// The number of set bits.
    BitCount bit_count(a: U32) -> U32;
    /// The place of the highest set bit, or all ones if there is none.
    HighestBit find_msb(a: U32) -> U32;
    /// `a == b`.
    IEq ieq(a: U32, b: U32) -> Bool COMMUTES;
    /// `a != b`.
    INe ine(a: U32, b: U32) -> Bool COMMUTES;
    /// The unsigned `a < b`.
    ULt ult(a: U32, b: U32) -> Bool;
    /// The unsigned `a <= b`.
    ULe ule(a: U32, b: U32) -> Bool;
    /// The signed `a < b`.
    SLt slt(a: U32, b: U32) -> Bool;
    /// The signed `a <= b`.
    SLe sle(a: U32, b: U32) -> Bool;
    /// Whether the signed addition of `a` and `b` that gave `sum`, with or without a carry, overflowed.
    Overflow overflow(a: U32, b: U32, sum: U32) -> Bool COMPOUND;
    /// Maxwell's multiply-add of 16-bit halves.
    Xmad xmad(a: U32, b: U32, c: U32) <XmadMode> -> U32 COMPOUND;

    /// `a + b`. Like all float arithmetic here, it rounds to nearest and is never fused with another operation.
    FAdd fadd(a: F32, b: F32) <FloatMode> -> F32 FLOAT;
    /// `a - b`.
    FSub fsub(a: F32, b: F32) <FloatMode> -> F32 FLOAT;
    /// `a * b`.
    FMul fmul(a: F32, b: F32) <FloatMode> -> F32 FLOAT;
    /// `a * b + c`, rounded once.
    FFma ffma(a: F32, b: F32, c: F32) <FloatMode> -> F32 FLOAT;
    /// `a * b + c`, rounded once in the mode's direction.
    FFmaRounded ffma_rounded(a: F32, b: F32, c: F32) <FloatMode> -> F32 COMPOUND;
    /// `a / b`, to the host's precision.
    FDiv fdiv(a: F32, b: F32) -> F32;
    /// `a` with its sign flipped.
    FNeg fneg(a: F32) -> F32 CSE;
    /// `a` with its sign cleared.
    FAbs fabs(a: F32) -> F32 CSE;
    /// The minimum. A NaN loses to a number.
    FMin fmin(a: F32, b: F32) <FloatMode> -> F32 FLOAT;
    /// The maximum. A NaN loses to a number.
    FMax fmax(a: F32, b: F32) <FloatMode> -> F32 FLOAT;
    /// `a` clamped to 0 to 1. A NaN gives 0.
    FSaturate fsaturate(a: F32) <FloatMode> -> F32 FLOAT;
    /// `a` rounded to a whole number in the mode's direction.
    FWhole fround(a: F32) <FloatMode> -> F32 FLOAT;
    /// Whether `a` and `b` stand in one of the mode's relations, which must include one and leave out one of less,
    /// equal and greater.
    FCompare fcompare(a: F32, b: F32) <FloatMode> -> Bool FLOAT;
    /// Whether `a` is a NaN.
    FIsNan fis_nan(a: F32) -> Bool;
    /// `1 / a`. This and the next six have the host's precision.
    FRcp frcp(a: F32) -> F32 CSE;
    /// `1 / sqrt(a)`.
    FRsq frsq(a: F32) -> F32;
    /// The square root.
    FSqrt fsqrt(a: F32) -> F32;
    /// Two to the power of `a`.
    FExp2 fexp2(a: F32) -> F32;
    /// The logarithm to base two.
    FLog2 flog2(a: F32) -> F32;
    /// The sine of an angle in radians.
    FSin fsin(a: F32) -> F32;
    /// The cosine of an angle in radians.
    FCos fcos(a: F32) -> F32;

    /// The double with these two halves.
    Double pack_double(low: U32, high: U32) -> F64 CSE, needs FLOAT64: uses FLOAT64;
    /// The two halves of a double, low first.
    Halves unpack_double(a: F64) -> Vector CSE, needs FLOAT64: uses FLOAT64;
    /// `a + b`.
    DAdd dadd(a: F64, b: F64) -> F64 FLOAT, needs FLOAT64: uses FLOAT64;
    /// `a * b`.
    DMul dmul(a: F64, b: F64) -> F64 FLOAT, needs FLOAT64: uses FLOAT64;
    /// `a * b + c`, rounded once.
    DFma dfma(a: F64, b: F64, c: F64) -> F64 FLOAT, needs FLOAT64: uses FLOAT64;
    /// `a * b + c`, rounded once in a direction.
    DFmaRounded dfma_rounded(a: F64, b: F64, c: F64) <Rounding> -> F64 COMPOUND: uses FLOAT64;
    /// `1 / a`, to the host's precision.
    DRcp drcp(a: F64) -> F64, needs FLOAT64: uses FLOAT64;
    /// `1 / sqrt(a)`, to the host's precision.
    DRsq drsq(a: F64) -> F64, needs FLOAT64: uses FLOAT64;
    /// `a` with its sign flipped.
    DNeg dneg(a: F64) -> F64, needs FLOAT64: uses FLOAT64;
    /// `a` with its sign cleared.
    DAbs dabs(a: F64) -> F64, needs FLOAT64: uses FLOAT64;
    /// The minimum. A NaN loses to a number.
    DMin dmin(a: F64, b: F64) -> F64 FLOAT, needs FLOAT64: uses FLOAT64;
    /// The maximum. A NaN loses to a number.
    DMax dmax(a: F64, b: F64) -> F64 FLOAT, needs FLOAT64: uses FLOAT64;
    /// `a` rounded to a whole number in the mode's direction.
    DWhole dround(a: F64) <FloatMode> -> F64 FLOAT, needs FLOAT64: uses FLOAT64;
    /// As `fcompare`.
    DCompare dcompare(a: F64, b: F64) <FloatMode> -> Bool FLOAT, needs FLOAT64: uses FLOAT64;
    /// Whether `a` is a NaN.
    DIsNan dis_nan(a: F64) -> Bool, needs FLOAT64: uses FLOAT64;

    /// The float nearest to a signed integer.
    SToF s_to_f(a: U32) -> F32;
    /// The float nearest to an unsigned integer.
    UToF u_to_f(a: U32) -> F32;
    /// A float cut to a signed integer. Undefined if it does not fit.
    FToS f_to_s(a: F32) -> U32;
    /// A float cut to an unsigned integer. Undefined if it does not fit.
    FToU f_to_u(a: F32) -> U32;
    /// A signed integer as a double.
    SToD s_to_d(a: U32) -> F64, needs FLOAT64: uses FLOAT64;
    /// An unsigned integer as a double.
    UToD u_to_d(a: U32) -> F64, needs FLOAT64: uses FLOAT64;
    /// A double cut to a signed integer. Undefined if it does not fit.
    DToS d_to_s(a: F64) -> U32, needs FLOAT64: uses FLOAT64;
    /// A double cut to an unsigned integer. Undefined if it does not fit.
    DToU d_to_u(a: F64) -> U32, needs FLOAT64: uses FLOAT64;
    /// A float as a double.
    FToD f_to_d(a: F32) <FloatMode> -> F64 FLOAT, needs FLOAT64: uses FLOAT64;
    /// The float nearest to a double.
    DToF d_to_f(a: F64) <FloatMode> -> F32 FLOAT, needs FLOAT64: uses FLOAT64;
    /// A double rounded to a float in the mode's direction.
    DToFRounded d_to_f_rounded(a: F64) <FloatMode> -> F32 COMPOUND: uses FLOAT64;
    /// An integer, given as its 64-bit magnitude and its sign, rounded to a float.
    LongToFRounded i64_to_f_rounded(magnitude: Vector, is_negative: Bool) <Rounding> -> F32 COMPOUND: uses INT64;
    /// The same, rounded to a double.
    LongToDRounded i64_to_d_rounded(magnitude: Vector, is_negative: Bool) <Rounding>
        -> F64 COMPOUND: uses INT64 FLOAT64;
    /// The float nearest to an unsigned 64-bit integer.
    LongToF u64_to_f(a: Vector) -> F32, needs INT64: uses INT64;
    /// The double nearest to an unsigned 64-bit integer.
    LongToD u64_to_d(a: Vector) -> F64, needs INT64 FLOAT64: uses INT64 FLOAT64;
    /// A float cut to an unsigned 64-bit integer. Undefined if it does not fit.
    FToLong f_to_u64(a: F32) -> Vector, needs INT64: uses INT64;
    /// A double cut to an unsigned 64-bit integer. Undefined if it does not fit.
    DToLong d_to_u64(a: F64) -> Vector, needs INT64 FLOAT64: uses INT64 FLOAT64;
    /// The two half-precision numbers of a word as floats, low first.
    UnpackHalves unpack_half2(a: U32) -> Vector CSE: uses FLOAT16;
    /// Two floats, low first, as the nearest half-precision numbers.
    PackHalves pack_half2(a: Vector) -> U32 FLOAT: uses FLOAT16;
    /// A float rounded to a half-precision number in a direction, in the low 16 bits.
    FToHalfRounded f_to_half_rounded(a: F32) <Rounding> -> U32 COMPOUND: uses FLOAT16;
    /// `a * b + c` of floats, rounded once to the nearest half, which is in the low 16 bits.
    HFma hfma(a: F32, b: F32, c: F32) -> U32 COMPOUND: uses FLOAT16;
    /// An operation on both halves of words, in the host's half precision.
    HalfPairs half_pairs(a: U32, b: U32, c: U32 optional) <HalfOp> -> U32 FLOAT, needs FLOAT16: uses FLOAT16;

    /// A value that the caller supplies when it makes a pipeline or draws.
    Parameter parameter() <Parameter> -> Word CSE REFLECTED;
    /// Reads a word that the invocation keeps to itself.
    Recall load_private() <PrivateVariable> -> U32 PINNED;
    /// Writes such a word.
    Remember store_private(value: U32) <PrivateVariable> -> Void EFFECT;
    /// A word of constant memory.
    Constant constant() <ConstantWord> -> Word CSE REFLECTED;
    /// The word at `base` plus a literal `displacement`, in bytes, in the slot that the immediate names.
    ConstantAt constant_at(base: U32, displacement: U32) <u32> -> Word CSE COMPOUND;
    /// A word of the slot that the immediate names, by its 16-byte row and its place in that row. In the scalar layout,
    /// a row is one word.
    ConstantRow constant_row(row: U32, column: U32 optional) <u32> -> Word CSE REFLECTED;
    /// The place in global memory at a 64-bit address plus a signed literal. Without `high`, the address has 32 bits.
    GlobalAddress global_address(low: U32, high: U32 optional, displacement: U32) -> Pointer UNTRACED;
    /// The place in a space at `base` plus a literal `displacement`, in bytes. A device address has a high word too.
    Address address(base: U32, displacement: U32, high: U32 optional) <Space> -> Pointer COMPOUND;
    /// An element of a space, by its index. In device addresses, that counts within the 4 GiB of `high`.
    Element element(index: U32, high: U32 optional) <Array> -> Pointer REFLECTED;
    /// A texel of an image of 32- or 64-bit integers, for an atomic.
    TexelPointer texel_pointer(image: Image, coordinates: Words) -> Pointer REFLECTED;
    /// A word of one of the library's tables.
    Entry entry(index: U32) <Table> -> U32 CSE REFLECTED;
    /// The number of words in a storage buffer.
    BufferWords buffer_words() <Space> -> U32 CSE REFLECTED;
    /// Reads up to 32 bits, extended with zeros.
    Load load(pointer: Pointer) <Width> -> U32 PINNED ACCESS REFLECTED;
    /// Writes up to 32 bits.
    Store store(pointer: Pointer, value: U32) <Width> -> Void EFFECT ACCESS REFLECTED;
    /// Reads two or four words, from an address that is a multiple of their size.
    LoadWords load_words(pointer: Pointer) <Width> -> Vector PINNED ACCESS REFLECTED;
    /// Writes two or four words, to an address that is a multiple of their size.
    StoreWords store_words(pointer: Pointer, value: Vector) <Width> -> Void EFFECT ACCESS REFLECTED;
    /// Changes a word or a half atomically, and yields what it held. A half comes twice.
    Atomic atomic(pointer: Pointer, value: U32, expected: U32 optional) <AtomicOp> -> U32 EFFECT ACCESS REFLECTED;
    /// Changes two words atomically, and yields what they held.
    LongAtomic atomic64(pointer: Pointer, value: Vector, expected: Vector optional) <AtomicOp>
        -> Vector EFFECT ACCESS REFLECTED, needs INT64: uses INT64 INT64_ATOMICS;
    /// Waits for the whole workgroup or patch, and orders its accesses.
    Barrier barrier() -> Void EFFECT;
    /// Orders this invocation's accesses as seen within a scope.
    Fence fence() <Scope> -> Void EFFECT;

    /// Reads an input. Stages that see several vertices say which.
    Input input(vertex: U32 optional) <IoSlot> -> Word CSE REFLECTED;
    /// Reads an input that is a bool.
    InputFlag input_bool() <IoSlot> -> Bool CSE REFLECTED;
    /// Interpolates a fragment input at the centroid, or at an offset in pixels from the centre.
    Interpolate interpolate(offset: Vector optional) <IoSlot> -> F32 REFLECTED, needs SAMPLE_SHADING;
    /// 1 / w at another place than the centre. Programs only divide it out again.
    ShiftedW shifted_w(offset: U32 optional) -> F32 CSE COMPOUND;
    /// Reads an output of a tessellation control program.
    Output output(vertex: U32 optional) <IoSlot> -> Word PINNED REFLECTED;
    /// Writes an output: one component, or with a vector all four.
    StoreOutput store_output(value: Words) <IoSlot> -> Void EFFECT REFLECTED;
    /// Emits a vertex from the outputs, to the stream that the immediate numbers.
    EmitVertex emit_vertex() <u32> -> Void EFFECT;
    /// Ends the strip of a stream.
    EndPrimitive end_primitive() <u32> -> Void EFFECT;
    /// Discards the fragment. The lane goes on as a helper if the host can do that.
    Discard discard() -> Void EFFECT COMPOUND;
    /// Discards the fragment, and goes on as a helper.
    Demote demote() -> Void EFFECT REFLECTED, needs DEMOTE;
    /// Discards the fragment, and ends the invocation.
    Kill kill() -> Void EFFECT REFLECTED;
    /// Whether this lane runs only for derivatives.
    IsHelper is_helper() -> Bool PINNED COMPOUND;
    /// Whether this lane is a helper now, after any `demote`.
    IsDemoted is_demoted() -> Bool PINNED, needs DEMOTE;

    /// The texture with a handle. Without the operand, the handle is in the guest's slot for bound textures.
    FindTexture find_texture(handle: U32 optional) <Lookup> -> Texture UNTRACED;
    /// The storage image with a handle, as `find_texture`.
    FindImage find_image(handle: U32 optional) <Lookup> -> Image UNTRACED;
    /// Whether the image that `find_image` would give holds signed integers. If the guest does not know, it does not.
    HoldsSigned holds_signed(handle: U32 optional) <Lookup> -> Bool UNTRACED;
    /// The program's texture that the immediate numbers, or one element if that is an array. One of the bindless
    /// heap also has its entry in the descriptor table, and its sampler's index.
    Texture texture(element: U32 optional, entry: U32 optional, sampler: U32 optional) <u32> -> Texture REFLECTED;
    /// The program's image that the immediate numbers, or one element if that is an array.
    Image image(element: U32 optional, entry: U32 optional) <u32> -> Image REFLECTED;
    /// Samples at the level that the quad implies. It has [`TextureOperands`](crate::TextureOperands), as have the
    /// next three. An immediate with [`Op::SPARSE`] lets `resident` ask about the result.
    Sample sample[Texture, Words, F32 optional, F32 optional, Words optional, Void optional, Void optional,
        F32 optional] <Bits> -> Vector REFLECTED;
    /// Samples at a given level, or with given derivatives.
    SampleLevel sample_level[Texture, Words, F32 optional, F32 optional, Words optional, Words optional,
        Words optional, F32 optional] <Bits> -> Vector PINNED REFLECTED;
    /// Reads one texel, at integer coordinates.
    Fetch fetch[Texture, Words, U32 optional, Void optional] <Bits> -> Vector PINNED REFLECTED;
    /// Reads one component, named by the immediate's low two bits, of the four texels that a sample would blend.
    Gather gather[Texture, Words, Void optional, F32 optional, Words optional, Void optional] <Bits>
        -> Vector PINNED REFLECTED;
    /// The offsets of a texture read, while they are not known to be literals.
    ComputedOffset computed_offset(offset: Words) -> Vector COMPOUND;
    /// Whether all the texels behind a sparse result were resident.
    Resident resident(result: Vector) -> Bool, needs SPARSE_RESIDENCY: uses SPARSE_RESIDENCY;
    /// The level that a sample would use, then the computed level of detail.
    QueryLevel query_level(texture: Texture, coordinates: Words) -> Vector REFLECTED;
    /// One extent of a level of a texture: the immediate counts through its dimensions, then its layers.
    QuerySize query_size(texture: Texture, level: U32 optional) <u32> -> U32 REFLECTED;
    /// The number of levels of a texture.
    QueryLevels query_levels(texture: Texture) -> U32 REFLECTED;
    /// The number of samples of a multisample texture.
    QuerySamples query_samples(texture: Texture) -> U32 REFLECTED;
    /// What Maxwell's size query gives in the component that the immediate names, for any kind of texture.
    Dimension dimension(texture: Texture, level: U32) <u32> -> U32 COMPOUND;
    /// The number of samples of any kind of texture.
    SampleCount sample_count(texture: Texture) -> U32 COMPOUND;
    /// Reads a texel of an image.
    ImageLoad image_load(image: Image, coordinates: Words) <Bits> -> Vector PINNED REFLECTED;
    /// Writes a texel of an image.
    ImageStore image_store(image: Image, coordinates: Words, texel: Vector) <Bits> -> Void EFFECT REFLECTED;

    /// This lane's place in its warp, 0 to 31.
    Lane lane() -> U32 CSE COMPOUND: uses LANE;
    /// This lane's place in its quad, 0 to 3.
    QuadLane quad_lane() -> U32 CSE COMPOUND;
    /// One bit for each active lane of the warp in which a condition holds.
    Ballot ballot(condition: Bool) -> U32 PINNED COMPOUND: uses VOTE;
    /// Maxwell's shuffle: `value` from the lane that `lane` and `control` select.
    Shuffle shuffle(value: Word, lane: U32, control: U32) <ShuffleMode> -> Word PINNED COMPOUND: uses SHUFFLE;
    /// Whether such a shuffle selects a lane within its segment.
    ShuffleInRange shuffle_in_range(lane: U32, control: U32) <ShuffleMode> -> Bool COMPOUND: uses LANE;
    /// Maxwell's addition with signs by place in the quad. Bits 8 to 15 of the immediate hold the four operations,
    /// and the bits below a [`FloatMode`].
    SwizzleAdd swizzle_add(a: F32, b: F32) <Bits> -> F32 COMPOUND: uses SWIZZLE_ADD;
    /// The right pixel's value minus the left one's, in this row of the quad.
    Ddx ddx(a: F32) -> F32 PINNED;
    /// The lower pixel's value minus the upper one's, in this column of the quad.
    Ddy ddy(a: F32) -> F32 PINNED;
    /// The ballot of the host's subgroup.
    HostBallot host_ballot(condition: Bool) -> Vector PINNED, needs SUBGROUP_BALLOT;
    /// `value` from a lane of the host's subgroup.
    HostShuffle host_shuffle(value: Word, lane: U32) -> Word PINNED, needs SUBGROUP_SHUFFLE;
    /// `value` from the lane of this quad that the immediate names.
    QuadBroadcast quad_broadcast(value: Word) <u32> -> Word PINNED, needs SUBGROUP_QUAD;
    /// `value` from the lane of this quad whose number is this one's XOR the immediate, 1 to 3.
    QuadSwap quad_swap(value: Word) <u32> -> Word PINNED, needs SUBGROUP_QUAD;

    /// A value that stands in for one which the host does not expose. It is reported if it is still used when it is lowered.
    StandIn stand_in(value: Word) -> Word COMPOUND;
    /// `value`, which matters only where a condition holds. That lets tracing see the guard of a sample.
    Assume assume(condition: Bool, value: Word) -> Word COMPOUND;

    /// A float cut to a signed integer, saturating. A NaN gives 0.
    FToSSat f_to_s_sat(a: F32) -> U32 COMPOUND;
    /// A float cut to an unsigned integer, saturating. A NaN gives 0.
    FToUSat f_to_u_sat(a: F32) -> U32 COMPOUND;
    /// A whole 16-byte row of the slot that the immediate names.
    ConstantVector constant_vector(row: U32) <u32> -> Vector CSE REFLECTED;
    /// One word of an element that is a vector, by the element's index and a literal.
    ElementWord element_word(index: U32, word: U32) <Array> -> Pointer REFLECTED;
    /// The one or two words that the function's subroutine with this number gives for some words.
    Call call[U32] <u32> -> Vector;
    /// In a subroutine: the operand of the call that the immediate numbers.
    Argument argument() <u32> -> U32;
    /// Ends a subroutine with its result.
    ReturnValue ret_value(value: Words) -> Void EFFECT TERMINATOR;
    /// The fragment's place in the queue for its pixels, from which NVIDIA's compiler builds interlock.
    OrderingTicket ordering_ticket() -> U32 COMPOUND;
    /// Waits until the earlier fragments of this pixel have left their critical sections.
    BeginInterlock begin_interlock() -> Void EFFECT, needs FRAGMENT_INTERLOCK;
    /// Leaves the critical section.
    EndInterlock end_interlock() -> Void EFFECT, needs FRAGMENT_INTERLOCK;
}

impl Op {
    /// In the immediate of a texture read: `resident` may ask about the result.
    pub const SPARSE: u32 = 1 << 2;
    /// In the immediate of an image access: it must see, or be seen by, other invocations.
    pub const COHERENT: u32 = 1 << 0;
}
