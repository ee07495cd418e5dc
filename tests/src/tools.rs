//! Second opinions from outside programs: SPIRV-Tools and glslang.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::thread;

use maxrec::{Features, Profile, Stage, Translation};

use crate::report::{available, passed};

static TOOLS: LazyLock<bool> = LazyLock::new(|| {
    let probe =
        |name| Command::new(name).arg("--version").output().map(drop).map_err(|error| format!("{name}: {error}"));
    available("every use of SPIRV-Tools and glslang", || probe("spirv-val").and(probe("glslangValidator"))).is_some()
});

/// Checks a module with `spirv-val`, if that is installed, for the first Vulkan that takes its version.
///
/// # Errors
/// The validator's message.
pub fn spirv_val(words: &[u32]) -> Result<(), String> {
    validate(words, &[])
}

fn validate(words: &[u32], flags: &[&str]) -> Result<(), String> {
    let environment = match words.get(1).map_or(0, |version| version >> 8 & 0xff) {
        ..=3 => "vulkan1.1",
        4 => "vulkan1.1spv1.4",
        5 => "vulkan1.2",
        _ => "vulkan1.3",
    };

    run("spirv-val", &[&["--target-env", environment, "-"], flags].concat(), &bytes_of(words)).transpose().map(drop)
}

/// Checks that a module is valid, and that it and its reflection keep to a profile.
///
/// # Errors
/// What is wrong.
pub fn check_translation(Translation { words, reflection, .. }: &Translation, profile: &Profile) -> Result<(), String> {
    let (missing, used) = (maxrec::missing(words, profile), reflection.info.features);
    if missing != Some(Vec::new()) || !profile.has(used) {
        return Err(format!("the profile lacks {missing:?}, and the features {}", used - profile.usable()));
    }
    validate(words, used.contains(Features::SCALAR_LAYOUT).then_some("--scalar-block-layout").as_slice())
}

/// Assembles a module, or gives `None` without SPIRV-Tools.
///
/// # Panics
/// If the text is malformed.
#[track_caller]
pub fn spirv_as(text: &str) -> Option<Vec<u32>> {
    make_module("spirv-as", &["--target-env", "vulkan1.3", "-", "-o", "-"], text.as_bytes())
}

/// What `spirv-opt -O` makes of a module, or `None` without SPIRV-Tools.
///
/// # Panics
/// If the module is invalid.
pub fn spirv_opt(words: &[u32]) -> Option<Vec<u32>> {
    make_module("spirv-opt", &["--target-env=vulkan1.3", "-O", "-", "-o", "-"], &bytes_of(words))
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[track_caller]
fn make_module(tool: &str, arguments: &[&str], input: &[u8]) -> Option<Vec<u32>> {
    Some(words_of(&passed(run(tool, arguments, input)?)))
}

fn words_of(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// Compiles GLSL for OpenGL, if glslang is installed.
///
/// # Errors
/// The compiler's message.
pub fn glslang(text: &str, stage: Stage) -> Result<(), String> {
    run("glslangValidator", &["--stdin", "-S", maxrec::glsl::extension(stage)], text.as_bytes()).transpose().map(drop)
}

/// Compiles GLSL for Vulkan, or gives `None` without glslang.
///
/// # Panics
/// If the text is refused.
#[track_caller]
pub fn glslang_module(text: &str, stage: Stage) -> Option<Vec<u32>> {
    let module = tempfile::NamedTempFile::new().expect("a temporary file can be made");
    let path = module.path().to_string_lossy();
    let arguments = ["--stdin", "-S", maxrec::glsl::extension(stage), "--target-env", "vulkan1.1", "-o", &path];
    passed(run("glslangValidator", &arguments, text.as_bytes())?.map_err(|error| format!("{error}\n{text}")));
    Some(words_of(&passed(std::fs::read(&module))))
}

/// Has the spirv-cross that `cargo xtask portability` provides write MSL.
///
/// # Errors
/// Its message.
pub fn spirv_cross(words: &[u32]) -> Result<(), String> {
    let program = std::env::var("MAXREC_SPIRV_CROSS").map_err(|error| format!("MAXREC_SPIRV_CROSS: {error}"))?;
    run(&program, &["-", "--msl", "--msl-version", "30000"], &bytes_of(words)).transpose().map(drop)
}

fn run(name: &str, arguments: &[&str], input: &[u8]) -> Option<Result<Vec<u8>, String>> {
    TOOLS.then(|| {
        let mut command = Command::new(name);
        let child = command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = child.expect("the tool starts");
        let mut stdin = child.stdin.take().expect("standard input is piped");
        let output = thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().expect("the tool ends")
        });
        match output.status.success() {
            true => Ok(output.stdout),
            false => {
                Err(format!("{name}: {}", String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).trim_end()))
            }
        }
    })
}
