//! Storage images: formatted and raw access, and atomics.

use maxrec::{ApproximationKind, TextureKind};
use maxrec_cases::{Case, Expectation, Format, Sampler, Texture};

use crate::support::{about, bind, bits, compute, passes, reports};

/// Binds one row of texels, which must end as `after`.
fn with_row(case: Case, format: Format, before: &[u32], after: &[u32]) -> Case {
    let size = [(4 * before.len() / format.bytes()) as u32, 1, 1];
    let texture =
        Texture::new(3, TextureKind::D2, format, size, before).expecting(Expectation::exact(0, after.to_vec()));
    bind(case, texture, Sampler::new(0))
}

#[test]
fn a_formatted_load_converts_the_components_in_its_mask() {
    let texels = [0xff00_ff00, 0x00ff_00ff];
    let body = "SULD.P.2D.RGBA.IGN R16, [R0], 8; MOV R22, 7; MOV R4, c[2][0x20]; SULD.P.2D.GB.IGN R20, [R0], R4";
    let case = compute(body, [[0, 0], [1, 0]], |[x, _]| {
        let [even, odd] = bits([x as f32, 1.0 - x as f32]);
        [even, odd, even, odd, odd, even, 7]
    });
    passes(&with_row(case, Format::Rgba8Unorm, &texels, &texels));
}

#[test]
fn a_narrow_load_extends_its_bits() {
    let words = [0x8001_7fff, 0x12fe_00a5];
    let bytes = words.map(u32::to_le_bytes).concat();
    let body = "SULD.D.2D.U8.IGN R16, [R0], 8; SULD.D.2D.S8.IGN R17, [R0], 8; SULD.D.BA.2D.U8.IGN R18, [R0], 8";
    let case = compute(body, (0..8).map(|x| [x, 0]), |[x, _]| {
        let byte = bytes[x as usize];
        [byte.into(), byte.cast_signed() as u32, byte.into()]
    });
    passes(&with_row(case, Format::R8Uint, &words, &words));

    let body = "SULD.D.2D.U16.IGN R16, [R0], 8; SHL R0, R0, 1; SULD.D.BA.2D.S16.IGN R17, [R0], 8";
    let case = compute(body, (0..4).map(|x| [x, 0]), |[x, _]| {
        let half = u16::from_le_bytes(bytes.as_chunks().0[x as usize]);
        [half.into(), half.cast_signed() as u32]
    });
    passes(&with_row(case, Format::R16Uint, &words, &words));
}

#[test]
fn a_raw_store_writes_just_its_bits() {
    let before = [0x1111_1111; 4];
    for (store, x, format, after) in [
        ("2D.U8", 2, Format::R8Uint, [0x11cd_1111, before[1], before[2], before[3]]),
        ("BA.2D.S8", 5, Format::R8Uint, [before[0], 0x1111_cd11, before[2], before[3]]),
        ("2D.U16", 3, Format::R16Uint, [before[0], 0xabcd_1111, before[2], before[3]]),
        ("BA.2D.S16", 8, Format::R16Uint, [before[0], before[1], 0x1111_abcd, before[3]]),
        ("BA.2D.32", 12, Format::Rgba8Unorm, [before[0], before[1], before[2], 0x89ab_abcd]),
        ("BA.2D.64", 8, Format::Rg32Uint, [before[0], before[1], 0x89ab_abcd, 7]),
    ] {
        let case = compute(&format!("SUST.D.{store}.IGN [R0], R2, 8"), [[x, 0, 0x89ab_abcd, 7]], |_| [0]);
        passes(&about(with_row(case, format, &before, &after), store));
    }
}

