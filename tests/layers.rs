//! The order of the source's folders, as `docs/internals/architecture.md` gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::Visit;
use syn::{ItemMod, ItemUse, UseTree};

/// Each may import those after it.
const LAYERS: [&str; 19] = [
    "capi",
    "clspv",
    "compile",
    "driver",
    "plugin",
    "frontend",
    "pipeline",
    "backend",
    "codegen",
    "resolve",
    "builtins",
    "legalize",
    "pass",
    "ir",
    "analysis",
    "options",
    "diagnostic",
    "opencl",
    "llvm",
];

/// The names that lead from a crate's root to a module or an item.
type Names = Vec<String>;

/// The paths into its own crate that one file has.
struct Imports {
    module: Names,
    found: Vec<Names>,
}

impl Imports {
    fn add(&mut self, path: &[String]) {
        let mut whole = self.module.clone();
        match &*path[0] {
            "crate" => whole.clear(),
            "self" | "super" => {}
            _ => return,
        }
        for name in path {
            match &**name {
                "crate" | "self" => {}
                "super" => drop(whole.pop()),
                _ => whole.push(name.clone()),
            }
        }
        self.found.push(whole);
    }

    fn add_tree(&mut self, start: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [start, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            UseTree::Group(group) => group.items.iter().for_each(|it| self.add_tree(start, it)),
            UseTree::Name(name) => self.add(&with(&name.ident)),
            UseTree::Rename(name) => self.add(&with(&name.ident)),
            UseTree::Glob(_) => self.add(start),
        }
    }
}

impl Visit<'_> for Imports {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add(&Vec::from_iter(path.segments.iter().map(|it| it.ident.to_string())));
        syn::visit::visit_path(self, path);
    }

    /// Tests may import anything.
    fn visit_item_mod(&mut self, _: &ItemMod) {}
}

/// Each file's module with its imports, for the crate whose source is in `root`.
fn imports(root: &str) -> BTreeMap<Names, Vec<Names>> {
    fn walk(path: &Path, module: Names, all: &mut BTreeMap<Names, Vec<Names>>) {
        for entry in path.read_dir().into_iter().flatten() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let inner = module.iter().cloned().chain((name != "mod").then_some(name));
            walk(&path, inner.collect(), all);
        }
        if path.extension().is_some_and(|ending| ending == "rs") {
            let mut imports = Imports { module, found: Vec::new() };
            imports.visit_file(&syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap());
            all.insert(imports.module, imports.found);
        }
    }
    let mut all = BTreeMap::new();
    walk(&Path::new(env!("CARGO_MANIFEST_DIR")).join(root), Vec::new(), &mut all);
    all
}

/// Which of the files and folders in `folder` import which others.
fn graph(root: &str, folder: &[&str]) -> BTreeMap<String, BTreeSet<String>> {
    let member =
        |path: &Names| path.get(folder.len()).filter(|_| path[..folder.len()] == *folder).cloned();
    let mut graph = BTreeMap::<_, BTreeSet<_>>::new();
    for (module, paths) in imports(root) {
        if let Some(from) = member(&module) {
            let others = Vec::from_iter(paths.iter().filter_map(member).filter(|to| *to != from));
            graph.entry(from).or_default().extend(others);
        }
    }
    assert!(graph.values().any(|imported| !imported.is_empty()), "nothing is in {folder:?}");
    graph
}

#[test]
fn no_folder_imports_one_above_it() {
    let graph = graph("src", &[]);
    for (index, layer) in LAYERS.iter().enumerate() {
        let above = LAYERS[..index].iter().find(|&&above| graph[*layer].contains(above));
        assert_eq!(above, None, "{layer} imports a folder above it");
    }
}

#[test]
fn no_back_end_imports_another() {
    let (graph, backends) =
        (graph("src", &["backend"]), ["clspv", "nvptx", "r600", "spirv", "vulkan"]);
    for backend in backends {
        assert_eq!(
            backends.iter().find(|&&other| graph[backend].contains(other)),
            None,
            "{backend}"
        );
    }
}

#[test]
fn no_imports_of_vulkan_go_in_a_circle() {
    for (root, folder) in [
        ("src", &["backend", "vulkan", "lower"][..]),
        ("src", &["backend", "vulkan", "lower", "memory"]),
        ("crates/run/src", &["vulkan"]),
    ] {
        let mut graph = graph(root, folder);
        let is_leaf = |graph: &BTreeMap<String, BTreeSet<String>>, name: &String| {
            graph[name].iter().all(|imported| !graph.contains_key(imported))
        };
        while let Some(leaf) = graph.keys().find(|name| is_leaf(&graph, name)).cloned() {
            graph.remove(&leaf);
        }
        assert!(graph.is_empty(), "in {folder:?}, there is a circle among {graph:#?}");
    }
}
