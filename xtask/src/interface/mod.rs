//! `cargo xtask interface`: checks that Rust programs written against a release still build and run.

mod client;
mod items;
mod rustdoc;
mod semver;
mod types;

use anyhow::{Context, Result, ensure};

use crate::releases;
use crate::workspace::{root, target};

pub(crate) fn check() -> Result<()> {
    for release in releases::available("the Rust interface and examples")? {
        let tool = semver::Tool::find_or_install()?;
        let released = rustdoc::libraries(&release.source, &release.scratch.join("rustdoc"))?;
        let current = rustdoc::libraries(root(), &target()?.join("rustdoc"))?;
        let (mut pairs, mut breaks) = (Vec::new(), Vec::new());
        for old in &released {
            let name = &old.package.name;
            let new = current.iter().find(|new| new.package.name == *name);
            let new = new.with_context(|| format!("the library {name} is gone"))?;
            breaks.extend(tool.breaks(old, new)?);
            pairs.push((&old.items, &new.items));
        }
        breaks.extend(types::changed(&pairs).iter().map(|path| format!("the type of {path} has changed")));
        ensure!(breaks.is_empty(), "these break callers of release {}:\n{}", release.version, breaks.join("\n"));
        client::build_and_run(&release, &released)
            .with_context(|| format!("a program written against release {} fails", release.version))?;
    }
    Ok(())
}
