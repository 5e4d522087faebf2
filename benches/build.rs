//! Writes every machine for every library, as modules for `src/step/subjects.rs`.

use std::fmt::Write;
use std::path::Path;

use generator::{Library, machines, variant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut modules, mut table) = (String::new(), String::new());
    for graph in machines() {
        table.push('[');
        for library in Library::ALL {
            let module = format!("{}_{}", graph.name, library.name()).replace('-', "_");
            let list = |names: &[String]| names.iter().map(|name| variant(name)).collect::<Vec<String>>().join(", ");
            let (events, actions, can_end) = (list(&graph.events), list(&graph.actions), graph.can_end());
            let source = library.source(&graph);
            writeln!(modules, "pub mod {module} {{ {source} subject!([{events}], [{actions}], {can_end}); }}")?;
            write!(table, "prepare::<{module}::Adapter, C>, ")?;
        }
        table.push_str("],\n");
    }
    let code = format!("{modules} pub fn all<C: Caller>() -> Vec<[Prepare; 5]> {{ vec![{table}] }}");
    std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("subjects.rs"), code)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
