//! `maxrec decompile`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use maxrec::glsl::{self, Settings};
use maxrec::{Profile, Translator};
use maxrec_formats::{Program, read_file};

use crate::console::{self, Console};
use crate::input::STANDARD;
use crate::output::Outputs;
use crate::programs::Programs;
use crate::settings::ProgramSettings;
use crate::source::Source;
use crate::workers::Workers;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    programs: Programs,
    /// The file for one program, or the folder for several [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The compiler that is to read the text
    #[arg(long = "for", value_enum, ignore_case = true, default_value_t = Target::Uam)]
    target: Target,
    /// Give each statement its Maxwell address, in a comment
    #[arg(long)]
    addresses: bool,
    #[command(flatten)]
    settings: ProgramSettings,
    #[command(flatten)]
    workers: Workers,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// With the guest's bindings, so that the compiled result can replace the original
    Uam,
    /// OpenGL 4.5, with the reflection's bindings and the pipeline state applied
    Opengl,
    /// The same for Vulkan
    Vulkan,
}

pub(crate) fn main(arguments: &Arguments, console: &mut Console) -> Result<()> {
    let inputs = arguments.programs.find(console);
    let (mut outputs, profile) =
        (Outputs::new(&inputs, arguments.settings.files()), arguments.settings.common.profile());
    let mut is_empty = !inputs.is_empty();
    arguments.workers.for_each(
        arguments.programs.read(&inputs),
        || Ok(Translator::new()),
        |translator, source| {
            let source = arguments.settings.apply(source?)?;
            Ok((arguments.text(translator, &source, &profile), source))
        },
        |result| {
            is_empty = false;
            let Some((text, source)) = console.ok(result) else { return Ok(()) };
            console.notes(&source);
            let Some(text) = console.ok(text) else { return Ok(()) };
            if let Some(path) = arguments.destination(&source)? {
                let kept = arguments.keep_source(&source, &path, &text);
                console.ok(kept.and_then(|()| outputs.write(source.input, &path, text.as_bytes())));
                return Ok(());
            }
            if inputs.len() > 1 || source.program.name.is_some() {
                // A backslash at its end would take the next line into the comment.
                console.line(format_args!("// {source}:"))?;
            }
            Ok(console::print(text.as_bytes())?)
        },
    )?;
    ensure!(!is_empty, "the inputs hold no program, so nothing was written");
    Ok(())
}

impl Arguments {
    fn text(&self, translator: &mut Translator, source: &Source, profile: &Profile) -> Result<String> {
        let Program { request, guest, names, .. } = &source.program;
        let mut settings = Settings::new(match self.target {
            Target::Uam => glsl::Target::Uam,
            Target::Opengl => glsl::Target::OpenGl,
            Target::Vulkan => glsl::Target::Vulkan,
        });
        (settings.layout, settings.addresses, settings.names) = (guest.layout, self.addresses, names.clone());
        Ok(translator
            .decompile(request, source.guest(), profile, &settings)
            .map_err(|error| source.refusal(error))?
            .text)
    }

    /// In the input's own folder, `x.frag` is likely to be what `x.frag.dksh` was compiled from, or has been edited.
    fn keep_source(&self, source: &Source, path: &Path, text: &str) -> Result<()> {
        let is_beside =
            path.is_file() && same_file::is_same_file(path, source.input.path.with_extension("")).unwrap_or(false);
        ensure!(
            !is_beside
                || self.output.as_deref() == Some(path)
                || read_file(path).is_ok_and(|old| old == text.as_bytes()),
            "{source}: the output {} would replace its source: give -o another folder, or that file",
            path.display()
        );
        Ok(())
    }

    fn destination(&self, source: &Source) -> Result<Option<PathBuf>> {
        let Some(output) = self.output.as_ref().filter(|output| *output != STANDARD) else { return Ok(None) };
        let (destination, extension) =
            (self.programs.destination(output), glsl::extension(source.program.request.stage));
        let path = destination
            .path(source.input, source.program.name.as_deref(), extension)
            .with_context(|| source.to_string())?;
        // `x.frag.dksh` gives `x.frag`.
        let shorter = path.with_extension("");
        Ok(Some(if path != *output && shorter.extension() == path.extension() { shorter } else { path }))
    }
}
