//! Spreads work over threads, and takes the results in the order of the inputs.

use std::collections::HashMap;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, mpsc};
use std::thread;

use anyhow::Result;

use crate::interrupts;

/// The items for each thread that may be started before an earlier one is taken. This bounds the memory.
const AHEAD: usize = 64;
const MOST_THREADS: usize = 256;

/// The flag of the commands that use every core.
#[derive(clap::Args)]
pub(crate) struct Workers {
    /// Threads to use [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

impl Workers {
    /// Calls `work` for each item with its thread's state, and `take` for each result, in order, on this thread.
    pub(crate) fn for_each<T, S: Send, R: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        state: impl Fn() -> Result<S>,
        work: impl Fn(&mut S, T) -> R + Sync,
        mut take: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        let cores = thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        let count = self.jobs.unwrap_or(cores).get().min(items.size_hint().1.unwrap_or(MOST_THREADS));
        let states = (0..count).map(|_| state()).collect::<Result<Vec<_>>>()?;
        let (permits, permitted) = mpsc::channel();
        let queue = Mutex::new(items.fuse().enumerate().zip(permitted));
        let (next, work) = (|| Some(queue.lock().ok()?.next()?.0), &work);
        thread::scope(|scope| {
            // Once this is dropped, on any way out, the threads end.
            let permits = permits;
            let permit = |count| (0..count).for_each(|_| _ = permits.send(()));
            let (sender, receiver) = mpsc::channel();
            for (mut state, sender) in states.into_iter().zip(vec![sender; count]) {
                interrupts::deferred(|| {
                    thread::Builder::new().spawn_scoped(scope, move || {
                        std::iter::from_fn(next).try_for_each(|(index, item)| {
                            let result = catch_unwind(AssertUnwindSafe(|| work(&mut state, item)));
                            sender.send((index, result)).ok()
                        })
                    })
                })?;
            }
            permit(AHEAD * count);
            let (mut early, mut due) = (HashMap::new(), 0);
            for (index, result) in receiver {
                early.insert(index, result);
                while let Some(result) = early.remove(&due) {
                    // A result that never came would hold up all the others.
                    take(result.unwrap_or_else(|panic| resume_unwind(panic)))?;
                    due += 1;
                    permit(1);
                }
            }
            Ok(())
        })
    }
}
