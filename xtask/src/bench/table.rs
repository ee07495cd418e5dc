//! Reads tab-separated values.

use anyhow::{Context, Result};

/// The table that `maxrec bench` prints, or another with tabs and a header.
pub(super) struct Table(pub(super) String);

impl Table {
    pub(super) fn column(&self, name: &str) -> Result<Vec<&str>> {
        let mut rows = self.0.lines().map(|line| line.split('\t'));
        let index = rows.next().and_then(|mut names| names.position(|found| found == name));
        let index = index.with_context(|| format!("the table has no column {name}"))?;
        rows.map(|mut row| row.nth(index).context("a row of the table is short")).collect()
    }

    pub(super) fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        self.column(name)?.into_iter().map(|number| Ok(number.parse()?)).collect()
    }

    pub(super) fn total(&self, name: &str) -> Result<f64> {
        Ok(self.numbers(name)?.into_iter().sum())
    }
}
