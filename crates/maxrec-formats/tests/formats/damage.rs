//! Damage gives errors that name the position, and spoils as little as the format allows.

use maxrec_formats::{Error, Format, Hints, Program, Programs, read, read_ryujinx};
use maxrec_interface::Stage;

use crate::samples::{self, all, hints};
use crate::writers;

/// The programs without their names, and the errors' messages.
fn outcome(programs: Result<Programs, Error>) -> (Vec<Program>, Vec<String>) {
    let (mut found, mut errors) = (Vec::new(), Vec::new());
    for item in programs.map_or_else(|error| vec![Err(error)], Iterator::collect) {
        match item {
            Ok(mut program) => {
                program.name = None;
                found.push(program);
            }
            Err(error) => errors.push(error.to_string()),
        }
    }
    (found, errors)
}

#[test]
fn a_cut_yuzu_cache_yields_every_whole_record() {
    let pipelines = samples::pipelines();
    let (file, ends) = (writers::yuzu(18, &pipelines), [0, 1, 2, 3].map(|n| writers::yuzu(18, &pipelines[..n]).len()));
    let (whole, _) = outcome(read(file.clone(), Hints::default()));
    for length in 0..file.len() {
        let (found, errors) = outcome(read(file[..length].to_vec(), Hints::default()));
        let records = ends[1..].iter().filter(|&&end| end <= length).count();
        assert_eq!(found, whole[..pipelines[..records].concat().len()]);
        assert_eq!(errors.len(), usize::from(!ends.contains(&length)));
        if length > ends[records] {
            assert_eq!(errors, [format!("record {records}, at byte {} of the cache: it is cut short", ends[records])]);
        }
    }
}

#[test]
fn a_cut_ryujinx_cache_yields_every_whole_record() {
    let pipelines = samples::pipelines();
    for packing in 0..3 {
        let files = writers::ryujinx(&pipelines, packing);
        let first_record = writers::ryujinx(&pipelines[..1], packing);
        let (whole, _) = outcome(read_ryujinx(files.clone()));
        for (part, length) in (0..4).flat_map(|part| (0..files[part].len()).map(move |length| (part, length))) {
            let mut cut = files.clone();
            cut[part].truncate(length);
            let (found, errors) = outcome(read_ryujinx(cut));
            assert!(found.iter().all(|program| whole.contains(program)));
            assert!(length < first_record[part].len() || found.starts_with(&whole[..2]));
            assert!(found == whole || !errors.is_empty() || part == 2 && length % 8 == 0);
        }
    }
}

#[test]
fn reading_goes_on_after_a_damaged_record_if_it_can() {
    let mut files = writers::ryujinx(&samples::pipelines(), 1);
    files[3][0] = 9;
    let (found, errors) = outcome(read_ryujinx(files));
    assert_eq!(
        (found.len(), &errors[..]),
        (2, &["record 0, at byte 0 of shared.data: its compression is unknown".into()][..])
    );

    let mut pipelines = samples::pipelines();
    pipelines[0].push(samples::fragment());
    let (found, errors) = outcome(read(writers::yuzu(11, &pipelines), Hints::default()));
    assert_eq!(found.len(), 2);
    assert_eq!(errors, ["record 0, at byte 12 of the cache: its stages do not make a pipeline"]);
}

#[test]
fn other_versions_and_false_sizes_are_refused() {
    let (_, errors) = outcome(read(writers::yuzu(19, &[]), Hints::default()));
    assert_eq!(errors, ["the cache has version 19, but the versions that can be read are 11 to 18"]);
    let mut file = writers::yuzu(11, &samples::pipelines());
    file[23] = 0x40;
    assert!(outcome(read(file, Hints::default())).1[0].ends_with("past the limit of 8 MiB"));
}

#[test]
fn a_small_cache_cannot_unpack_without_bound() {
    let mut large = samples::compute();
    large.guest.code.resize(8 << 20, 0);
    let mut files = writers::ryujinx(&[vec![large]], 1);
    assert_eq!(all(read_ryujinx(files.clone())).len(), 1);
    files[2].extend([0; 8 * 100]);
    let items: Vec<_> = read_ryujinx(files).unwrap().map(|item| item.map(drop)).collect();
    assert!(items.len() < 100);
    assert!(items.last().unwrap().as_ref().unwrap_err().to_string().ends_with("4,096 times its size"));
}

#[test]
fn changed_bytes_give_programs_or_errors() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut damage = |mut bytes: Vec<u8>| {
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..bytes.len());
            bytes[at] = if rng.bool() { rng.u8(..) } else { 0xff };
        }
        bytes
    };
    let pipelines = samples::pipelines();
    let [control, blob] = writers::nvn(&samples::compute());
    let singles = [writers::yuzu(18, &pipelines), [&control[..], &blob].concat(), blob, samples::fragment().guest.code];
    let caches = [0, 1, 2].map(|packing| writers::ryujinx(&pipelines, packing));
    for iteration in 0..2400 {
        let mut files = caches[iteration % 3].clone();
        files[iteration % 4] = damage(files[iteration % 4].clone());
        for (found, errors) in
            [read_ryujinx(files), read(damage(singles[iteration % 4].clone()), Hints::default())].map(outcome)
        {
            assert!((1..=18).contains(&(found.len() + errors.len())));
        }
    }
}

#[test]
fn any_bytes_get_a_header_when_said_to_be_code() {
    let mut rng = fastrand::Rng::with_seed(1);
    for stage in Stage::ALL.repeat(20) {
        let code = Vec::from_iter(std::iter::repeat_with(|| rng.u8(..)).take(16 << 10));
        let found = all(read(code, hints(|it| (it.format, it.stage) = (Some(Format::Code), Some(stage)))));
        assert_eq!(found[0].request.stage, stage);
    }
}
