//! The store, through kills, a full disk and damage.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use maxrec::{Profile, Translator};
use maxrec_cache::{Cache, Error};
use maxrec_pipeline::{Linking, Pipeline};
use tempfile::TempDir;

use crate::{assembled, variant};

/// Set for a process that writes: the store, and the first variant.
const WRITES: [&str; 2] = ["MAXREC_STORE", "MAXREC_FIRST"];

fn place() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shaders.maxrec");
    (folder, path)
}

fn fill(path: &Path, count: u32) {
    let cache = Cache::open(path, Profile::desktop()).unwrap();
    (0..count)
        .for_each(|number| drop(cache.pipeline(&mut Translator::new(), &variant(number), Linking::Forward).unwrap()));
}

fn warm(path: &Path, profile: Profile) -> Result<Cache, Error> {
    let cache = Cache::open(path, profile)?;
    cache.warm_up(|| Translator::new().verifying(false)).map(|_| cache)
}

/// Whether a cache has a variant, which must then be right.
fn has(cache: &Cache, number: u32) -> bool {
    let programs = variant(number);
    let expected =
        || Pipeline::translate(&mut Translator::new(), &programs, Linking::Forward, cache.profile()).unwrap().digest();
    cache.find(&programs, Linking::Forward).inspect(|found| assert_eq!(found.digest(), expected())).is_some()
}

#[test]
fn a_store_serves_any_host_and_can_be_shared() {
    let ((_folder, path), (_other, own)) = (place(), place());
    fill(&path, 300);
    let cache = Cache::open(&path, Profile::desktop()).unwrap();
    assert!(cache.pipeline(&mut Translator::new(), &assembled(".word 0xffffffffffffffff"), Linking::Forward).is_err());
    assert!(matches!(Cache::open(&path, Profile::desktop()), Err(Error::InUse(_))));
    drop(cache);

    let (before, cache) = (fs::read(&path).unwrap(), Cache::open(&own, Profile::mobile()).unwrap());
    let loaded = cache.merge(&path, Translator::new).unwrap();
    assert_eq!([loaded.translated, loaded.refused, loaded.unreadable], [300, 1, 0]);
    drop(cache);
    let cache = warm(&own, Profile::minimal()).unwrap();
    assert!((0..300).all(|number| has(&cache, number)) && fs::read(&path).unwrap() == before);
}

#[test]
fn a_file_that_is_no_store_is_named_and_left_alone() {
    let (_folder, path) = place();
    fs::write(&path, "my notes").unwrap();
    let error = Cache::open(&path, Profile::desktop()).unwrap_err();
    assert!(matches!(error, Error::Damaged(..)) && error.to_string().contains("shaders.maxrec"), "{error}");
    assert_eq!(fs::read(&path).unwrap(), b"my notes");
}

#[test]
fn a_store_of_version_1_opens() {
    let (_folder, path) = place();
    let mut file = brotli::Decompressor::new(&include_bytes!("store.1.br")[..], 4096);
    std::io::copy(&mut file, &mut fs::File::create(&path).unwrap()).unwrap();
    let cache = warm(&path, Profile::desktop()).unwrap();
    assert!((0..3).all(|number| has(&cache, number)));
}

/// In the process that the other tests start, this commits variants and prints how many are safe, until it fails.
#[allow(clippy::exit, reason = "the status tells the test which error it was")]
fn write_if_asked() {
    let [Ok(path), Ok(first)] = WRITES.map(env::var) else { return };
    let (cache, mut translator) = (Cache::open(path, Profile::desktop()).unwrap(), Translator::new());
    for number in first.parse().unwrap()..100_000 {
        cache.pipeline(&mut translator, &variant(number), Linking::Forward).unwrap();
        match cache.commit() {
            Ok(()) => println!("\ncommitted {}", number + 1),
            Err(error) => std::process::exit(if matches!(error, Error::Io(..)) { 28 } else { 1 }),
        }
    }
}

fn writer(mut command: Command, test: &str, path: &Path, first: u32) -> std::process::Child {
    command.args(["--exact", test, "--nocapture"]).env(WRITES[0], path).env(WRITES[1], first.to_string());
    command.stdout(Stdio::piped()).spawn().unwrap()
}

fn counts(child: &mut std::process::Child) -> impl Iterator<Item = u32> + use<> {
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.filter_map(|line| line.ok()?.strip_prefix("committed ")?.parse().ok())
}

#[test]
fn a_kill_loses_nothing_that_was_committed() {
    write_if_asked();
    let (mut random, mut total) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..20 {
        let ((_folder, path), mut committed) = (place(), 0);
        for _ in 0..10 {
            let own = Command::new(env::current_exe().unwrap());
            let mut child = writer(own, "store::a_kill_loses_nothing_that_was_committed", &path, committed);
            let mut counts = counts(&mut child);
            // Some are killed while they make or repair the store, and the rest while they write.
            let first = (random.u8(..4) != 0).then(|| counts.next().unwrap());
            thread::sleep(Duration::from_micros(random.u64(..10_000)));
            child.kill().unwrap();
            child.wait().unwrap();
            committed = counts.chain(first).fold(committed, u32::max);
        }
        let cache = warm(&path, Profile::desktop()).unwrap();
        assert!((0..committed).all(|number| has(&cache, number)));
        total += committed;
    }
    assert!(total > 100);
}

#[cfg(unix)]
#[test]
fn a_full_disk_loses_nothing_that_was_committed() {
    write_if_asked();
    let (_folder, path) = place();
    fill(&path, 1);
    // A limit on the size of files refuses a write as a full disk does.
    let (mut shell, blocks) = (Command::new("sh"), fs::metadata(&path).unwrap().len().max(2 << 20) / 512);
    shell
        .args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" \"$@\"")])
        .arg(env::current_exe().unwrap());
    let mut child = writer(shell, "store::a_full_disk_loses_nothing_that_was_committed", &path, 1);
    let committed = counts(&mut child).last().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(28));
    let cache = warm(&path, Profile::desktop()).unwrap();
    assert!((0..committed).all(|number| has(&cache, number)));
}

#[test]
fn damage_gives_an_error_or_sound_entries() {
    let ((_folder, path), mut random, mut outcomes) = (place(), fastrand::Rng::with_seed(3), [0; 2]);
    fill(&path, 20);
    let sound = fs::read(&path).unwrap();
    let used: Vec<_> = (0..sound.len()).filter(|&at| sound[at] != 0 && sound[at] != 0xff).collect();
    for round in 0..300 {
        let (mut bytes, at) = (sound.clone(), used[random.usize(..if round % 3 == 0 { 200 } else { used.len() })]);
        match round % 7 {
            0 => bytes.truncate(at),
            1 => bytes[at & !511..][..512].fill(random.u8(..)),
            _ => bytes[at] ^= 1 << random.u8(..8),
        }
        fs::write(&path, bytes).unwrap();
        match warm(&path, Profile::desktop()) {
            Ok(cache) => assert_eq!((0..20).filter(|&number| has(&cache, number)).count(), cache.pipelines().len()),
            Err(error) => {
                assert!(matches!(error, Error::Damaged(..)), "{error}");
                outcomes[0] += 1;
            }
        }
        outcomes[1] += 1;
    }
    assert!(outcomes[0] > 0 && outcomes[0] < outcomes[1], "{outcomes:?}");
}
