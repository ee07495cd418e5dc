//! A case's stored form.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use maxrec_formats::{dksh, read_file};
use maxrec_interface::text::{NotText, decode, name_json_mistake};
use maxrec_interface::{Parameters, PipelineState, Stage};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::case::compute_program;
use crate::hex::Words;
use crate::stored::{is_default, one};
use crate::{Case, Constants, Draw, Error, Memory, Need, Program, Sampler, Texture};

const VERSION: u32 = 1;

/// Declares the stored form from the fields that stand before the programs and those that stand after them.
macro_rules! stored_case {
    ([$($before:ident: $before_type:ty,)*] [$($after:ident: $after_type:ty,)*]) => {
        #[derive(Serialize, Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a case")]
        struct StoredCase {
            #[serde(default = "one")]
            version: u32,
            $(#[serde(default, skip_serializing_if = "is_default")] $before: $before_type,)*
            programs: Vec<StoredProgram>,
            $(#[serde(default, skip_serializing_if = "is_default")] $after: $after_type,)*
        }

        impl StoredCase {
            fn new(case: &Case, programs: Vec<StoredProgram>) -> Self {
                Self { version: VERSION, $($before: case.$before.clone(),)* programs, $($after: case.$after.clone(),)* }
            }

            fn into_case(self, programs: Vec<Program>) -> Case {
                Case { $($before: self.$before,)* programs, $($after: self.$after,)* }
            }
        }
    };
}

stored_case! {
    [
        about: String,
        needs: Vec<Need>,
    ]
    [
        handle_buffer: u8,
        constants: Vec<Constants>,
        memory: Vec<Memory>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        dispatch: Option<[u32; 3]>,
        draw: Option<Draw>,
        state: PipelineState,
        parameters: Parameters,
    ]
}

/// A DKSH file by its path, a DKSH file by its words, or bare compute code with its launch.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a program")]
struct StoredProgram {
    #[serde(skip_serializing_if = "is_default")]
    file: Option<PathBuf>,
    #[serde(skip_serializing_if = "is_default")]
    dksh: Option<Words<u32>>,
    #[serde(skip_serializing_if = "is_default")]
    stage: Option<Stage>,
    #[serde(skip_serializing_if = "is_default")]
    code: Option<Words<u64>>,
    #[serde(skip_serializing_if = "is_default")]
    workgroup_size: Option<[u32; 3]>,
    #[serde(default, skip_serializing_if = "is_default")]
    shared_bytes: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    local_bytes: u32,
}

impl Case {
    /// Reads and validates the case in a file, with the programs that it names.
    ///
    /// # Errors
    /// As [`from_json`](Self::from_json), or if the file cannot be read or is past 64 MiB.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_json(&read_file(path)?, path.parent().unwrap_or(path))
    }

    /// Parses and validates a case whose paths start from `folder`.
    ///
    /// # Errors
    /// If the text is not a valid case, or a program cannot be read.
    pub fn from_json(text: &[u8], folder: &Path) -> Result<Self, Error> {
        let text =
            decode(text).map_err(|error| Error::invalid(format_args!("line {}", error.line), NotText::REASON))?;
        let mut stored: StoredCase = serde_json::from_str(&text)
            .map_err(|error| diagnose(&text).unwrap_or_else(|| name_json_mistake(&text, error).into()))?;
        if stored.version != VERSION {
            return Err(other_version(stored.version));
        }
        let programs = std::mem::take(&mut stored.programs);
        if programs.len() >= Stage::ALL.len() {
            return Err(Error::invalid("programs", "there are more than a pipeline has stages"));
        }
        let programs = programs.into_iter().enumerate().map(|(index, program)| {
            program.load(folder).map_err(|reason| Error::invalid(format_args!("programs[{index}]"), reason))
        });
        let case = stored.into_case(programs.collect::<Result<_, _>>()?);
        case.validate()?;
        Ok(case)
    }

    /// The case as JSON that holds its programs, and so stands alone.
    ///
    /// # Errors
    /// If the case is not valid, or a program fits neither bare compute code nor a DKSH file.
    pub fn to_json(&self) -> Result<String, Error> {
        self.validate()?;
        let programs = self.programs.iter().map(StoredProgram::store).collect::<Result<_, _>>()?;
        Ok(serde_json::to_string_pretty(&StoredCase::new(self, programs))? + "\n")
    }
}

/// Tells other JSON, and a case of another version, from an invalid case.
fn diagnose(text: &str) -> Option<Error> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    serde_json::from_str::<IgnoredAny>(text).ok()?;
    let keys: HashMap<String, IgnoredAny> = serde_json::from_str(text).unwrap_or_default();
    if !keys.keys().any(|key| ["programs", "dispatch", "draw"].iter().any(|own| key.eq_ignore_ascii_case(own))) {
        return Some(Error::Foreign);
    }
    let Versioned { version } = serde_json::from_str(text).ok()?;
    (version != VERSION).then(|| other_version(version))
}

fn other_version(version: u32) -> Error {
    Error::invalid("version", format_args!("{version} is not known; {VERSION} is"))
}

impl StoredProgram {
    fn load(mut self, folder: &Path) -> Result<Program, String> {
        let programs = match (self.file.take(), self.dksh.take(), self.code.take()) {
            (Some(file), None, None) if is_default(&self) => read_file(&folder.join(&file))
                .and_then(|bytes| dksh::read(&bytes))
                .map_err(|error| format!("{}: {error}", file.display()))?,
            (None, Some(Words(words)), None) if is_default(&self) => {
                let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
                dksh::read(&bytes).map_err(|error| error.to_string())?
            }
            (None, None, Some(Words(code))) if self.stage == Some(Stage::Compute) => {
                let mut program = compute_program(&code);
                let launch = &mut program.request.launch;
                launch.workgroup_size = self.workgroup_size.ok_or("`workgroup_size` is missing")?;
                (launch.shared_bytes, launch.local_bytes) = (self.shared_bytes, self.local_bytes);
                return Ok(program);
            }
            _ => return Err("give `file` alone, `dksh` alone, or `code` with the `stage` compute".into()),
        };
        let [program] = <[_; 1]>::try_from(programs).map_err(|_| "the file holds several programs")?;
        Ok(program)
    }

    fn store(program: &Program) -> Result<Self, Error> {
        let Program { request, guest, .. } = program;
        if let (Stage::Compute, 0, [], (code, [])) =
            (request.stage, request.address, &guest.constants[..], guest.code.as_chunks())
        {
            return Ok(Self {
                stage: Some(Stage::Compute),
                code: Some(Words(code.iter().copied().map(u64::from_le_bytes).collect())),
                workgroup_size: Some(request.launch.workgroup_size),
                shared_bytes: request.launch.shared_bytes,
                local_bytes: request.launch.local_bytes,
                ..Self::default()
            });
        }
        let words = dksh::write(program)?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Ok(Self { dksh: Some(Words(words)), ..Self::default() })
    }
}
