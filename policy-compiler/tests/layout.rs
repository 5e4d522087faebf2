//! The compiler's imports run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each may import only from those before it. `docs/development.md` has the same order.
const LAYERS: &[&str] = &[
    "diagnostic",
    "search",
    "settings",
    "syntax",
    "chart",
    "automata",
    "resolve",
    "lower",
    "tables",
    "prove",
    "compare",
    "lints",
    "prml",
    "lock",
    "contract",
    "compile",
    "migrate",
];

type Module = Vec<String>;
type Sources = BTreeMap<Module, String>;

fn read(path: &Path, module: &[String], sources: &mut Sources) {
    for path in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let module = if name == "mod" || name == "lib" { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            read(&path, &module, sources);
        } else {
            let text = fs::read_to_string(path).unwrap();
            sources.insert(
                module,
                text.lines().filter(|line| !line.trim().starts_with("//")).collect::<Vec<_>>().join("\n"),
            );
        }
    }
}

fn sources() -> Sources {
    let mut sources = Sources::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    sources
}

/// Every path in a module that starts with `crate`, `super` or `self`, from the crate's root.
fn paths(module: &[String], text: &str) -> Vec<Module> {
    let mut found = Vec::new();
    for (at, _) in ["crate::", "super::", "self::"].iter().flat_map(|root| text.match_indices(root)) {
        if text[..at].ends_with("::") {
            continue;
        }
        let rest = &text[at..];
        let (stem, rest) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != ':').unwrap());
        let list = rest.strip_prefix('{').map_or("", |list| list.split_once('}').unwrap().0);
        assert!(!list.contains('{'), "{module:?} has a nested import");
        for leaf in list.split(',') {
            let mut path = module.to_vec();
            for word in stem.split("::").chain(leaf.split_whitespace().take(1).flat_map(|leaf| leaf.split("::"))) {
                match word {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    "self" | "" => {}
                    _ => path.push(word.to_owned()),
                }
            }
            found.push(path);
        }
    }
    found
}

/// The file that defines `path`, through any re-export.
fn owner(path: &[String], sources: &Sources) -> Module {
    let length = (0..=path.len()).rev().find(|&length| sources.contains_key(&path[..length])).unwrap();
    let (module, item) = (&path[..length], path.get(length));
    let is_reexport = |other: &Module| {
        item.is_some() && other.last() == item && other.len() > length + 1 && other.starts_with(module)
    };
    paths(module, &sources[module]).into_iter().find(is_reexport).map_or(module.to_vec(), |path| owner(&path, sources))
}

fn faults(sources: &Sources) -> Vec<String> {
    let imports: BTreeSet<(Module, Module)> = sources
        .iter()
        .filter(|(module, _)| !module.is_empty())
        .flat_map(|(module, text)| paths(module, text).into_iter().map(|path| (module.clone(), owner(&path, sources))))
        .collect();
    let layer = |module: &Module| LAYERS.iter().position(|layer| module.first().is_some_and(|it| it == layer));
    let mut faults = Vec::new();
    for (from, to) in &imports {
        let names = format!(
            "{} imports {}",
            from.join("::"),
            if to.is_empty() { "the root".to_owned() } else { to.join("::") }
        );
        if layer(to).is_none() || layer(from) < layer(to) {
            faults.push(names);
        } else if from < to && !to.starts_with(from) && imports.contains(&(to.clone(), from.clone())) {
            faults.push(names + ", and back");
        }
    }
    faults
}

#[test]
fn imports_run_one_way() {
    assert_eq!(faults(&sources()), [""; 0]);
}

#[test]
fn a_wrong_import_is_found() {
    for (file, line, fault) in [
        ("search::interner", "use crate::chart::{Chart, Edge};", "search::interner imports chart"),
        ("search::interner", "use crate::Chart;", "search::interner imports the root"),
        ("search::interner", "use super::explorer::Explorer;", "search::explorer imports search::interner, and back"),
    ] {
        let mut sources = sources();
        sources.get_mut(&file.split("::").map(str::to_owned).collect::<Module>()).unwrap().push_str(line);
        assert_eq!(faults(&sources), [fault]);
    }
}

#[test]
fn warnings_are_raised_in_one_folder() {
    let raising: BTreeSet<String> = sources()
        .into_iter()
        .filter(|(_, text)| text.contains("warnings.add("))
        .map(|(module, _)| module[0].clone())
        .collect();
    assert_eq!(raising, BTreeSet::from(["lints".to_owned()]));
}
