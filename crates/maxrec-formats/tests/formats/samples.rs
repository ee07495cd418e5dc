//! The programs that the tests put into files.

use std::collections::BTreeSet;
use std::path::Path;

use maxrec::Translator;
use maxrec_formats::{Error, Hints, Program, Programs, dksh, read_file};
use maxrec_interface::{ConstantWord, Profile, Reflection};
use walkdir::WalkDir;

/// The programs of the repository's cases, and of the larger set if it is there.
pub(crate) fn corpus() -> Vec<Program> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["../../tests/cases", "../../../shared/cases"].map(|folder| root.join(folder));
    let entries = folders.iter().flat_map(WalkDir::new).flatten();
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == "dksh"));
    let distinct: BTreeSet<_> = files.map(|file| read_file(file.path()).unwrap()).collect();
    let programs: Vec<_> = distinct.iter().flat_map(|file| dksh::read(file).unwrap()).collect();
    assert!(programs.len() > 100);
    programs
}

/// A program from assembly text, to which its end is added.
pub(crate) fn assembled(text: &str) -> Program {
    let listing = maxrec_isa::assemble(&format!("{text}\nEXIT;\nend: BRA end;")).unwrap();
    let mut program = Program::new(listing.request.stage, listing.code);
    program.request = listing.request;
    program
}

pub(crate) fn vertex() -> Program {
    let mut program = assembled(
        ".stage vertex\n.inputs 0x80\n.outputs 0x70\nALD R0, a[0x80];\nFADD R0, R0, c[0x1][0x4];\nAST a[0x70], R0;",
    );
    program.guest.constants.push((ConstantWord { slot: 1, offset: 0 }, vec![1, 2]));
    program
}

pub(crate) fn fragment() -> Program {
    assembled(".stage fragment\n.targets 15\n.mrt_enable\n.flat 0x80\nIPA.CONSTANT R0, a[0x80];")
}

pub(crate) fn compute() -> Program {
    assembled(".stage compute\n.workgroup_size 8, 2, 1\n.shared_bytes 256\nS2R R0, SR_TID.X;\nSTS [0x10], R0;")
}

pub(crate) fn pipelines() -> Vec<Vec<Program>> {
    vec![vec![vertex(), fragment()], vec![compute()], vec![vertex()]]
}

/// The module and its reflection, or the error's message.
pub(crate) fn translate(program: &Program) -> Result<(Vec<u32>, Reflection), String> {
    let translation = Translator::new().translate(&program.request, &program.guest, &Profile::desktop());
    translation.map(|it| (it.words, it.reflection)).map_err(|error| error.to_string())
}

pub(crate) fn all(programs: Result<Programs, Error>) -> Vec<Program> {
    programs.unwrap().map(Result::unwrap).collect()
}

pub(crate) fn read(bytes: Vec<u8>) -> Vec<Program> {
    all(maxrec_formats::read(bytes, Hints::default()))
}

pub(crate) fn hints(set: impl FnOnce(&mut Hints)) -> Hints {
    let mut hints = Hints::default();
    set(&mut hints);
    hints
}
