//! Translates a shader file into a SPIR-V file. Unlike the `maxrec` command, it builds without naga and Vulkan.

#![allow(clippy::print_stdout, reason = "this is a program")]

use std::path::PathBuf;
use std::{env, fs};

use maxrec::{Profile, Translator};
use maxrec_formats::Hints;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths = Vec::from_iter(env::args_os().skip(1).map(PathBuf::from));
    let [input, output] = &paths[..] else { return Err("give a shader file and an output file".into()) };

    let programs: Vec<_> = maxrec_formats::open(input, Hints::default())?.take(2).collect::<Result<_, _>>()?;
    let [program] = &programs[..] else { return Err("the file must hold one program".into()) };
    let translation = Translator::new().translate(&program.request, &program.guest, &Profile::desktop())?;

    fs::write(output, Vec::from_iter(translation.words.iter().flat_map(|word| word.to_le_bytes())))?;
    println!("wrote {} words of SPIR-V to {}", translation.words.len(), output.display());
    Ok(())
}
