//! What `cargo xtask bench cache` runs: `measure fill|hit VARIANTS STORE FILE.dksh...`.
//!
//! Each file gives many programs, which differ in a scheduling word. Each of those has five variants, which differ
//! in their bindings.

#![allow(clippy::print_stdout, reason = "the figures are the result")]

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use maxrec::{Profile, Request, Snapshot, Translator};
use maxrec_cache::Cache;
use maxrec_formats::{Program, dksh};
use maxrec_isa::Header;
use maxrec_pipeline::Linking;

const VARIANTS_OF_A_PROGRAM: usize = 5;
/// The pipelines that a frame uses, which come from all over the cache.
const FRAME: usize = 500;

fn variant(files: &[Program], number: usize) -> [(Request, Snapshot); 1] {
    let program = number / VARIANTS_OF_A_PROGRAM;
    let Program { mut request, mut guest, .. } = files[program % files.len()].clone();
    let first_word = Header::bytes_in(request.stage) as usize;
    // Half of them differ only well into their code.
    let place = first_word + if program % 2 == 1 { 64 } else { 0 };
    guest.code[place..][..4].copy_from_slice(&(program as u32).to_le_bytes());
    request.bindings.first = (number % VARIANTS_OF_A_PROGRAM) as u32;
    [(request, guest)]
}

/// The microseconds for each of some items, in the best of several rounds.
fn timed<T>(items: &[T], mut work: impl FnMut(&T)) -> f64 {
    let rounds = (0..20).map(|_| {
        let start = Instant::now();
        items.iter().for_each(&mut work);
        start.elapsed().as_secs_f64() * 1e6 / items.len() as f64
    });
    rounds.fold(f64::INFINITY, f64::min)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [task, count, store, paths @ ..] = &arguments[..] else { return Err("too few arguments".into()) };
    let (count, profile, mut translator, mut files) =
        (count.parse()?, Profile::desktop(), Translator::new(), Vec::new());
    for path in paths {
        files.extend(dksh::read(&std::fs::read(path)?)?);
    }

    let start = Instant::now();
    let cache = Cache::open(store, profile.clone())?;
    if task == "fill" {
        for number in 0..count {
            cache.pipeline(&mut translator, &variant(&files, number), Linking::Forward)?;
            if number % 1000 == 999 {
                cache.commit()?;
            }
        }
        drop(cache);
        println!(
            "{count} variants: stored in {:.1?}, as {:.0} MB",
            start.elapsed(),
            std::fs::metadata(store)?.len() as f64 / 1e6
        );
        return Ok(());
    }
    let (opening, loaded) = (start.elapsed(), cache.warm_up(Translator::new)?);
    println!("{} variants: opened in {opening:.0?}, warmed up in {:.0?}", loaded.translated, start.elapsed() - opening);

    // The same programs at any size, so that sizes can be compared.
    let round = files.len() * VARIANTS_OF_A_PROGRAM;
    let frame: Vec<_> =
        (0..FRAME).map(|at| variant(&files, at % round + round * (at * 7919 % (count / round)))).collect();
    if frame.iter().any(|programs| cache.find(programs, Linking::Forward).is_none()) {
        return Err("a variant is not in the cache".into());
    }
    let hit = timed(&frame, |programs| drop(black_box(cache.find(programs, Linking::Forward))));
    let translation =
        timed(&frame, |[(request, guest)]| drop(black_box(translator.translate(request, guest, &profile))));
    println!("  a hit takes {hit:.2} µs, and a translation {translation:.1} µs: {:.1}%", 100.0 * hit / translation);
    Ok(())
}
