//! Takes `bench --repeats N FILE...`, and prints the sizes that `maxrec bench` does.

use std::error::Error;
use std::hint::black_box;
use std::io::{self, Write};

use maxrec::{Profile, Translator};
use maxrec_formats::dksh;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut arguments, mut output) = (std::env::args().skip(3), io::stdout());
    let repeats: u32 = arguments.next().ok_or("the number of repeats is missing")?.parse()?;
    let (mut translator, profile) = (Translator::new(), Profile::desktop());
    writeln!(output, "path\tmaxwell_instructions\tspirv_words")?;
    for path in arguments {
        for program in dksh::read(&std::fs::read(&path)?)? {
            let mut sizes = (0, 0);
            for _ in 0..repeats {
                let translation = black_box(translator.translate(&program.request, &program.guest, &profile)?);
                sizes = (translation.reflection.instructions, translation.words.len());
            }
            writeln!(output, "{path}\t{}\t{}", sizes.0, sizes.1)?;
        }
    }
    Ok(())
}
