//! The programs of one file, in its order.

use std::iter::FusedIterator;
use std::{fmt, vec};

use crate::cache::Cache;
use crate::{Error, Format, Program};

/// The programs of a file. A cache is read one record at a time, as they are asked for.
///
/// A damaged record gives one error. The records after it follow if the format has a way to find them.
pub struct Programs {
    format: Format,
    /// The rest of the file's programs, or of the current record's.
    ready: vec::IntoIter<Program>,
    /// How many programs a file that is not a cache has.
    count: usize,
    cache: Option<Box<dyn Cache>>,
    record: u64,
}

impl Programs {
    pub(crate) fn new(format: Format, programs: Vec<Program>) -> Self {
        Self { format, count: programs.len(), ready: programs.into_iter(), cache: None, record: 0 }
    }

    pub(crate) fn of_cache(format: Format, cache: impl Cache + 'static) -> Self {
        Self { cache: Some(Box::new(cache)), ..Self::new(format, Vec::new()) }
    }

    /// The file's format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The programs of a cache's next record or of the next variation, in the order of their stages. In any other file, each stands alone.
    pub fn next_pipeline(&mut self) -> Option<Result<Vec<Program>, Error>> {
        let first = self.next()?;
        let rest = if self.cache.is_some() { self.ready.len() } else { 0 };
        Some(first.map(|first| [first].into_iter().chain(self.ready.by_ref().take(rest)).collect()))
    }

    /// The share of the file that has been read, from 0 to 1. For a cache in a pipe it is 0 until the end.
    pub fn progress(&self) -> f64 {
        let (done, all) = match &self.cache {
            Some(cache) => cache.progress(),
            None => (self.count.saturating_sub(self.ready.len()) as u64, self.count as u64),
        };
        if done >= all { 1.0 } else { done as f64 / all as f64 }
    }
}

impl Iterator for Programs {
    type Item = Result<Program, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 {
            let cache = self.cache.as_mut()?;
            if cache.is_finished() {
                self.cache = None;
                return None;
            }
            let record = self.record;
            self.record += 1;
            let mut programs = match cache.read_record(record) {
                Ok(programs) => programs,
                Err(error) => return Some(Err(error)),
            };
            if record > 0 || programs.len() > 1 || !cache.is_finished() {
                for program in &mut programs {
                    program.name = Some(format!("{record}.{}", program.request.stage));
                }
            }
            self.ready = programs.into_iter();
        }
        self.ready.next().map(Ok)
    }
}

impl FusedIterator for Programs {}

impl fmt::Debug for Programs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Programs").field("format", &self.format).field("record", &self.record).finish_non_exhaustive()
    }
}
