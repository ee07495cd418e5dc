//! `maxrec translate`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use maxrec::naga::{self, Language};
use maxrec::{ErrorKind, Profile, Stored, Translation, Translator};

use crate::console::{Console, wrong_call};
use crate::dot;
use crate::output::Outputs;
use crate::programs::Programs;
use crate::settings::ProgramSettings;
use crate::source::Source;
use crate::workers::Workers;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    programs: Programs,
    /// The file for one program (`-` is standard output), or the folder for several
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// What to write
    #[arg(long, value_enum, default_value_t = Emit::Spirv)]
    emit: Emit,
    /// With `--emit ir`: the pass after which the IR is written [default: all]
    #[arg(long, value_name = "PASS", value_parser = pass_names(), hide_possible_values = true)]
    after: Option<String>,
    #[command(flatten)]
    settings: ProgramSettings,
    #[command(flatten)]
    workers: Workers,
}

const ALL_PASSES: &str = "all";

fn pass_names() -> PossibleValuesParser {
    PossibleValuesParser::new(Translator::new().pass_names().chain([ALL_PASSES]))
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Emit {
    /// A SPIR-V module (.spv)
    Spirv,
    /// The module as text (.spvasm)
    SpirvAsm,
    /// The IR from which the module is written (.ir)
    Ir,
    /// The control flow of the Maxwell code, for Graphviz (.dot)
    Dot,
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
    fn extension(self) -> &'static str {
        match self {
            Self::Spirv => "spv",
            Self::SpirvAsm => "spvasm",
            Self::Ir => "ir",
            Self::Dot => "dot",
            Self::Reflection => "reflection.json",
            Self::Record => "record.json",
            Self::Wgsl => "wgsl",
            Self::Msl => "metal",
            Self::Hlsl => "hlsl",
            Self::Glsl => "glsl",
        }
    }

    /// The language, if naga writes it.
    fn language(self) -> Option<Language> {
        match self {
            Self::Wgsl => Some(Language::Wgsl),
            Self::Msl => Some(Language::Msl),
            Self::Hlsl => Some(Language::Hlsl),
            Self::Glsl => Some(Language::Glsl),
            _ => None,
        }
    }
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    if arguments.after.is_some() && arguments.emit != Emit::Ir {
        wrong_call("--after goes only with --emit ir");
    }
    let inputs = arguments.programs.find(console);
    let mut outputs = Outputs::new(&inputs, arguments.settings.files());
    let (settings, language) = (&arguments.settings.common, arguments.emit.language());
    let profile = match language {
        Some(Language::Wgsl) => settings.wgsl_profile(),
        Some(_) => settings.portable_profile(),
        None => settings.profile(),
    };
    let mut is_empty = !inputs.is_empty();
    arguments.workers.for_each(
        arguments.programs.read(&inputs),
        || Ok(Translator::new()),
        |translator, source| {
            let mut source = arguments.settings.apply(source?)?;
            // Text is for people to read.
            source.program.request.options.debug_names |= language.is_some();
            Ok((arguments.emit(translator, &source, &profile), source))
        },
        |result| {
            is_empty = false;
            if let Some((bytes, source)) = console.ok(result) {
                console.notes(&source);
                // What is wrong with -o is wrong for every program that follows.
                let path = arguments.destination(&source)?;
                console.ok(bytes.and_then(|bytes| outputs.write(source.input, &path, &bytes)));
            }
            Ok(())
        },
    )?;
    ensure!(!is_empty, "the inputs hold no program, so nothing was written");
    Ok(())
}

impl Arguments {
    fn emit(&self, translator: &mut Translator, source: &Source, profile: &Profile) -> Result<Vec<u8>> {
        let (request, guest) = (&source.program.request, source.guest());
        let refused = |error: maxrec::Error| match (error.kind(), self.emit.language()) {
            (ErrorKind::MissingFeature(_), Some(_)) => {
                source.refusal(error).context("for this language, the host is the portable profile")
            }
            _ => source.refusal(error),
        };
        let Translation { words, reflection, record, .. } = match self.emit {
            Emit::Ir => {
                let text = match self.after.as_deref() {
                    None | Some(ALL_PASSES) => translator.ir(request, guest, profile),
                    Some(pass) => translator.ir_after(pass, request, guest, profile),
                };
                return Ok(text.map_err(refused)?.into());
            }
            Emit::Dot => return Ok(dot::draw(&source.program, guest).map_err(refused)?.into()),
            _ => translator.translate(request, guest, profile).map_err(refused)?,
        };
        Ok(match (self.emit, self.emit.language()) {
            (_, Some(language)) => {
                let text = naga::write(&words, &reflection, language).with_context(|| source.to_string())?;
                // The text comes with no reflection, so it says itself what it drops.
                let reports = reflection.approximations.iter().filter(|_| language == Language::Wgsl);
                (reports.map(|report| format!("// {report}\n")).collect::<String>() + &text).into()
            }
            (Emit::Reflection, _) => (reflection.to_json() + "\n").into(),
            (Emit::Record, _) => (record.to_json() + "\n").into(),
            (Emit::SpirvAsm, _) => {
                let text = maxrec::disassemble(&words)
                    .with_context(|| format!("{source}: its module cannot be disassembled"))?;
                format!("{}\n", text.trim_end()).into()
            }
            _ => words.into_iter().flat_map(u32::to_le_bytes).collect(),
        })
    }

    fn destination(&self, source: &Source) -> Result<PathBuf> {
        let destination = self.programs.destination(&self.output);
        let path = destination.path(source.input, source.program.name.as_deref(), self.emit.extension());
        path.with_context(|| source.to_string())
    }
}
