//! The file of `--request`, which is merged into what each program's own file says.

use std::collections::HashMap;
use std::mem::{swap, take};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use maxrec::{Setup, Snapshot, Stored};
use maxrec_formats::Program;
use maxrec_interface::text;
use serde_json::Value;

/// How many merges are kept. Most programs of a folder or a cache say the same of themselves.
const MOST_REMEMBERED: usize = 256;

/// The guest's lists may be long, so they are kept out of the merge, and all programs share the file's.
pub(crate) struct RequestFile {
    /// The JSON merge patch, without the lists.
    patch: Value,
    /// The lists that the file gives.
    pub(crate) lists: Snapshot,
    /// Their names.
    listed: Vec<String>,
    merges: Mutex<HashMap<Setup, Setup>>,
}

/// Exchanges those of two guests' lists whose names are chosen.
fn swap_lists(one: &mut Snapshot, other: &mut Snapshot, mut is_chosen: impl FnMut(&str) -> bool) {
    macro_rules! each {
        ($($list:ident)*) => {$(
            if is_chosen(stringify!($list)) {
                swap(&mut one.$list, &mut other.$list);
            }
        )*};
    }
    each!(code constants draw_parameters textures handle_counts misaligned);
}

impl RequestFile {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        let mut guest = Setup::from_json(bytes)?.guest;
        let mut patch: Value = serde_json::from_str(&text::decode(bytes)?)?;
        let (mut lists, mut listed) = (Snapshot::default(), Vec::new());
        swap_lists(&mut guest, &mut lists, |name| {
            let is_listed = patch.get_mut("guest").and_then(|guest| guest.as_object_mut()?.remove(name)).is_some();
            listed.extend(is_listed.then(|| name.to_owned()));
            is_listed
        });
        Ok(Self { patch, lists, listed, merges: Mutex::default() })
    }

    fn has_list(&self, name: &str) -> bool {
        self.listed.iter().any(|listed| listed == name)
    }

    /// Gives a program all that the file says, but for [`lists`](Self::lists) of answers, where its own become empty.
    pub(crate) fn merge_into(&self, program: &mut Program) -> Result<()> {
        let (mut own, mut own_lists) = (Setup::default(), Snapshot::default());
        (own.request, own.guest) = (take(&mut program.request), take(&mut program.guest));
        swap_lists(&mut own.guest, &mut own_lists, |_| true);
        Setup { request: program.request, guest: program.guest, .. } = self.merged(own)?;
        swap_lists(&mut program.guest, &mut own_lists, |name| !self.has_list(name));
        if self.has_list("code") {
            program.guest.code.clone_from(&self.lists.code);
        }
        Ok(())
    }

    /// Makes a guest that [`merge_into`](Self::merge_into) has left stand alone.
    pub(crate) fn copy_lists_into(&self, guest: &mut Snapshot) {
        swap_lists(guest, &mut self.lists.clone(), |name| self.has_list(name));
    }

    fn merged(&self, own: Setup) -> Result<Setup> {
        let merges = || self.merges.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = merges().get(&own) {
            return Ok(known.clone());
        }
        let mut merged = serde_json::to_value(&own)?;
        json_patch::merge(&mut merged, &self.patch);
        let (merged, mut merges): (Setup, _) = (serde_json::from_value(merged)?, merges());
        if merges.len() == MOST_REMEMBERED {
            merges.clear();
        }
        Ok(merges.entry(own).or_insert(merged).clone())
    }
}
