//! The values of modifier fields. Where a field has unused values, they read as `Reserved`.

use crate::layout::{FieldType, Kind, Layout};

macro_rules! choices {
    ($(
        $(#[$doc:meta])*
        $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $value:literal $text:literal),+ $(; $rest:ident)? }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`.")] $(#[$variant_doc])* $variant = $value,)+
            $(#[doc = "A value with no known meaning."] $rest,)?
        }

        impl FieldType for $name {
            const KIND: Kind = Kind::Choice(&[$(($value, $text)),+]);

            #[inline(always)]
            fn new(_: &Layout, value: u32) -> Self {
                const ALL: &[$name] = &[$($name::$variant,)+ $($name::$rest)?];
                match value {
                    $($value => Self::$variant,)+
                    _ => const { ALL[ALL.len() - 1] },
                }
            }
        }
    )*};
}

choices! {
    /// The direction in which a result is rounded.
    Rounding { Nearest = 0 "RN", Down = 1 "RM", Up = 2 "RP", Zero = 3 "RZ" }

    /// How F2F rounds: to the destination's precision, or to an integral value.
    FloatRounding {
        Nearest = 0 "RN", Down = 1 "RM", Up = 2 "RP", Zero = 3 "RZ",
        Round = 4 "ROUND", Floor = 5 "FLOOR", Ceil = 6 "CEIL", Trunc = 7 "TRUNC"
    }

    /// How a multiplication treats denormals and zeros.
    Denormals {
        Keep = 0 "NOFTZ",
        /// Denormal operands and results are zero.
        Ftz = 1 "FTZ",
        /// As `FTZ`, and zero times anything is zero.
        Fmz = 2 "FMZ";
        Reserved
    }

    /// A factor on FMUL's first operand.
    Scale {
        None = 0 "M1", Div2 = 1 "D2", Div4 = 2 "D4", Div8 = 3 "D8", Mul8 = 4 "M8", Mul4 = 5 "M4", Mul2 = 6 "M2";
        Reserved
    }

    /// A float comparison. Bits 0 to 3 of the value accept less, equal, greater and unordered operands.
    FloatCompare {
        False = 0 "F", Lt = 1 "LT", Eq = 2 "EQ", Le = 3 "LE", Gt = 4 "GT", Ne = 5 "NE", Ge = 6 "GE", Num = 7 "NUM",
        Nan = 8 "NAN", Ltu = 9 "LTU", Equ = 10 "EQU", Leu = 11 "LEU", Gtu = 12 "GTU", Neu = 13 "NEU", Geu = 14 "GEU",
        True = 15 "T"
    }

    /// An integer comparison. Bits 0 to 2 of the value accept less, equal and greater operands.
    IntCompare {
        False = 0 "F", Lt = 1 "LT", Eq = 2 "EQ", Le = 3 "LE", Gt = 4 "GT", Ne = 5 "NE", Ge = 6 "GE", True = 7 "T"
    }

    /// A test of the condition codes.
    FlowTest {
        False = 0 "F", Lt = 1 "LT", Eq = 2 "EQ", Le = 3 "LE", Gt = 4 "GT", Ne = 5 "NE", Ge = 6 "GE", Num = 7 "NUM",
        Nan = 8 "NAN", Ltu = 9 "LTU", Equ = 10 "EQU", Leu = 11 "LEU", Gtu = 12 "GTU", Neu = 13 "NEU", Geu = 14 "GEU",
        True = 15 "T", Off = 16 "OFF", Lo = 17 "LO", Sff = 18 "SFF", Ls = 19 "LS", Hi = 20 "HI", Sft = 21 "SFT",
        Hs = 22 "HS", Oft = 23 "OFT", CsmTa = 24 "CSM_TA", CsmTr = 25 "CSM_TR", CsmMx = 26 "CSM_MX",
        FcsmTa = 27 "FCSM_TA", FcsmTr = 28 "FCSM_TR", FcsmMx = 29 "FCSM_MX", Rle = 30 "RLE", Rgt = 31 "RGT"
    }

    /// How two predicates combine.
    BoolOp { And = 0 "AND", Or = 1 "OR", Xor = 2 "XOR"; Reserved }

    /// LOP's operation.
    LogicOp { And = 0 "AND", Or = 1 "OR", Xor = 2 "XOR", PassB = 3 "PASS_B" }

    /// The predicate that a logic instruction makes of its result.
    ResultTest { False = 0 "F", True = 1 "T", Zero = 2 "Z", NonZero = 3 "NZ" }

    /// MUFU's function.
    Function {
        Cos = 0 "COS", Sin = 1 "SIN", Ex2 = 2 "EX2", Lg2 = 3 "LG2", Rcp = 4 "RCP", Rsq = 5 "RSQ",
        Rcp64H = 6 "RCP64H", Rsq64H = 7 "RSQ64H", Sqrt = 8 "SQRT";
        Reserved
    }

    /// What FCHK checks.
    Check { Divide = 0 "DIVIDE"; Reserved }

    /// The size of a float. The value is the base-2 logarithm of its bytes.
    FloatType { F16 = 1 "F16", F32 = 2 "F32", F64 = 3 "F64"; Reserved }

    /// The size and signedness of an integer.
    IntType {
        U8 = 0 "U8", U16 = 1 "U16", U32 = 2 "U32", U64 = 3 "U64", S8 = 4 "S8", S16 = 5 "S16", S32 = 6 "S32",
        S64 = 7 "S64"
    }

    /// A part of a word.
    Select { B0 = 0 "B0", B1 = 1 "B1", B2 = 2 "B2", B3 = 3 "B3", H0 = 4 "H0", H1 = 5 "H1", Word = 6 "W"; Reserved }

    /// The two values that a half-precision instruction takes from a word, high one first.
    Swizzle {
        H1H0 = 0 "H1_H0",
        /// The word is one float, used for both.
        F32 = 1 "F32",
        H0H0 = 2 "H0_H0", H1H1 = 3 "H1_H1"
    }

    /// How a half-precision instruction writes its two results.
    Merge {
        Both = 0 "F16_V2",
        /// The low result, as a float.
        F32 = 1 "F32",
        /// The low half alone.
        H0 = 2 "MRG_H0",
        /// The high half alone.
        H1 = 3 "MRG_H1"
    }

    /// IADD3's shift of the sum of its first two operands, by 16 bits.
    SumShift { None = 0 "NOSHIFT", Right = 1 "RS", Left = 2 "LS"; Reserved }

    /// Which word of a wider operation this is.
    Extended { None = 0 "NOX", Low = 1 "XLO", Middle = 2 "XMED", High = 3 "XHI" }

    /// The operand that SHF shifts, which bounds the amount.
    FunnelType { U32 = 0 "U32", U64 = 2 "U64", S64 = 3 "S64"; Reserved }

    /// What XMAD adds to its product.
    XmadMode { Full = 0 "C", Low = 1 "CLO", High = 2 "CHI", Sfu = 3 "CSFU", Bcc = 4 "CBCC"; Reserved }

    /// The part of an operand that IMADSP uses.
    PartType {
        U32 = 0 "U32", S32 = 1 "S32", U24 = 2 "U24", S24 = 3 "S24", U16H0 = 4 "U16H0", S16H0 = 5 "S16H0",
        U16H1 = 6 "U16H1", S16H1 = 7 "S16H1"
    }

    /// How PRMT reads its selector.
    Permute {
        Index = 0 "IDX", F4e = 1 "F4E", B4e = 2 "B4E", Rc8 = 3 "RC8", Ecl = 4 "ECL", Ecr = 5 "ECR", Rc16 = 6 "RC16";
        Reserved
    }

    /// How a video instruction combines its result with the third operand.
    VideoOp {
        Merge16High = 0 "MRG_16H", Merge16Low = 1 "MRG_16L", Merge8B0 = 2 "MRG_8B0", Merge8B2 = 3 "MRG_8B2",
        Accumulate = 4 "ACC", Min = 5 "MIN", Max = 6 "MAX", Pass = 7 "PASS"
    }

    /// VMAD's shift of its result.
    VideoScale { None = 0 "PASS", Shr7 = 1 "SHR_7", Shr15 = 2 "SHR_15"; Reserved }

    /// How VABSDIFF4 combines its bytes with the third operand.
    VideoReduce { Merge = 0 "MRG", Accumulate = 1 "ACC"; Reserved }

    /// The bytes of both operands that are VABSDIFF4's first operand, highest first.
    BytesA {
        B0000 = 0 "0000", B1111 = 1 "1111", B2222 = 2 "2222", B3333 = 3 "3333", B3210 = 4 "3210", B4321 = 5 "4321",
        B5432 = 6 "5432", B6543 = 7 "6543", B3201 = 8 "3201", B3012 = 9 "3012", B0213 = 10 "0213", B3120 = 11 "3120",
        B1230 = 12 "1230", B2310 = 13 "2310";
        Reserved
    }

    /// The bytes of both operands that are VABSDIFF4's second operand, highest first.
    BytesB {
        B4444 = 0 "4444", B5555 = 1 "5555", B6666 = 2 "6666", B7777 = 3 "7777", B7654 = 4 "7654", B6543 = 5 "6543",
        B5432 = 6 "5432", B4321 = 7 "4321", B4567 = 8 "4567", B6745 = 9 "6745", B5467 = 10 "5467";
        Reserved
    }

    /// The size of a load or store.
    Size {
        U8 = 0 "U8", S8 = 1 "S8", U16 = 2 "U16", S16 = 3 "S16", B32 = 4 "32", B64 = 5 "64", B128 = 6 "128",
        /// 128 bits, from an address that the lanes share.
        Uniform128 = 7 "U128"
    }

    /// How a load is cached.
    LoadCache { All = 0 "CA", Global = 1 "CG", Incoherent = 2 "CI", Volatile = 3 "CV" }

    /// How a load from local memory is cached.
    LocalCache { All = 0 "CA", LastUse = 1 "LU", Incoherent = 2 "CI", Volatile = 3 "CV" }

    /// How a store is cached.
    StoreCache { WriteBack = 0 "WB", Global = 1 "CG", Streaming = 2 "CS", WriteThrough = 3 "WT" }

    /// How LDC's register and immediates give a slot and an offset.
    ConstantMode {
        /// The register adds to the offset.
        Offset = 0 "IA",
        /// The high half of the sum of register and offset adds to the slot.
        Linear = 1 "IL",
        /// The register's high half adds to the slot, and its low half to the offset.
        Segmented = 2 "IS",
        /// As `IS`, and only slots up to 13 can be read.
        SegmentedLimited = 3 "ISL"
    }

    /// An atomic operation.
    AtomicOp {
        Add = 0 "ADD", Min = 1 "MIN", Max = 2 "MAX", Inc = 3 "INC", Dec = 4 "DEC", And = 5 "AND", Or = 6 "OR",
        Xor = 7 "XOR", Exchange = 8 "EXCH", SafeAdd = 10 "SAFEADD",
        /// Compares and swaps, giving the old value.
        Cas = 16 "CAS",
        /// Compares and stores, giving 1 if it stored and else 0.
        Cast = 17 "CAST";
        Reserved
    }

    /// The operands of an atomic operation.
    AtomicType {
        U32 = 0 "U32", S32 = 1 "S32", U64 = 2 "U64", F32 = 3 "F32", F16x2 = 4 "F16x2", S64 = 5 "S64",
        /// 32 bits, signed if the image's format is.
        Sd32 = 6 "SD32",
        /// 64 bits, signed if the image's format is.
        Sd64 = 7 "SD64"
    }

    /// Where a compare-and-swap finds its expected and new values.
    CasOperands {
        /// The expected value, then the new one.
        Packed = 0 "PACKED",
        /// The expected value alone.
        NewIsZero = 1 "NEW_RZ",
        /// The new value alone.
        ExpectedIsZero = 2 "EXPECTED_RZ";
        Reserved
    }

    /// The threads that a memory barrier orders accesses for.
    Scope { Workgroup = 0 "CTA", Device = 1 "GL", System = 2 "SYS", Channel = 3 "VC" }

    /// The caches that a memory barrier invalidates.
    Invalidate { None = 0 "NOIV", Data = 1 "IVALLD", Texture = 2 "IVALLT", Both = 3 "IVALLTD" }

    /// The cache that CCTL acts on.
    Cache { Data = 0 "D", Uniform = 1 "U", Constant = 2 "C", Instruction = 3 "I", Stack = 4 "CRS"; Reserved }

    /// What CCTL does.
    CacheOp {
        Query = 0 "QRY1", Prefetch1 = 1 "PF1", Prefetch15 = 2 "PF1_5", Prefetch2 = 3 "PF2", WriteBack = 4 "WB",
        Invalidate = 5 "IV", InvalidateAll = 6 "IVALL", Reset = 7 "RS", ResetLookBack = 9 "RSLB";
        Reserved
    }

    /// What CCTLT does.
    TextureCacheOp { InvalidateAll = 0 "IVALL", InvalidateHeader = 1 "IVTH"; Reserved }

    /// The lane that SHFL reads.
    Shuffle { Index = 0 "IDX", Up = 1 "UP", Down = 2 "DOWN", Butterfly = 3 "BFLY" }

    /// What VOTE asks of the lanes.
    VoteMode { All = 0 "ALL", Any = 1 "ANY", Equal = 2 "EQ"; Reserved }

    /// What VOTE.VTG votes on.
    CullVote { Reject = 0 "R", Accept = 1 "A", Both = 2 "RA"; Reserved }

    /// What BAR does.
    BarrierOp { Sync = 0 "SYNC", Arrive = 1 "ARV", Reduce = 2 "RED", Scan = 3 "SCAN", SyncAll = 4 "SYNCALL"; Reserved }

    /// How BAR.RED combines predicates.
    BarrierReduce { Count = 0 "POPC", And = 1 "AND", Or = 2 "OR"; Reserved }

    /// The barrier state that B2R and R2B move.
    BarrierState { Barrier = 0 "BAR", Result = 1 "RESULT", Warp = 2 "WARP"; Reserved }

    /// What BPT does.
    Breakpoint {
        DrainIllegal = 1 "DRAIN_ILLEGAL", Call = 2 "CAL", Pause = 3 "PAUSE", Trap = 4 "TRAP", Interrupt = 5 "INT",
        Drain = 6 "DRAIN";
        Reserved
    }

    /// How RTT leaves a trap handler.
    TrapReturn { Resume = 0 "RESUME", Terminate = 1 "TERMINATE", FallThrough = 2 "FALLTHROUGH", Preempted = 3 "PREEMPTED" }

    /// What IPA does with the interpolated value.
    Interpolation {
        Pass = 0 "PASS", Multiply = 1 "MUL", Constant = 2 "CONSTANT",
        /// Flat or multiplied, as the shade-model state says.
        ShadeModel = 3 "SC"
    }

    /// Where in the pixel IPA interpolates.
    Place { Center = 0 "CENTER", Centroid = 1 "CENTROID", Offset = 2 "OFFSET"; Reserved }

    /// The part of the stage buffer that ISBERD reads.
    StageBuffer { Map = 0 "MAP", Patch = 1 "PATCH", Primitive = 2 "PRIM", Attribute = 3 "ATTR" }

    /// What PIXLD reads.
    PixelInfo {
        SampleCount = 0 "MSCOUNT", CoverageMask = 1 "COVMASK", Covered = 2 "COVERED", Offset = 3 "OFFSET",
        CentroidOffset = 4 "CENTROID_OFFSET", SampleIndex = 5 "MY_INDEX";
        Reserved
    }

    /// What OUT does.
    Output { Emit = 1 "EMIT", Cut = 2 "CUT", EmitThenCut = 3 "EMIT_THEN_CUT"; Reserved }

    /// The shape of a texture's coordinates.
    Dimension {
        D1 = 0 "1D", D1Array = 1 "ARRAY_1D", D2 = 2 "2D", D2Array = 3 "ARRAY_2D", D3 = 4 "3D", Cube = 6 "CUBE",
        CubeArray = 7 "ARRAY_CUBE";
        Reserved
    }

    /// How the level of detail is chosen.
    Lod {
        Implicit = 0 "AUTO", Zero = 1 "LZ", Bias = 2 "LB", Level = 3 "LL",
        /// A bias, averaged over the quad.
        BiasAverage = 6 "LBA",
        /// A level, averaged over the quad.
        LevelAverage = 7 "LLA";
        Reserved
    }

    /// The offsets of a gather.
    GatherOffsets { None = 0 "NOOFFSET", One = 1 "AOFFI", Four = 2 "PTP"; Reserved }

    /// What TXQ asks.
    Query {
        Dimension = 1 "TEX_HEADER_DIMENSION", TextureType = 2 "TEX_HEADER_TEXTURE_TYPE",
        SamplePosition = 5 "TEX_HEADER_SAMPLER_POS", Filter = 16 "TEX_SAMPLER_FILTER", Lod = 18 "TEX_SAMPLER_LOD",
        Wrap = 20 "TEX_SAMPLER_WRAP", BorderColor = 22 "TEX_SAMPLER_BORDER_COLOR";
        Reserved
    }

    /// The shape of a surface's coordinates.
    SurfaceDimension {
        D1 = 0 "1D", Buffer = 1 "1D_BUFFER", D1Array = 2 "1D_ARRAY", D2 = 3 "2D", D2Array = 4 "2D_ARRAY", D3 = 5 "3D";
        Reserved
    }

    /// What an access outside a surface does.
    Clamp { Ignore = 0 "IGN", Nearest = 1 "NEAR", Trap = 2 "TRAP"; Reserved }

    /// A register that S2R and CS2R read.
    SpecialRegister {
        LaneId = 0x00 "SR_LANEID", Clock = 0x01 "SR_CLOCK", VirtualConfig = 0x02 "SR_VIRTCFG",
        VirtualId = 0x03 "SR_VIRTID", Pm0 = 0x04 "SR_PM0", Pm1 = 0x05 "SR_PM1", Pm2 = 0x06 "SR_PM2", Pm3 = 0x07 "SR_PM3",
        Pm4 = 0x08 "SR_PM4", Pm5 = 0x09 "SR_PM5", Pm6 = 0x0a "SR_PM6", Pm7 = 0x0b "SR_PM7",
        OrderingTicket = 0x0f "SR_ORDERING_TICKET", PrimitiveType = 0x10 "SR_PRIM_TYPE",
        InvocationId = 0x11 "SR_INVOCATION_ID", YDirection = 0x12 "SR_Y_DIRECTION", ThreadKill = 0x13 "SR_THREAD_KILL",
        ShaderType = 0x14 "SR_SHADER_TYPE", DirectWriteLow = 0x15 "SR_DIRECTBEWRITEADDRESSLOW",
        DirectWriteHigh = 0x16 "SR_DIRECTBEWRITEADDRESSHIGH", DirectWriteEnabled = 0x17 "SR_DIRECTBEWRITEENABLED",
        MachineId0 = 0x18 "SR_MACHINE_ID_0", MachineId1 = 0x19 "SR_MACHINE_ID_1", MachineId2 = 0x1a "SR_MACHINE_ID_2",
        MachineId3 = 0x1b "SR_MACHINE_ID_3", Affinity = 0x1c "SR_AFFINITY", InvocationInfo = 0x1d "SR_INVOCATION_INFO",
        WScaleFactorXy = 0x1e "SR_WSCALEFACTOR_XY", WScaleFactorZ = 0x1f "SR_WSCALEFACTOR_Z", Tid = 0x20 "SR_TID",
        TidX = 0x21 "SR_TID.X", TidY = 0x22 "SR_TID.Y", TidZ = 0x23 "SR_TID.Z", CtaParam = 0x24 "SR_CTA_PARAM",
        CtaIdX = 0x25 "SR_CTAID.X", CtaIdY = 0x26 "SR_CTAID.Y", CtaIdZ = 0x27 "SR_CTAID.Z", Ntid = 0x28 "SR_NTID",
        QueueIncrement = 0x29 "SR_CIRQUEUEINCRMINUSONE", Nlatc = 0x2a "SR_NLATC", SpaVersion = 0x2c "SR_SM_SPA_VERSION",
        MultipassInfo = 0x2d "SR_MULTIPASSSHADERINFO", LocalWindowHigh = 0x2e "SR_LWINHI",
        SharedWindowHigh = 0x2f "SR_SWINHI", SharedWindow = 0x30 "SR_SWINLO", SharedWindowSize = 0x31 "SR_SWINSZ",
        SharedSize = 0x32 "SR_SMEMSZ", SharedBanks = 0x33 "SR_SMEMBANKS", LocalWindow = 0x34 "SR_LWINLO",
        LocalWindowSize = 0x35 "SR_LWINSZ", LocalLowSize = 0x36 "SR_LMEMLOSZ", LocalHighOffset = 0x37 "SR_LMEMHIOFF",
        EqMask = 0x38 "SR_EQMASK", LtMask = 0x39 "SR_LTMASK", LeMask = 0x3a "SR_LEMASK", GtMask = 0x3b "SR_GTMASK",
        GeMask = 0x3c "SR_GEMASK", RegisterAllocation = 0x3d "SR_REGALLOC", BarrierAllocation = 0x3e "SR_BARRIERALLOC",
        GlobalErrorStatus = 0x40 "SR_GLOBALERRORSTATUS", WarpErrorStatus = 0x42 "SR_WARPERRORSTATUS",
        WarpErrorStatusClear = 0x43 "SR_WARPERRORSTATUSCLEAR", PmHigh0 = 0x48 "SR_PM_HI0", PmHigh1 = 0x49 "SR_PM_HI1",
        PmHigh2 = 0x4a "SR_PM_HI2", PmHigh3 = 0x4b "SR_PM_HI3", PmHigh4 = 0x4c "SR_PM_HI4", PmHigh5 = 0x4d "SR_PM_HI5",
        PmHigh6 = 0x4e "SR_PM_HI6", PmHigh7 = 0x4f "SR_PM_HI7", ClockLow = 0x50 "SR_CLOCKLO",
        ClockHigh = 0x51 "SR_CLOCKHI", GlobalTimerLow = 0x52 "SR_GLOBALTIMERLO", GlobalTimerHigh = 0x53 "SR_GLOBALTIMERHI",
        TaskId = 0x60 "SR_HWTASKID", QueueEntryIndex = 0x61 "SR_CIRCULARQUEUEENTRYINDEX",
        QueueEntryLow = 0x62 "SR_CIRCULARQUEUEENTRYADDRESSLOW", QueueEntryHigh = 0x63 "SR_CIRCULARQUEUEENTRYADDRESSHIGH";
        Reserved
    }
}

impl FloatRounding {
    /// The direction.
    #[inline]
    pub fn direction(self) -> Rounding {
        Rounding::new(&Layout::Absent(0), self as u32 & 3)
    }

    /// Whether the result is an integral value.
    #[inline]
    pub const fn is_integral(self) -> bool {
        self as u8 & 4 != 0
    }
}

impl IntType {
    /// The width: 8, 16, 32 or 64.
    #[inline]
    pub const fn bits(self) -> u32 {
        8 << (self as u8 & 3)
    }

    /// Whether the type is signed.
    #[inline]
    pub const fn is_signed(self) -> bool {
        self as u8 & 4 != 0
    }
}

impl Size {
    /// The number of bytes moved.
    #[inline]
    pub const fn bytes(self) -> u32 {
        [1, 1, 2, 2, 4, 8, 16, 16][self as usize]
    }

    /// Whether a load extends the sign.
    #[inline]
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::S8 | Self::S16)
    }
}
