//! What a look-up finds, and what it costs in questions.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use maxrec::{Guest, Profile, Snapshot, Translator};
use maxrec_cache::Cache;
use maxrec_pipeline::{Linking, Pipeline};

use crate::{Programs, assembled, variant};

#[test]
fn it_gives_what_a_translation_would_among_programs_that_are_nearly_alike() {
    let (mut random, cache, mut translator) =
        (fastrand::Rng::with_seed(1), Cache::new(Profile::desktop()), Translator::new());
    let lines = [
        "MOV32I R0, 1",
        "MOV32I R0, 2",
        "EXIT",
        "@P0 EXIT",
        "TEXS R2, R0, R0, R1, 0x8, 2D, RGBA",
        ".word 0xffffffffffffffff",
    ];
    let mut known: Vec<(Programs, Arc<Pipeline>)> = Vec::new();
    for _ in 0..1500 {
        let body: Vec<_> = (0..random.usize(..5)).map(|_| lines[random.usize(..lines.len())]).collect();
        let end = if random.u8(..8) == 0 { "" } else { "EXIT" };
        let mut programs = assembled(&format!(".stage fragment; .targets 0xf; NOP; {}; {end}", body.join(";")));
        let (request, guest) = &mut programs[0];
        (request.address, request.bindings.set, request.state.early_tests) =
            (8 * random.u32(..3), random.u32(..2), random.bool());
        guest.code.splice(..0, vec![0; request.address as usize]);
        guest.handle_slot = Some(random.u8(..3));

        let expected = Pipeline::translate(&mut translator, &programs, Linking::Forward, cache.profile());
        let found = cache.pipeline(&mut translator, &programs, Linking::Forward);
        assert_eq!(found.clone().map(|it| (it.record(), it.digest())), expected.map(|it| (it.record(), it.digest())));
        known.extend(found.map(|pipeline| (programs, pipeline)));
    }
    assert!(known.len() > 700 && cache.pipelines().len() < known.len());
    assert!(
        known
            .iter()
            .all(|(programs, pipeline)| Arc::ptr_eq(&cache.find(programs, Linking::Forward).unwrap(), pipeline))
    );
}

struct Counting<'a>(&'a Snapshot, Cell<u32>);

impl Guest for Counting<'_> {
    fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
        self.1.update(|count| count + 1);
        self.0.read_code(address, buffer)
    }
}

#[test]
fn a_hit_compares_one_record_however_many_there_are() {
    let (cache, mut translator) = (Cache::new(Profile::desktop()), Translator::new());
    (0..2000).for_each(|number| drop(cache.pipeline(&mut translator, &variant(number), Linking::Forward).unwrap()));
    for [(request, guest)] in [0, 999, 1999].map(variant) {
        let programs = [(request, Counting(&guest, Cell::new(0)))];
        assert!(cache.find(&programs, Linking::Forward).is_some());
        assert!(programs[0].1.1.get() <= 3);
    }
    assert!(cache.find(&variant(2000), Linking::Forward).is_none());
}

#[test]
fn a_refusal_is_remembered_only_while_it_holds() {
    static RUNS: AtomicU32 = AtomicU32::new(0);
    let count = |_: &mut maxrec::ir::Function, _: &maxrec::Context| {
        RUNS.fetch_add(1, Ordering::Relaxed);
        Ok(())
    };
    let (cache, mut translator) =
        (Cache::new(Profile::portable()), Translator::new().with_pass("structure", "count", count).unwrap());
    let mut get = |programs: &Programs| cache.pipeline(&mut translator, programs, Linking::AsGiven).map(drop);
    let geometry =
        assembled(".stage geometry; .output_topology points; .max_output_vertices 1; .threads_per_primitive 1; EXIT");
    assert!(get(&geometry).is_err() && get(&geometry) == get(&geometry));
    assert_eq!(RUNS.load(Ordering::Relaxed), 1);

    let whole = assembled("NOP; NOP; NOP; NOP; EXIT");
    let (mut short, mut limited) = (whole.clone(), whole.clone());
    short[0].1.code.truncate(32);
    limited[0].0.limits.instructions = 1;
    assert!(get(&short).is_err() && get(&limited).is_err() && get(&whole).is_ok());
}
