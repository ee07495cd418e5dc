//! The targets for all that is parsed.

use std::fmt::Debug;
use std::path::Path;

use maxrec::glsl::Settings;
use maxrec::{Profile, Record, Reflection, Setup, Stage, Stored, Translator};
use maxrec_cases::Case;
use maxrec_formats::{Format, Hints};
use maxrec_ir::Function;
use maxrec_isa::{Header, assemble, assemble_word, disassemble, disassemble_word};

use crate::choices::{Choices, sized};
use crate::made::Made;
use crate::{decompiler, oracle};

/// The bytes before a file, which choose its hints.
pub(crate) const HINT_BYTES: usize = 4;

/// A program header, and each kind of file that holds programs.
pub fn containers(bytes: &[u8]) -> Made {
    if let Ok(header) = Header::parse(bytes) {
        let _ = (header.inputs(), header.outputs(), header.fragment_inputs(), header.output_topology());
    }
    let (mut hints, mut choices) = (Hints::default(), Choices::new(bytes));
    hints.format = choices.sometimes(2, |it| it.of(Format::ALL));
    hints.stage = choices.sometimes(2, |it| it.of(&Stage::ALL));
    let mut file = bytes.get(HINT_BYTES..)?;
    let programs = if hints.format == Some(Format::Ryujinx) {
        maxrec_formats::read_ryujinx([0; 4].map(|_| sized(&mut file).to_vec()))
    } else {
        maxrec_formats::read(file.to_vec(), hints)
    };
    let is_plain = |name: &String| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte));
    let program = programs.ok()?.flatten().inspect(|program| assert!(program.name.iter().all(is_plain))).last()?;
    let mut longer = program.clone();
    longer.guest.code.extend([1; 0x200]);
    for program in [&program, &longer] {
        let _ = maxrec_formats::replace(file, None, program.name.as_deref(), program);
    }
    let (mut request, mut settings) = (program.request, Settings::default());
    oracle::make_affordable(&mut request);
    (settings.layout, settings.names) = (program.guest.layout, program.names);
    let mut made = oracle::translate(&request, &program.guest, Profile::desktop(), &mut choices)?;
    let glsl = decompiler::decompile(&mut Translator::new(), &request, &program.guest, &made.profile, &settings);
    made.glsl = glsl.map(|text| (text, request.stage, settings.target));
    Some(made)
}

/// Assembly text, and the way from code to text and back.
pub fn assembly(bytes: &[u8]) -> Made {
    if let Some(word) = bytes.first_chunk().copied().map(u64::from_le_bytes) {
        assert_eq!(assemble_word(&disassemble_word(word, 8), 8), Ok(word));
    }
    let _ = maxrec_isa::assemble_for_gpu(&String::from_utf8_lossy(bytes));
    let listing = assemble(&String::from_utf8_lossy(bytes)).ok()?;
    let text = disassemble(&listing).ok()?;
    let again = assemble(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    assert!(again.code == listing.code && again.constants == listing.constants, "it changes as\n{text}");
    None
}

fn stays_the_same<T: Stored + PartialEq + Debug>(bytes: &[u8]) -> Option<T> {
    let value = T::from_json(bytes).ok()?;
    assert_eq!(T::from_json(value.to_json().as_bytes()).expect("what is written is read"), value);
    Some(value)
}

/// The text of the IR, and each kind of JSON. The first byte says which.
pub fn stored(bytes: &[u8]) -> Made {
    let (kind, text) = bytes.split_first()?;
    match kind % 6 {
        0 => {
            let printed = String::from_utf8_lossy(text).parse::<Function>().ok()?.to_string();
            assert_eq!(printed.parse::<Function>().map(|again| again.to_string()), Ok(printed));
        }
        1 => return oracle::replay(&stays_the_same::<Record>(text)?),
        2 => {
            let Setup { request, guest, .. } = stays_the_same(text)?;
            return oracle::translate_stored(request, &guest, Profile::desktop());
        }
        3 => _ = stays_the_same::<Profile>(text)?.validate(),
        4 => _ = stays_the_same::<Reflection>(text)?.bindings().count(),
        // A case could name any file, so those that name one by more than a plain name are left out.
        _ if text.contains(&b'/') || text.contains(&b'\\') => {}
        _ => _ = Case::from_json(text, Path::new("no such folder")),
    }
    None
}
