//! Spreads work over threads, and takes the results in the order of the inputs.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::Result;

/// The flag of the commands that use every core.
#[derive(clap::Args)]
pub(crate) struct Workers {
    /// Threads to use [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

impl Workers {
    /// Calls `work` for each item with its thread's state, and `take` for each result, in order, on this thread.
    pub(crate) fn for_each<'a, T: Sync, S: Send, R: Send>(
        &self,
        items: &'a [T],
        state: impl Fn() -> Result<S>,
        work: impl Fn(&mut S, &'a T) -> R + Sync,
        mut take: impl FnMut(&'a T, R) -> Result<()>,
    ) -> Result<()> {
        let cores = thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        let count = self.jobs.unwrap_or(cores).get().min(items.len());
        let states = (0..count).map(|_| state()).collect::<Result<Vec<_>>>()?;
        let (next, work) = (&AtomicUsize::new(0), &work);
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for (mut state, sender) in states.into_iter().zip(vec![sender; count]) {
                thread::Builder::new().spawn_scoped(scope, move || {
                    loop {
                        let index = next.fetch_add(1, Ordering::Relaxed);
                        if items.get(index).is_none_or(|item| sender.send((index, work(&mut state, item))).is_err()) {
                            break;
                        }
                    }
                })?;
            }
            let (mut early, mut due) = (HashMap::new(), 0);
            for (index, result) in receiver {
                early.insert(index, result);
                while let Some(result) = early.remove(&due) {
                    take(&items[due], result)?;
                    due += 1;
                }
            }
            Ok(())
        })
    }
}
