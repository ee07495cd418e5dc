//! The table of causes, and the files for a bug report.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use maxrec::{Profile, Setup, Stored};
use maxrec_formats::Program;
use serde::Serialize;

use super::cause::{Finding, Severity};
use crate::console::plain;
use crate::disasm;
use crate::input::Input;
use crate::output::{Contents, Outputs};
use crate::source::Source;

pub(super) const JSON_VERSION: u32 = 1;

#[derive(Serialize)]
struct Row<'a> {
    severity: Severity,
    cause: String,
    count: u64,
    /// The first program with this cause, and its whole message.
    first: String,
    #[serde(skip)]
    failed: Option<(&'a Input, Program)>,
}

#[derive(Default, Serialize)]
struct Counts {
    programs: u64,
    failed: u64,
    unread: u64,
}

#[derive(Default)]
pub(super) struct Summary<'a> {
    counts: Counts,
    rows: BTreeMap<(Severity, String), Row<'a>>,
}

#[derive(Serialize)]
pub(super) struct Report<'a> {
    #[serde(flatten)]
    counts: Counts,
    causes: Vec<Row<'a>>,
}

impl<'a> Summary<'a> {
    /// `unread` arguments could not be searched, which has been said already.
    pub(super) fn after_unread(unread: u64) -> Self {
        Self { counts: Counts { unread, ..Counts::default() }, ..Self::default() }
    }

    pub(super) fn add_program(&mut self, source: &Source<'a>, findings: Vec<Finding>) {
        self.counts.programs += 1;
        self.counts.failed += u64::from(findings.iter().any(|finding| finding.severity == Severity::Failure));
        let notes = source.program.notes.iter().map(|note| Finding::note(note));
        findings.into_iter().chain(notes).for_each(|finding| self.add(finding, Some(source)));
    }

    pub(super) fn add_unread(&mut self, error: &anyhow::Error) {
        self.counts.unread += 1;
        self.add(Finding::failure("a file, or a part of one, cannot be read", format!("{error:#}")), None);
    }

    fn add(&mut self, Finding { severity, cause, detail }: Finding, source: Option<&Source<'a>>) {
        let row = self.rows.entry((severity, cause)).or_insert_with_key(|(_, cause)| Row {
            severity,
            cause: cause.clone(),
            count: 0,
            first: source.map(|source| format!("{source}: ")).unwrap_or_default() + &detail,
            failed: source.filter(|_| severity == Severity::Failure).map(|source| (source.input, source.to_program())),
        });
        row.count += 1;
    }

    pub(super) fn finish(self) -> Report<'a> {
        let mut causes: Vec<_> = self.rows.into_values().collect();
        causes.sort_by_key(|row| (row.severity, Reverse(row.count)));
        Report { counts: self.counts, causes }
    }
}

impl Report<'_> {
    pub(super) fn has_failures(&self) -> bool {
        self.counts.failed + self.counts.unread > 0
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        for Row { severity, cause, count, first, .. } in &self.causes {
            text += &format!("{count:>7}  {:<8} {}\n", format!("{severity:?}").to_lowercase(), plain(cause));
            if *severity <= Severity::Slow {
                let place = first.strip_suffix(cause).and_then(|place| place.strip_suffix(": "));
                text += &format!("{:18}first: {}\n", "", plain(place.unwrap_or(first)));
            }
        }
        let Counts { programs, failed, unread } = self.counts;
        let unread = if unread > 0 { format!("; {unread} files or parts of files unread") } else { String::new() };
        text + &format!("{programs} checked: {} translated, {failed} failed{unread}\n", programs - failed)
    }

    /// The files of a failure have the number of its row.
    pub(super) fn save(&self, folder: &Path, profile: &Profile, outputs: &mut Outputs) -> Result<()> {
        outputs.allow(&[Contents::Request, Contents::Profile, Contents::Assembly]);
        for (number, row) in (1..).zip(&self.causes) {
            let Some((input, program)) = &row.failed else { continue };
            let mut setup = Setup::default();
            (setup.request, setup.guest) = (program.request.clone(), program.guest.clone());
            let (version, listing) = (env!("CARGO_PKG_VERSION"), disasm::text(program).unwrap_or_default());
            let again = format!("maxrec translate {number}.json --profile {number}.profile.json -o {number}.spv");
            let note = format!("// maxrec {version}: {}\n// {again}\n{listing}", plain(&row.first));
            for (extension, text) in [("json", setup.to_json()), ("profile.json", profile.to_json()), ("sass", note)] {
                outputs.write(input, &folder.join(format!("{number}.{extension}")), text.as_bytes())?;
            }
        }
        Ok(())
    }
}
