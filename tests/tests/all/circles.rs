//! Within a crate, no modules use each other in a circle.
//!
//! A use counts between the two siblings where the paths of the user and of the definition part.
//! A module may use what its parent defines, since it is a part of that parent.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use steelyard_tests::root;
use syn::visit::{self, Visit};

/// The names from the crate's root.
type Route = Vec<String>;

/// What a module's source says.
#[derive(Default)]
struct Module {
    /// The paths that it writes, with `use` or in place.
    paths: Vec<Route>,
    /// The path that each imported name stands for.
    imports: BTreeMap<String, Route>,
    /// The types to which it adds methods.
    extended: Vec<String>,
}

impl Module {
    fn import(&mut self, tree: &syn::UseTree, mut prefix: Route) {
        let (name, alias) = match tree {
            syn::UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                return self.import(&path.tree, prefix);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|item| self.import(item, prefix.clone()));
            }
            syn::UseTree::Glob(_) => return self.paths.push(prefix),
            syn::UseTree::Name(name) => (&name.ident, &name.ident),
            syn::UseTree::Rename(rename) => (&rename.ident, &rename.rename),
        };
        prefix.push(name.to_string());
        self.imports.insert(alias.to_string(), prefix.clone());
        self.paths.push(prefix);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(&item.tree, Vec::new());
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        if let (None, syn::Type::Path(extended)) = (&item.trait_, &*item.self_ty) {
            self.extended.extend(extended.path.segments.last().map(|last| last.ident.to_string()));
        }
        visit::visit_item_impl(self, item);
    }

    // The modules within a file are its tests.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

fn read_modules(folder: &Path, route: &[String], modules: &mut BTreeMap<Route, Module>) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut own = route.to_vec();
        if !["lib", "main", "mod"].contains(&name) {
            own.push(name.to_owned());
        }
        if path.is_dir() {
            read_modules(&path, &own, modules);
        } else if path.extension().is_some_and(|extension| extension == "rs") && name != "tests" {
            let file = syn::parse_file(&std::fs::read_to_string(&path).unwrap()).unwrap();
            modules.entry(own).or_default().visit_file(&file);
        }
    }
}

/// The module that defines what `path` names in the module `from`, if that is in this crate.
fn definition(
    modules: &BTreeMap<Route, Module>,
    from: &[String],
    path: &[String],
) -> Option<Route> {
    let mut here = from.to_vec();
    for (index, name) in path.iter().enumerate() {
        let child = [&here[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => here.clear(),
            "super" => _ = here.pop(),
            "self" => {}
            _ if modules.contains_key(&child) => here = child,
            _ => {
                return match modules[&here].imports.get(name) {
                    Some(imported) if imported[0] != *name => definition(modules, &here, imported),
                    _ => (index > 0).then_some(here),
                };
            }
        }
    }
    Some(here)
}

/// The uses between modules that are on a circle. With `has_stages`, also the methods that are added
/// to another module's type, by which a stage and its driver could call each other unseen.
fn faults(modules: &BTreeMap<Route, Module>, has_stages: bool) -> Vec<String> {
    let mut faults = Vec::new();
    let mut uses = BTreeSet::new();
    for (user, module) in modules {
        for used in module.paths.iter().filter_map(|path| definition(modules, user, path)) {
            if let Some(depth) = user.iter().zip(&used).position(|(one, other)| one != other) {
                uses.insert((user[..=depth].join("::"), used[..=depth].join("::")));
            }
        }
        for name in module.extended.iter().filter(|_| has_stages) {
            let home = definition(modules, user, std::slice::from_ref(name));
            if home.is_some_and(|home| !home.is_empty() && home.first() != user.first()) {
                faults.push(format!("{} adds methods to {name}", user.join("::")));
            }
        }
    }
    // A use is on no circle if nothing uses its user, or if what it uses uses nothing.
    loop {
        let before = uses.clone();
        uses.retain(|(user, used)| {
            before.iter().any(|(_, other)| other == user)
                && before.iter().any(|(other, _)| other == used)
        });
        if uses == before {
            faults.extend(uses.iter().map(|(user, used)| format!("{user} uses {used}")));
            return faults;
        }
    }
}

fn faults_in(source: &Path, has_stages: bool) -> Vec<String> {
    let mut modules = BTreeMap::new();
    read_modules(source, &[], &mut modules);
    faults(&modules, has_stages)
}

#[test]
fn no_crate_has_a_circle() {
    let mut found = BTreeMap::new();
    for entry in std::fs::read_dir(root().join("crates")).unwrap() {
        let folder = entry.unwrap().path();
        let has_stages = ["model", "pipeline", "experiment", "steelyard"]
            .iter()
            .any(|name| folder.ends_with(name));
        // R keeps src/ for what it compiles itself.
        let source = folder.join(if folder.ends_with("r") { "src/rust" } else { "src" });
        found.insert(folder.file_name().unwrap().to_owned(), faults_in(&source, has_stages));
    }
    found.retain(|_, faults| !faults.is_empty());
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("lib.rs", "mod a; mod b; mod c; pub use a::A;"),
        ("a.rs", "pub struct A(crate::b::B);"),
        ("b.rs", "use crate::A; pub struct B(Box<A>);"),
        ("c.rs", "use crate::A; impl A {}"),
    ];
    for (name, code) in files {
        std::fs::write(folder.path().join(name), code).unwrap();
    }
    assert_eq!(faults_in(folder.path(), true), ["c adds methods to A", "a uses b", "b uses a"]);
}
