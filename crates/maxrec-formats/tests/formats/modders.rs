//! BNSH, BFSHA and mod files, and the way back into each kind of file.

use maxrec_formats::{Hints, Program, dksh, replace};

use crate::samples::{self, assembled, translate};
use crate::{nn_writer, writers};

fn mod_file(padding: usize) -> Vec<u8> {
    let ([fragment_control, fragment], [vertex_control, vertex]) =
        (writers::nvn(&samples::fragment()), writers::nvn(&samples::vertex()));
    let mut file = vec![0; 16];
    for (index, part) in [fragment_control, vertex_control, fragment, vertex].iter().enumerate() {
        let start = file.len().next_multiple_of(padding);
        file[4 * index..][..4].copy_from_slice(&(start as u32).to_le_bytes());
        file.resize(start, 0);
        file.extend(part);
    }
    file
}

fn variations() -> Vec<Vec<Program>> {
    [samples::pipelines(), samples::pipelines()].concat()
}

/// A file of each kind, with the name of a fragment program in it.
fn files() -> Vec<(Vec<u8>, Option<&'static str>)> {
    let [control, blob] = writers::nvn(&samples::fragment());
    let sized = |blob: &[u8]| [&(blob.len() as u64).to_le_bytes(), blob].concat();
    vec![
        (dksh::write(&samples::fragment()).unwrap(), None),
        ([&control[..], &blob].concat(), None),
        ([&blob[..], &control].concat(), None),
        ([sized(&blob), sized(&control)].concat(), None),
        (mod_file(1), Some("fragment")),
        (mod_file(0x4000), None),
        (nn_writer::bnsh(&samples::pipelines()), Some("0.fragment")),
        (nn_writer::bnsh(&variations()), Some("3.fragment")),
        (nn_writer::bfsha(&variations()), Some("0.fragment")),
    ]
}

#[test]
fn every_variation_is_read_with_its_names() {
    let (found, expected) = (samples::read(nn_writer::bfsha(&variations())), variations().concat());
    assert!(found.iter().map(translate).eq(expected.iter().map(translate)));
    assert_eq!(found[2].name.as_deref(), Some("1.compute"));
    let [vertex, fragment] = [&found[0].names, &found[1].names];
    assert_eq!((&*vertex.inputs[&1], &*vertex.samplers[&3], vertex.blocks.len()), ("_p0", "albedo_map", 0));
    assert_eq!((&*fragment.blocks[&2], &*fragment.uniforms[&(2, 16)]), ("material", "tint_color"));
}

#[test]
fn a_program_that_is_put_back_unchanged_gives_the_same_file() {
    for (file, _) in files() {
        for program in samples::read(file.clone()) {
            assert!(
                replace(&file, None, program.name.as_deref(), &program).unwrap().file == file,
                "{:?}",
                program.name
            );
        }
    }
}

#[test]
fn a_replaced_program_leaves_the_others_alone() {
    let head = ".stage fragment; .targets 15; .mrt_enable; .early_tests";
    let long = format!("{head}; .constants 5, 6; MOV R0, c[1][4]; {}", "IADD R0, R0, R0;".repeat(900));
    for ((file, name), text) in files().into_iter().flat_map(|file| [(file.clone(), head), (file, &long)]) {
        let mut new = assembled(text);
        (new.guest.constants, new.registers) = (maxrec_isa::assemble(text).unwrap().snapshot().constants, 9);
        let replaced = replace(&file, None, name, &new).unwrap().file;
        let (before, after) = (samples::read(file), samples::read(replaced));
        assert_eq!(before.len(), after.len());
        for (old, found) in before.iter().zip(&after) {
            if old.request.stage == new.request.stage && name.is_none_or(|name| old.name.as_deref() == Some(name)) {
                assert!(translate(found) == translate(&new) && found.names == old.names, "{name:?}");
                assert_eq!((found.registers, &found.guest.constants), (9, &new.guest.constants));
            } else {
                assert!(
                    translate(found) == translate(old) && found.names == old.names,
                    "{name:?} changes {:?}",
                    old.name
                );
            }
        }
    }
}

#[test]
fn a_program_that_has_no_place_is_explained() {
    let (file, deko3d) =
        (nn_writer::bnsh(&variations()), dksh::read(&dksh::write(&samples::fragment()).unwrap()).unwrap());
    for (name, program, reason) in [
        (None, &samples::fragment(), "several programs"),
        (Some("1.compute"), &samples::fragment(), "no program of that name"),
        (Some("0.fragment"), &deko3d[0], "deko3d"),
    ] {
        assert!(replace(&file, None, name, program).unwrap_err().to_string().contains(reason), "{reason}");
    }
}

#[test]
fn damage_gives_an_error_or_a_file() {
    let (mut rng, long) = (fastrand::Rng::with_seed(1), assembled(&format!(".stage fragment; {}", "NOP;".repeat(300))));
    let mut errors = 0;
    for (file, name) in files() {
        let filled: Vec<_> = (0..file.len()).filter(|&at| file[at] != 0).collect();
        for _ in 0..400 {
            let mut damaged = file.clone();
            (0..3).for_each(|_| damaged[(rng.choice(&filled).unwrap() + rng.usize(..4)) % file.len()] = rng.u8(..));
            damaged.truncate(if rng.u8(..8) == 0 { rng.usize(..file.len()) } else { file.len() });
            errors += usize::from(replace(&damaged, None, name, &long).is_err());
            errors += maxrec_formats::read(damaged, Hints::default())
                .map_or(1, |programs| programs.filter(Result::is_err).count());
        }
    }
    assert!(errors > 500, "only {errors} errors");
}
