//! What must hold of every translation.

use std::sync::LazyLock;

use maxrec::{Error, ErrorKind, Guest, Profile, Record, Request, Snapshot, Translation, Translator};

use crate::choices::Choices;
use crate::made::{Made, Output};

/// It takes every pass, so that it would show anything that an error has left behind.
const PROBE: &str = "
    S2R R0, SR_TID.X; MOV R2, c[0][0x140]; MOV R3, c[0][0x144]; PBK end
    head: @P0 BRK; LDC R1, c[3][R0]; TEX.B.LZ R0, R0, R1, 2D, 1; ISETP.LT.AND P0, PT, R0, R1, PT; BRA head
    end: STG.E [R2], R0; EXIT";

static PROBED: LazyLock<(Request, Snapshot, Translation)> = LazyLock::new(|| {
    let listing = maxrec_isa::assemble(PROBE).expect("the probe assembles");
    let translation = Translator::new().translate(&listing.request, &listing.snapshot(), &Profile::desktop());
    (listing.request.clone(), listing.snapshot(), translation.expect("the probe translates"))
});

pub(crate) fn assert_no_bug(error: &Error) {
    assert!(!matches!(error.kind(), ErrorKind::Bug { .. } | ErrorKind::PassOrder { .. }), "{error}");
}

pub(crate) fn translate(request: &Request, guest: &dyn Guest, profile: Profile, choices: &mut Choices) -> Made {
    let mut translator = Translator::new();
    let made = translator.translate(request, guest, &profile).inspect_err(assert_no_bug).ok();
    match &made {
        _ if !choices.one_in(4) => {}
        Some(translation) => {
            assert!(translation.record.holds(request, guest, &profile), "the record does not hold");
            let again = translator.replay(&translation.record).expect("the record replays");
            assert!((again.words, again.reflection) == (translation.words.clone(), translation.reflection.clone()));
        }
        None => {
            let (request, guest, expected) = &*PROBED;
            let probed = translator.translate(request, guest, &Profile::desktop());
            assert!(probed.as_ref() == Ok(expected), "an error has changed the next translation");
        }
    }
    Some(Output::new(vec![made?], profile))
}

/// Cuts a request from a file down to what a fuzzer can afford.
pub(crate) fn make_affordable(request: &mut Request) {
    request.limits = Default::default();
    request.limits.work = 20_000;
    // The caller answers for these.
    (request.extras, request.bindings) = Default::default();
}

pub(crate) fn translate_stored(mut request: Request, guest: &dyn Guest, profile: Profile) -> Made {
    make_affordable(&mut request);
    translate(&request, guest, profile, &mut Choices::new(&[]))
}

pub(crate) fn replay(record: &Record) -> Made {
    translate_stored(record.request().clone(), &record.guest(), record.profile().clone())
}
