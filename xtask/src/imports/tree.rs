//! A crate's modules, and the resolution of paths among them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub(super) type Segments = Vec<String>;

#[derive(Default)]
pub(super) struct Module {
    pub(super) file: PathBuf,
    pub(super) parent: Option<usize>,
    pub(super) children: BTreeMap<String, usize>,
    pub(super) defined: BTreeSet<String>,
    /// The words within macro calls that stand for items. Any of them may be defined there.
    pub(super) maybe_defined: Option<BTreeSet<String>>,
    /// What each `use` binds, whether it exports that or not.
    pub(super) aliases: Vec<(String, Segments)>,
    pub(super) globs: Vec<Segments>,
    /// The paths of its code and of its private `use` declarations.
    pub(super) references: BTreeSet<Segments>,
}

#[derive(Clone, Copy)]
enum Definition {
    Module(usize),
    ItemOf(usize),
    External,
}

#[derive(Clone, Copy, PartialEq)]
struct Query<'a> {
    name: &'a str,
    /// A function may have the name of a module. Only the module can have segments after it.
    is_last: bool,
    /// Whether to trust `maybe_defined`.
    guesses: bool,
}

/// The lookups under way, since globs and aliases may lead back to themselves.
type Pending<'a> = Vec<(usize, Query<'a>)>;

/// The root is the first module.
#[derive(Default)]
pub(super) struct Tree(pub(super) Vec<Module>);

impl Tree {
    /// The names that each file takes from each other one.
    pub(super) fn imports(&self) -> BTreeMap<(&Path, &Path), BTreeSet<&str>> {
        let mut imports: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (index, module) in self.0.iter().enumerate() {
            for path in &module.references {
                if let (Definition::ItemOf(owner), name) = self.resolve(index, path, true, &mut Vec::new())
                    && self.0[owner].file != module.file
                {
                    imports.entry((&*module.file, &*self.0[owner].file)).or_default().insert(name);
                }
            }
        }
        imports
    }

    /// What a path leads to, and the segment that names it.
    fn resolve<'a>(
        &'a self,
        mut module: usize,
        path: &'a [String],
        ends: bool,
        pending: &mut Pending<'a>,
    ) -> (Definition, &'a str) {
        for (index, name) in path.iter().enumerate() {
            let query = Query { name, is_last: ends && index + 1 == path.len(), guesses: false };
            let found = match query.name {
                "crate" => Some(Definition::Module(0)),
                "self" => Some(Definition::Module(module)),
                "super" => self.0[module].parent.map(Definition::Module),
                _ if index == 0 => self.look_up(module, query, pending),
                // The module has this name for certain, so a macro has made it, or another crate.
                _ => (self.look_up(module, query, pending))
                    .or_else(|| self.look_up(module, Query { guesses: true, ..query }, pending))
                    .or_else(|| self.0[module].maybe_defined.as_ref().map(|_| Definition::ItemOf(module))),
            };
            match found.unwrap_or(Definition::External) {
                Definition::Module(inner) => module = inner,
                other => return (other, name),
            }
        }
        (Definition::Module(module), "")
    }

    fn look_up<'a>(&'a self, index: usize, query: Query<'a>, pending: &mut Pending<'a>) -> Option<Definition> {
        if pending.contains(&(index, query)) {
            return None;
        }
        pending.push((index, query));
        let module = &self.0[index];
        let child = module.children.get(query.name).copied().map(Definition::Module);
        let is_guessed = query.guesses && module.maybe_defined.iter().any(|words| words.contains(query.name));
        let item = (is_guessed || module.defined.contains(query.name)).then_some(Definition::ItemOf(index));
        let found = (child.filter(|_| !query.is_last).or(item))
            .or_else(|| {
                let (_, path) = module.aliases.iter().find(|(name, _)| name == query.name)?;
                Some(self.resolve(index, path, query.is_last, pending).0)
            })
            .or(child)
            .or_else(|| {
                // The path of a glob is not sought through the module's globs, which would take exponential time.
                let is_bound = |name: &String| {
                    ["crate", "self", "super"].contains(&&**name)
                        || module.children.contains_key(name)
                        || module.aliases.iter().any(|(alias, _)| alias == name)
                };
                let mut globs = module.globs.iter().filter(|path| path.first().is_some_and(is_bound));
                globs.find_map(|path| match self.resolve(index, path, false, pending).0 {
                    Definition::Module(source) => self.look_up(source, query, pending),
                    Definition::ItemOf(_) | Definition::External => None,
                })
            });
        pending.pop();
        found
    }
}
