//! Lists each library's public interface, from the pages that rustdoc writes.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use crate::process::run;
use crate::workspace::{cargo, files_in, root, target};

/// What follows these on a page comes from the compiler or from other crates, and changes with them.
const NOT_OURS: [&str; 3] =
    ["id=\"synthetic-implementations\"", "id=\"blanket-implementations\"", "id=\"deref-methods"];
const IMPLEMENTORS: [&str; 2] = ["id=\"foreign-impls\"", "id=\"implementors\""];
/// The C interface has its header for a listing.
const UNLISTED: [&str; 2] = ["maxrec-capi", "maxrec-cli"];

/// Splits a page before the first of some marks.
fn before<'a>(page: &'a str, marks: &[&str]) -> (&'a str, &'a str) {
    page.split_at(marks.iter().filter_map(|mark| page.find(mark)).min().unwrap_or(page.len()))
}

struct Reader {
    declaration: Regex,
    markup: Regex,
    trait_name: Regex,
}

impl Reader {
    fn plain(&self, html: &str) -> String {
        let text = self.markup.replace_all(html, "").replace("&lt;", "<").replace("&gt;", ">").replace("&#39;", "'");
        let text = text.replace("&quot;", "\"").replace("&amp;", "&").split_whitespace().collect::<Vec<_>>().join(" ");
        text.replace("( ", "(").replace(", )", ")")
    }

    /// An item's declaration, its methods and its traits.
    fn item(&self, page: &str) -> String {
        let (own, _) = before(page, &NOT_OURS);
        let (inherent, of_traits) = own.split_once("id=\"trait-implementations\"").unwrap_or((own, ""));
        let declarations = |html| self.declaration.captures_iter(html).map(|found| self.plain(&found[1]));
        let (inherent, implementors) = before(inherent, &IMPLEMENTORS);
        let mut lines: Vec<_> = declarations(inherent).filter(|line| !line.starts_with("impl")).collect();
        // rustdoc lists these in no fixed order.
        let implementors: BTreeSet<_> = declarations(implementors).filter(|line| line.starts_with("impl")).collect();
        lines.extend(implementors);
        let traits = declarations(of_traits).filter_map(|line| Some(self.trait_name.captures(&line)?[1].to_owned()));
        let mut traits: Vec<_> =
            traits.filter(|name| !["StructuralPartialEq", "PublicFlags"].contains(&&**name)).collect();
        traits.sort();
        // The methods that bitflags makes change with its version.
        if traits.iter().any(|name| name == "Flags") {
            lines.retain(|line| !line.contains("fn "));
        }
        lines.extend((!traits.is_empty()).then(|| format!("implements {}", traits.join(", "))));
        lines.join("\n    ")
    }

    fn library(&self, folder: &Path) -> Result<String> {
        let mut listing = String::new();
        for path in files_in(folder) {
            let name = path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
            let (module, file) =
                name.rsplit_once('/').map_or((String::new(), &*name), |(module, file)| (format!("{module}::"), file));
            let ([_, item, "html"], page) = (&file.split('.').collect::<Vec<_>>()[..], fs::read_to_string(&path)?)
            else {
                continue;
            };
            if !page.contains("http-equiv=\"refresh\"") {
                // An item of another library is listed there.
                let is_own = page.contains(&format!("src/{}/", folder.file_name().unwrap_or_default().display()));
                listing +=
                    &format!("{module}{item}: {}\n", if is_own { self.item(&page) } else { "exported again".into() });
            }
        }
        Ok(listing)
    }
}

pub(crate) fn update(only_checks: bool) -> Result<()> {
    let pages = target()?.join("doc");
    let _ = fs::remove_dir_all(&pages);
    run(cargo()
        .args(["doc", "--locked", "--workspace", "--all-features", "--no-deps"])
        .env("RUSTDOCFLAGS", "-D warnings"))?;
    let reader = Reader {
        declaration: Regex::new(r#"(?s)class="(?:rust item-decl|code-header)">(.*?)</(?:pre|h3|h4)>"#)?,
        markup: Regex::new(r"(?s)<summary.*?</summary>|<[^>]*>|ⓘ")?,
        trait_name: Regex::new(r"^impl(?:<[^>]*>)? (.*?) for ")?,
    };
    for entry in fs::read_dir(root().join("crates"))? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if UNLISTED.contains(&&*name) {
            continue;
        }
        let (listing, path) =
            (reader.library(&pages.join(name.replace('-', "_")))?, root().join(format!("tests/interface/{name}.txt")));
        if !only_checks {
            fs::write(&path, &listing)?;
        }
        let stored = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let changed = stored.lines().zip(listing.lines()).find(|(old, new)| old != new);
        ensure!(
            stored.lines().eq(listing.lines()),
            "the interface of {name} has changed, first at {changed:?}; if no caller can break, run `cargo xtask interface`"
        );
    }
    Ok(())
}
