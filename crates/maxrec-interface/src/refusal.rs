//! A failed translation, as a cache remembers it.

use crate::{Error, Guest, Profile, Record, Request};

/// An error, with all that has led to it.
///
/// ```
#[doc = include_str!("example_setup.txt")]
/// let garbage = maxrec::Snapshot::new([0xff; 0x100]);
/// let refusal = translator.translate_or_refuse(&request, &garbage, &profile).unwrap_err();
/// assert!(refusal.holds(&request, &garbage, &profile) && !refusal.holds(&request, &guest, &profile));
/// assert_eq!(translator.replay(refusal.record()).unwrap_err(), *refusal.error());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub(crate) error: Error,
    pub(crate) record: Record,
    /// For each part of the program, whether the code region ended where the record's code does.
    pub(crate) is_cut_short: [bool; 2],
}

impl Refusal {
    /// Why the translation failed.
    pub fn error(&self) -> &Error {
        &self.error
    }

    /// All that was read until then, which may be code past the program's end. A replay fails in the same way.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Whether translating now would fail as it did then.
    pub fn holds(&self, request: &Request, guest: &dyn Guest, profile: &Profile) -> bool {
        let goes_on = |start: u32, known: usize| {
            start.checked_add(known as u32).is_some_and(|end| guest.read_code(end, &mut [0]) != 0)
        };
        let mut parts = request.starts().zip(&self.record.code).zip(self.is_cut_short);
        (&request.limits, profile) == (&self.record.request.limits, &self.record.profile)
            && self.record.holds(request, guest, profile)
            && !parts.any(|((start, code), was_cut_short)| was_cut_short && goes_on(start, code.0.len()))
    }
}