#[test]
fn atomics_give_the_old_texel_and_reductions_only_change_it() {
    type Meaning = fn(u32, u32) -> u32;
    let integers = [[0, 5], [4, 5], [5, 5], [6, 5], [!0, 3], [3, !0], [0, 0], [1 << 31, 1]];
    let floats = [[1.5, 2.25], [-8.0, 0.5], [1e9, 1.0]].map(bits);
    let operations: [(&str, Format, &[[u32; 2]], Meaning); 9] = [
        ("ADD", Format::R32Uint, &integers, u32::wrapping_add),
        ("MIN", Format::R32Uint, &integers, u32::min),
        ("MAX.S32", Format::R32Sint, &integers, |old, new| old.cast_signed().max(new.cast_signed()) as u32),
        ("AND", Format::R32Uint, &integers, |old, new| old & new),
        ("OR", Format::R32Uint, &integers, |old, new| old | new),
        ("XOR", Format::R32Uint, &integers, |old, new| old ^ new),
        ("INC", Format::R32Uint, &integers, |old, bound| if old >= bound { 0 } else { old + 1 }),
        ("DEC", Format::R32Uint, &integers, |old, bound| if old == 0 || old > bound { bound } else { old - 1 }),
        ("ADD.F32", Format::R32Float, &floats, |old, new| (f32::from_bits(old) + f32::from_bits(new)).to_bits()),
    ];
    for (operation, format, pairs, meaning) in operations {
        let (before, after): (Vec<_>, Vec<_>) = pairs.iter().map(|&[old, new]| (old, meaning(old, new))).unzip();
        let rows = || (0..).zip(pairs).map(|(x, &[_, new])| [x, 0, new]);
        let atomic = format!("SUATOM.D.2D.{operation}.IGN R16, [R0], R2, 8");
        let reduction = format!("SHL R0, R0, 2; SURED.D.BA.2D.{operation}.IGN [R0], R2, 8");
        passes(&about(
            with_row(compute(&atomic, rows(), |[x, ..]| [before[x as usize]]), format, &before, &after),
            &atomic,
        ));
        passes(&about(with_row(compute(&reduction, rows(), |_| [0]), format, &before, &after), &reduction));
    }
}

#[test]
fn lanes_that_contend_for_a_texel_lose_no_update() {
    let [start, step, end] = bits([1.0, 0.5, 21.0]);
    for (operation, format, value, before, after) in
        [("INC", Format::R32Uint, 6, 0, 40 % 7), ("ADD.F32", Format::R32Float, step, start, end)]
    {
        let case = compute(&format!("SURED.D.2D.{operation}.IGN [R0], R2, 8"), [[0, 0, value]; 40], |_| [0]);
        passes(&about(with_row(case, format, &[before], &[after]), operation));
    }
}

#[test]
fn a_signed_by_format_atomic_follows_the_image() {
    let body = "SUATOM.D.2D.MIN.SD32.IGN R16, [R0], R2, 8; MOV R0, 1; MOV R4, c[2][0x20]
        ISETP.NE.AND P0, PT, R2, RZ, PT; @P0 SUATOM.D.2D.MAX.SD32.IGN R17, [R0], R2, R4";
    for (format, after) in [(Format::R32Sint, [!0, 6]), (Format::R32Uint, [5, !0])] {
        passes(&with_row(compute(body, [[0, 0, !0]], |_| [5, 6]), format, &[5, 6], &after));
    }
}

#[test]
fn an_image_atomic_can_have_64_bits() {
    let (before, after) = ([u32::MAX, 1, 5, 0], [0, 4, 6, 2]);
    let body = "SUATOM.D.2D.ADD.U64.IGN R16, [R0], R2, 8";
    let case = compute(body, [[0, 0, 1, 2], [1, 0, 1, 2]], |[x, ..]| before.as_chunks::<2>().0[x as usize]);
    passes(&with_row(case, Format::Rg32Uint, &before, &after));
}

#[test]
fn an_unknown_predicate_and_a_store_with_gaps_are_reported() {
    for (body, is_reported) in [
        ("SULD.P.2D.RGBA.IGN R16, [R0], 8 ^0x40000000", true),
        ("SULD.D.2D.32.IGN R16, [R0], 8 ^0x100000000", true),
        ("SUATOM.D.2D.CAS.IGN R16, [R0], R2, 8 ^0x80000000", true),
        ("SUST.P.2D.GB.IGN [R0], R2, 8", true),
        ("SULD.P.2D.GB.IGN R16, [R0], 8", false),
        ("SUATOM.D.2D.CAS.IGN R16, [R0], R2, 8", false),
        ("SUATOM.D.2D.XOR.IGN R16, [R0], R2, 8", false),
        ("SUST.P.2D.RG.IGN [R0], R2, 8", false),
        ("SUST.D.2D.32.IGN [R0], R2, 8", false),
    ] {
        let case = with_row(compute(body, [[0; 4]], |_| [0]), Format::R32Uint, &[0], &[0]);
        assert_eq!(reports(&case, ApproximationKind::UnconfirmedMeaning), is_reported, "{body}");
    }
}
