//! What each conversion, atomic, access and sparse form uses, and what its module declares.

use maxrec::{Features, Missing, Options, Profile, SpirvVersion, Translation, Uses, Views};
use maxrec_tests::spirv_as;

use crate::support::{compute, fragment, text, translated};

/// The instruction, what it uses, its capabilities on a host that has everything, and its view of the buffer at R8.
const TABLE: &[(&str, &str, &str, &str)] = &[
    ("I2F.F32.U8 R16, R0", "INT8", "Int8", ""),
    ("I2F.F32.S8 R16, R0", "INT8", "Int8", ""),
    ("I2F.F32.U16 R16, R0", "INT16", "Int16", ""),
    ("I2F.F32.S16 R16, R0", "INT16", "Int16", ""),
    ("I2F.F32.S32 R16, R0", "", "", ""),
    ("I2F.F32.U64 R16, R0", "INT64", "Int64", ""),
    ("I2F.F32.S64.RM R16, R0", "INT64", "", ""),
    ("I2F.F16.S8 R16, R0", "FLOAT16 | INT8", "Int8", ""),
    ("I2F.F16.U32 R16, R0", "FLOAT16", "", ""),
    ("I2F.F16.S64 R16, R0", "FLOAT16 | INT64", "Int64", ""),
    ("I2F.F64.U16 R16, R0", "FLOAT64 | INT16", "Float64 Int16", ""),
    ("I2F.F64.S32 R16, R0", "FLOAT64", "Float64", ""),
    ("I2F.F64.U64 R16, R0", "FLOAT64 | INT64", "Float64 Int64", ""),
    ("F2I.S8.F32 R16, R0", "INT8", "Int8", ""),
    ("F2I.U16.F16 R16, R0", "FLOAT16 | INT16", "Int16", ""),
    ("F2I.S32.F32 R16, R0", "", "", ""),
    ("F2I.U32.F64 R16, R0", "FLOAT64", "Float64", ""),
    ("F2I.S64.F32 R16, R0", "INT64", "Int64", ""),
    ("F2I.U64.F64 R16, R0", "FLOAT64 | INT64", "Float64 Int64", ""),
    ("F2F.F16.F32 R16, R0", "FLOAT16", "", ""),
    ("F2F.F32.F16 R16, R0", "FLOAT16", "", ""),
    ("F2F.F64.F32 R16, R0", "FLOAT64", "Float64", ""),
    ("F2F.F32.F64 R16, R0", "FLOAT64", "Float64", ""),
    ("F2F.F16.F64 R16, R0", "FLOAT16 | FLOAT64", "Float64", ""),
    ("I2I.S8.S32 R16, R0", "INT8", "Int8", ""),
    ("I2I.U16.S8.SAT R16, R0", "INT8 | INT16", "Int8 Int16", ""),
    ("HADD2 R16, R0, R1", "FLOAT16", "Float16", ""),
    ("I2F.F64.U64 R20, R0", "", "", ""),
    ("LDG.E.U8 R16, [R8]", "INT8", "StorageBuffer8BitAccess", "U8"),
    ("STG.E.S8 [R8], R0", "INT8", "StorageBuffer8BitAccess", "U8"),
    ("LDG.E.S16 R16, [R8]", "INT16", "StorageBuffer16BitAccess", "U16"),
    ("STG.E.U16 [R8], R0", "INT16", "StorageBuffer16BitAccess", "U16"),
    ("LDG.E R16, [R8]", "", "", "U32"),
    ("LDG.E.64 R16, [R8]", "", "", "U32X2"),
    ("STG.E.128 [R8], R0", "", "", "U32X4"),
    ("LDG.E.128 R16, [R8]; STG.E [R8], R0", "", "", "U32 | U32X4"),
    ("LDS.U8 R16, [R0]", "INT8", "WorkgroupMemoryExplicitLayoutKHR WorkgroupMemoryExplicitLayout8BitAccessKHR", ""),
    ("STS.U16 [R0], R1", "INT16", "WorkgroupMemoryExplicitLayoutKHR WorkgroupMemoryExplicitLayout16BitAccessKHR", ""),
    ("LDS R16, [R0]", "", "", ""),
    ("LDS.64 R16, [R0]", "", "WorkgroupMemoryExplicitLayoutKHR", ""),
    ("STS.128 [R0], R0", "", "WorkgroupMemoryExplicitLayoutKHR", ""),
    ("ATOM.E.ADD R16, [R8], R0", "", "", "U32"),
    ("ATOM.E.MIN.S32 R16, [R8], R0", "", "", "U32"),
    ("ATOM.E.INC R16, [R8], R0", "GLOBAL_INCREMENT", "", "U32"),
    ("RED.E.DEC [R8], R0", "GLOBAL_DECREMENT", "", "U32"),
    ("ATOMS.INC R16, [R0], R1", "SHARED_INCREMENT", "", ""),
    ("ATOMS.DEC R16, [R0], R1", "SHARED_DECREMENT", "", ""),
    ("ATOM.E.ADD.U64 R16, [R8], R0", "INT64 | INT64_ATOMICS", "Int64 Int64Atomics", "U64"),
    ("RED.E.MAX.S64 [R8], R0", "INT64 | INT64_ATOMICS", "Int64 Int64Atomics", "U64"),
    (
        "ATOMS.EXCH.U64 R16, [R0], R2",
        "INT64 | INT64_ATOMICS",
        "Int64 Int64Atomics WorkgroupMemoryExplicitLayoutKHR",
        "",
    ),
    ("RED.E.ADD.F32 [R8], R0", "FLOAT32_ATOMIC_ADD", "AtomicFloat32AddEXT", "F32"),
    (
        "RED.E.ADD.F16x2 [R8], R0",
        "FLOAT16 | FLOAT16_ATOMIC_ADD",
        "Float16 StorageBuffer16BitAccess AtomicFloat16AddEXT",
        "F16",
    ),
    (
        "RED.E.MIN.F16x2 [R8], R0",
        "FLOAT16 | FLOAT16_ATOMIC_MIN",
        "Float16 StorageBuffer16BitAccess AtomicFloat16MinMaxEXT",
        "F16",
    ),
    (
        "ATOM.E.MAX.F16x2 R16, [R8], R0",
        "FLOAT16 | FLOAT16_ATOMIC_MAX",
        "Float16 StorageBuffer16BitAccess AtomicFloat16MinMaxEXT",
        "F16",
    ),
    ("S2R R16, SR_LANEID", "LANE", "GroupNonUniform", ""),
    ("ISETP.EQ P0, R0, RZ; VOTE.ANY R16, PT, P0", "VOTE", "GroupNonUniformBallot", ""),
    ("SHFL.IDX PT, R16, R0, R1, 0x1f", "SHUFFLE", "GroupNonUniform GroupNonUniformShuffle", ""),
    ("FSWZADD R16, R0, R1, 0x99", "SWIZZLE_ADD", "GroupNonUniform", ""),
];

