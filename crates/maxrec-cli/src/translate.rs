//! `maxrec translate`.

use std::path::{self, PathBuf};

use anyhow::{Context, Result, ensure};
use maxrec::naga::{self, Language};
use maxrec::{Profile, Setup, Stored, Translation, Translator};

use crate::console::Console;
use crate::inputs::{self, Source};
use crate::output::{Outputs, STANDARD};
use crate::settings::ProgramSettings;
use crate::workers::Workers;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// DKSH files, or folders to search for them
    #[arg(required = true, value_name = "IN")]
    inputs: Vec<PathBuf>,
    /// The file for one program (`-` is standard output), or the folder for several
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// What to write
    #[arg(long, value_enum, default_value_t = Emit::Spirv)]
    emit: Emit,
    #[command(flatten)]
    settings: ProgramSettings,
    #[command(flatten)]
    workers: Workers,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emit {
    /// A SPIR-V module (.spv)
    Spirv,
    /// The module as text (.spvasm)
    SpirvAsm,
    /// The IR from which the module is written (.ir)
    Ir,
    /// How to bind and run the module (.reflection.json)
    Reflection,
    /// All that has shaped the module (.record.json)
    Record,
    /// WebGPU's shading language (.wgsl); this and the next three come from a portable module
    Wgsl,
    /// Metal's shading language (.metal)
    Msl,
    /// Direct3D's shading language (.hlsl)
    Hlsl,
    /// OpenGL's shading language (.glsl)
    Glsl,
}

impl Emit {
    /// The files' extension, and the language if naga writes them.
    fn kind(self) -> (&'static str, Option<Language>) {
        match self {
            Self::Spirv => ("spv", None),
            Self::SpirvAsm => ("spvasm", None),
            Self::Ir => ("ir", None),
            Self::Reflection => ("reflection.json", None),
            Self::Record => ("record.json", None),
            Self::Wgsl => ("wgsl", Some(Language::Wgsl)),
            Self::Msl => ("metal", Some(Language::Msl)),
            Self::Hlsl => ("hlsl", Some(Language::Hlsl)),
            Self::Glsl => ("glsl", Some(Language::Glsl)),
        }
    }
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    let inputs = inputs::find(&arguments.inputs, inputs::PROGRAMS, console);
    let mut outputs = Outputs::new(&inputs);
    let (settings, (_, language)) = (&arguments.settings.common, arguments.emit.kind());
    let profile = if language.is_some() { settings.portable_profile() } else { settings.profile() };
    arguments.workers.for_each(
        &inputs,
        || Ok(Translator::new()),
        |translator, input| {
            let translate = |source| {
                let bytes = arguments.emit(translator, &source, &profile).with_context(|| source.to_string());
                (source, bytes)
            };
            input.programs().map(|sources| sources.into_iter().map(translate).collect::<Vec<_>>())
        },
        |input, results| {
            for (source, bytes) in console.ok(results).unwrap_or_default() {
                console.ok(bytes.and_then(|bytes| outputs.write(input, &arguments.destination(&source)?, &bytes)));
            }
            Ok(())
        },
    )
}

impl Arguments {
    fn emit(&self, translator: &mut Translator, source: &Source, profile: &Profile) -> Result<Vec<u8>> {
        let Setup { request, guest, .. } = &self.settings.setup(&source.program)?;
        if let Emit::Ir = self.emit {
            return Ok(translator.ir(request, guest, profile)?.into());
        }
        let Translation { words, reflection, record, .. } = translator.translate(request, guest, profile)?;
        Ok(match (self.emit, self.emit.kind().1) {
            (_, Some(language)) => naga::write(&words, &reflection, language)?.into(),
            (Emit::Reflection, _) => (reflection.to_json() + "\n").into(),
            (Emit::Record, _) => (record.to_json() + "\n").into(),
            (Emit::SpirvAsm, _) => {
                let text = maxrec::disassemble(&words).context("the module cannot be disassembled")?;
                format!("{}\n", text.trim_end()).into()
            }
            _ => words.into_iter().flat_map(u32::to_le_bytes).collect(),
        })
    }

    fn destination(&self, source: &Source) -> Result<PathBuf> {
        let alone = self.inputs.len() == 1 && source.input.named && source.number.is_none();
        let standard = self.output.as_os_str() == STANDARD;
        let folder = self.output.is_dir() || self.output.to_string_lossy().ends_with(path::is_separator);
        if alone && (standard || !folder) {
            return Ok(self.output.clone());
        }
        ensure!(!standard, "{source}: standard output takes only one program");
        let (extension, _) = self.emit.kind();
        let extension = source.number.map_or(extension.into(), |number| format!("{number}.{extension}"));
        Ok(self.output.join(&source.input.relative).with_extension(extension))
    }
}
