//! Reads what each module of a crate defines and names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, ExprLit, Item, ItemMod, Lit, UseTree, Visibility};

use super::tree::{Module, Segments, Tree};

const DEFINING: [&str; 8] = ["const", "enum", "fn", "static", "struct", "trait", "type", "union"];

/// Gives a file's text, if there is such a file.
type Read<'a> = &'a dyn Fn(&Path) -> Option<String>;

pub(super) fn read_crate(root: &Path, read: Read) -> Result<Tree> {
    let mut tree = Tree::default();
    let module = Module { file: root.into(), ..Module::default() };
    add_module(&mut tree, module, &items_of(root, read)?, &root.with_file_name(""), read)?;
    Ok(tree)
}

fn items_of(file: &Path, read: Read) -> Result<Vec<Item>> {
    let text = read(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(syn::parse_file(&text).with_context(|| format!("cannot parse {}", file.display()))?.items)
}

/// Adds a module and those within it, whose files lie in `folder`.
fn add_module(tree: &mut Tree, module: Module, items: &[Item], folder: &Path, read: Read) -> Result<usize> {
    let (index, file) = (tree.0.len(), module.file.clone());
    tree.0.push(module);
    for item in items {
        let (attributes, name) = heading(item);
        if attributes.iter().any(is_cfg_test) {
            continue;
        }
        let Item::Mod(child) = item else {
            tree.0[index].defined.extend(name.map(ToString::to_string));
            add_item(&mut tree.0[index], item);
            continue;
        };
        let folder = folder.join(child.ident.to_string());
        let (file, items) = match &child.content {
            Some((_, items)) => (file.clone(), items),
            None => {
                let flat = Some(folder.with_extension("rs")).filter(|flat| read(flat).is_some());
                let stated = stated_path(child).map(|path| file.with_file_name(path));
                let file = stated.or(flat).unwrap_or(folder.join("mod.rs"));
                (file.clone(), &items_of(&file, read)?)
            }
        };
        let added = add_module(tree, Module { file, parent: Some(index), ..Module::default() }, items, &folder, read)?;
        tree.0[index].children.insert(child.ident.to_string(), added);
    }
    Ok(index)
}

fn add_item(module: &mut Module, item: &Item) {
    if let Item::Macro(call) = item
        && call.ident.is_none()
    {
        let words: Vec<_> = flatten(call.mac.tokens.clone()).iter().map(ToString::to_string).collect();
        let defining = words.array_windows().filter(|[keyword, _]| DEFINING.contains(&&**keyword));
        module.defined.extend(defining.map(|[_, name]| name.clone()));
        module.maybe_defined.get_or_insert_default().extend(words);
    }
    let mut visitor = Paths { module, paths: Vec::new(), locals: BTreeSet::new() };
    visitor.visit_item(item);
    let Paths { paths, locals, .. } = visitor;
    module.references.extend(paths.into_iter().filter(|path| !matches!(&path[..], [name] if locals.contains(name))));
}

/// An item's attributes, and the name that it defines.
fn heading(item: &Item) -> (&[Attribute], Option<&syn::Ident>) {
    match item {
        Item::Const(it) => (&it.attrs, Some(&it.ident)),
        Item::Enum(it) => (&it.attrs, Some(&it.ident)),
        Item::Fn(it) => (&it.attrs, Some(&it.sig.ident)),
        Item::Impl(it) => (&it.attrs, None),
        Item::Macro(it) => (&it.attrs, it.ident.as_ref()),
        Item::Mod(it) => (&it.attrs, Some(&it.ident)),
        Item::Static(it) => (&it.attrs, Some(&it.ident)),
        Item::Struct(it) => (&it.attrs, Some(&it.ident)),
        Item::Trait(it) => (&it.attrs, Some(&it.ident)),
        Item::Type(it) => (&it.attrs, Some(&it.ident)),
        Item::Union(it) => (&it.attrs, Some(&it.ident)),
        Item::Use(it) => (&it.attrs, None),
        _ => (&[], None),
    }
}

fn is_cfg_test(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg") && attribute.parse_args::<syn::Ident>().is_ok_and(|name| name == "test")
}

fn stated_path(module: &ItemMod) -> Option<PathBuf> {
    let attribute = module.attrs.iter().find(|attribute| attribute.path().is_ident("path"))?;
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) => Some(path.value().into()),
        _ => None,
    }
}

/// Puts the contents of each group after it.
fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let with_contents = |token| match token {
        TokenTree::Group(group) => {
            let empty = proc_macro2::Group::new(group.delimiter(), TokenStream::new());
            [vec![empty.clone().into()], flatten(group.stream()), vec![empty.into()]].concat()
        }
        other => vec![other],
    };
    tokens.into_iter().flat_map(with_contents).collect()
}

/// The paths of one item.
struct Paths<'a> {
    module: &'a mut Module,
    paths: Vec<Segments>,
    /// Its variables, which hide items of the same name.
    locals: BTreeSet<String>,
}

impl Paths<'_> {
    fn add_use(&mut self, prefix: &[String], tree: &UseTree, exports: bool) {
        let extended = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (name, alias) = match tree {
            UseTree::Path(it) => return self.add_use(&extended(&it.ident), &it.tree, exports),
            UseTree::Group(it) => return it.items.iter().for_each(|tree| self.add_use(prefix, tree, exports)),
            UseTree::Glob(_) => return self.module.globs.push(prefix.into()),
            UseTree::Name(it) => (&it.ident, None),
            UseTree::Rename(it) => (&it.ident, Some(it.rename.to_string())),
        };
        let path = extended(name);
        let alias = alias.or_else(|| path.iter().rfind(|segment| *segment != "self").cloned());
        self.paths.extend((!exports).then(|| path.clone()));
        self.module.aliases.extend(alias.map(|alias| (alias, path)));
    }
}

impl Visit<'_> for Paths<'_> {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree, !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.locals.extend(Some(pattern.ident.to_string()).filter(|name| !name.starts_with(char::is_uppercase)));
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_attribute(&mut self, _: &Attribute) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    /// A macro's input has no grammar, so this takes every word that is not a field, a method or a metavariable.
    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        let (mut before, mut is_open) = (String::new(), false);
        for token in flatten(call.tokens.clone()) {
            match token {
                TokenTree::Punct(mark) => before.push(mark.as_char()),
                TokenTree::Ident(word) if is_open && before == "::" => {
                    self.paths.last_mut().into_iter().for_each(|path| path.push(word.to_string()));
                    before.clear();
                }
                TokenTree::Ident(word) => {
                    is_open = word == "crate" || !(before == "." || before.ends_with('$') || before.ends_with("::"));
                    self.paths.extend(is_open.then(|| vec![word.to_string()]));
                    before.clear();
                }
                _ => (before, is_open) = (String::new(), false),
            }
        }
    }
}