fn everything() -> Profile {
    let mut profile = Profile::desktop();
    profile.features = Features::all();
    profile
}

/// Its capabilities, sorted, but for `Shader` and the float controls.
fn capabilities(translation: &Translation) -> Vec<String> {
    let text = text(translation);
    let names = text.lines().filter_map(|line| line.trim().strip_prefix("OpCapability "));
    sorted(names.filter(|name| !["Shader", "SignedZero", "Denorm"].iter().any(|start| name.starts_with(start))))
}

fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut names: Vec<_> = names.map(String::from).collect();
    names.sort();
    names
}

#[test]
fn each_form_has_its_info_and_capabilities() {
    let mut wrong = Vec::new();
    for &(line, uses, declared, views) in TABLE {
        let body = format!(".shared_bytes 64; MOV R8, c[0][0x320]; MOV R9, c[0][0x324]; {line}");
        let case = compute(&body, [[0; 4]], |_| [0; 2]);
        let [native, fallen_back] =
            [everything(), Profile::minimal()].map(|it| translated(&it, &case, Options::default()));
        let buffers = &native.reflection.storage_buffers;
        let seen = buffers.iter().find(|buffer| buffer.pointer.offset == 0x320).map_or(Views::empty(), |it| it.views);
        let found = (native.reflection.info.uses.to_string(), capabilities(&native), seen.to_string());
        if found != (uses.into(), sorted(declared.split_whitespace()), views.into()) {
            wrong.push(format!("{line}: {found:?}"));
        }
        assert_eq!(fallen_back.reflection.info.uses, native.reflection.info.uses, "{line}");
        assert_eq!(capabilities(&fallen_back), [""; 0], "{line}");
        assert!(fallen_back.reflection.storage_buffers.iter().all(|buffer| buffer.views == Views::U32), "{line}");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_sparse_form_has_its_info_and_capabilities() {
    let (sparse, clamp) = ((Uses::SPARSE_RESIDENCY, "SparseResidency"), (Uses::LOD_CLAMP, "MinLod"));
    for (line, expected) in [
        ("TEX P0, R0, R4, RZ, 8, 2D, 0xf", &[sparse][..]),
        ("TEX.LL.DC P0, R0, R4, R8, 8, 2D, 0xf", &[sparse]),
        ("TXD P0, R0, R4, R8, 8, 2D, 0xf", &[sparse]),
        ("TLD.LZ P0, R0, R4, RZ, 8, 2D, 0xf", &[sparse]),
        ("TLD4.R P0, R0, R4, RZ, 8, 2D, 0xf", &[sparse]),
        ("TLD4.R.DC P0, R0, R4, R9, 8, 2D, 0xf", &[sparse]),
        ("TEX.LC R0, R4, RZ, 8, 2D, 0xf", &[clamp]),
        ("TXD.LC P0, R0, R4, R8, 8, 2D, 0xf", &[sparse, clamp]),
        ("TEX R0, R4, RZ, 8, 2D, 0xf", &[]),
    ] {
        let case =
            fragment(&format!("IPA.PASS R4, a[0x70]; IPA.PASS R5, a[0x74]; {line}; SEL R3, R3, RZ, !P0"), |_, _| {
                [0.0; 4]
            });
        let [native, fallen_back] =
            [everything(), Profile::minimal()].map(|it| translated(&it, &case, Options::default()));
        let uses: Uses = expected.iter().map(|it| it.0).collect();
        assert_eq!([native.reflection.info.uses, fallen_back.reflection.info.uses], [uses; 2], "{line}");
        assert_eq!(capabilities(&native), sorted(expected.iter().map(|it| it.1)), "{line}");
        assert!(capabilities(&fallen_back).iter().all(|name| name == "ImageQuery"), "{line}");
    }
}

#[test]
fn any_module_can_be_checked_against_a_profile() {
    let text = r#"OpCapability Shader  OpCapability Float64  OpCapability AtomicStorage  OpCapability Linkage
        OpExtension "SPV_KHR_ray_query"  OpMemoryModel Logical GLSL450"#;
    let Some(words) = spirv_as(text) else { return };
    let names = |profile: &Profile| {
        maxrec::missing(&words, profile).unwrap().iter().map(Missing::to_string).collect::<Vec<_>>()
    };
    assert_eq!(names(&Profile::desktop()), ["AtomicStorage", "Linkage", "SPV_KHR_ray_query"]);
    let mut mobile = Profile::mobile();
    mobile.spirv = SpirvVersion::V1_5;
    assert_eq!(names(&mobile), ["SPIR-V 1.6", "Float64", "AtomicStorage", "Linkage", "SPV_KHR_ray_query"]);
    for cut in [&words[1..], &words[..4], &words[..words.len() - 1], &[&words[..5], &[0]].concat()] {
        assert_eq!(maxrec::missing(cut, &mobile), None);
    }
}
