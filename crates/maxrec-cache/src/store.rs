//! The file that keeps entries from run to run: a redb database with one table.

use std::fs::File;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use redb::backends::FileBackend;
use redb::{Builder, Database, ReadableDatabase, ReadableTable, TableDefinition, TableError};

use crate::Error;
use crate::entry::Entry;

const TABLE: TableDefinition<&[u8; 32], &[u8]> = TableDefinition::new("pipelines");
/// Each entry is read once, so pages are not worth keeping.
const CACHE_BYTES: usize = 4 << 20;

pub(crate) struct Store {
    path: PathBuf,
    /// After a failure, redb takes no more work until it is opened again.
    database: Option<Database>,
}

impl Store {
    /// Opens a store, or makes one if there is no file.
    pub(crate) fn create(path: &Path) -> Result<Self, Error> {
        if !path.exists() {
            guarded(path, || make_empty(path))?;
        }
        Self::open(path)
    }

    /// Opens a copy of a store, since opening may write. The copy has no name, so not even a kill leaves it behind.
    pub(crate) fn open_copy(path: &Path) -> Result<Self, Error> {
        guarded(path, || {
            let mut copy = tempfile::tempfile()?;
            if io::copy(&mut File::open(path)?, &mut copy)? == 0 {
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the file is empty").into());
            }
            Ok(Self { path: path.into(), database: Some(checking().create_with_backend(FileBackend::new(copy))?) })
        })
    }

    fn open(path: &Path) -> Result<Self, Error> {
        let mut store = Self { path: path.into(), database: None };
        store.with_database(|_| Ok(()))?;
        Ok(store)
    }

    fn with_database<T>(&mut self, work: impl FnOnce(&Database) -> Result<T, redb::Error>) -> Result<T, Error> {
        guarded(&self.path, || {
            let database = self.database.take().map_or_else(|| checking().open(&self.path), Ok)?;
            let result = work(&database)?;
            self.database = Some(database);
            Ok(result)
        })
    }

    /// When it returns, all of the entries are on the disk. If it fails or is cut off, none is.
    pub(crate) fn write(&mut self, entries: &[Entry]) -> Result<(), Error> {
        self.with_database(|database| {
            let transaction = database.begin_write()?;
            let mut table = transaction.open_table(TABLE)?;
            entries.iter().try_for_each(|(key, value)| table.insert(key, &value[..]).map(drop))?;
            drop(table);
            Ok(transaction.commit()?)
        })
    }

    /// Some of the entries that come after a key, or none at the end.
    pub(crate) fn read_after(&mut self, last: Option<[u8; 32]>, most: usize) -> Result<Vec<Entry>, Error> {
        self.with_database(|database| {
            let table = match database.begin_read()?.open_table(TABLE) {
                Err(TableError::TableDoesNotExist(_)) => return Ok(Vec::new()),
                table => table?,
            };
            let start = last.as_ref().map_or(std::ops::Bound::Unbounded, std::ops::Bound::Excluded);
            let entries = table.range((start, std::ops::Bound::Unbounded))?.take(most);
            entries.map(|entry| Ok(entry.map(|(key, value)| (*key.value(), value.value().to_vec()))?)).collect()
        })
    }
}

/// A kill while redb writes its first header would leave a file that never opens, so that happens under another name.
fn make_empty(path: &Path) -> Result<(), redb::Error> {
    let file = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |path| File::create_new(path))?;
    Database::create(file.path())?.close()?;
    match file.persist_noclobber(path) {
        Err(failed) if failed.error.kind() != io::ErrorKind::AlreadyExists => Err(failed.error.into()),
        _ => Ok(()),
    }
}

/// redb trusts a page unless it is asked to compare the checksums.
fn checking() -> Builder {
    let mut builder = Database::builder();
    builder.set_cache_size(CACHE_BYTES).set_check_integrity_on_open(true);
    builder
}

/// redb panics on some damage to the pages that it reads before any checksum.
fn guarded<T>(path: &Path, work: impl FnOnce() -> Result<T, redb::Error>) -> Result<T, Error> {
    let is_damage =
        |error: &io::Error| matches!(error.kind(), io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof);
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(result)) => Ok(result),
        Ok(Err(redb::Error::Io(error))) if !is_damage(&error) => Err(Error::Io(path.into(), error)),
        Ok(Err(redb::Error::DatabaseAlreadyOpen)) => Err(Error::InUse(path.into())),
        Ok(Err(error)) => Err(Error::Damaged(path.into(), error.to_string())),
        Err(_) => Err(Error::Damaged(path.into(), "its pages contradict each other".into())),
    }
}
