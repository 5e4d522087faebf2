//! Writes the gate of each size, as modules for `src/ours.rs`.

use std::fmt::Write;
use std::path::Path;

/// Five rules about the four tools of one family. `src/by_hand.rs` and `src/dogwood.rs` have the same.
fn rules(n: usize) -> String {
    format!(
        "rule looked{n} per order {{ test(pay{n}) only after test(look{n}) within 24h }}
        rule large{n} per order {{ test(pay{n} where cents > 10000) only after test(approve{n}) within 12h }}
        rule frozen{n} per order {{ never test(pay{n}) after test(freeze{n}) within 6h }}
        rule count{n} per order {{ at most 3 test(pay{n}) within 24h }}
        rule sum{n} per order {{ at most 25000 cents of test(pay{n}) within 24h }}\n"
    )
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut modules = String::new();
    for families in [2, 20, 200] {
        let (mut events, mut arms) = (String::new(), String::new());
        for n in 0..families {
            let order = "order: text(16)";
            writeln!(
                events,
                "events look{n}({order}), approve{n}({order}), freeze{n}({order}), pay{n}({order}, cents: 0..=99999)"
            )?;
            writeln!(arms, "({n}, Tool::Pay) => Call::Pay{n} {{ order, cents }},")?;
            for tool in ["Look", "Approve", "Freeze"] {
                writeln!(arms, "({n}, Tool::{tool}) => Call::{tool}{n} {{ order }},")?;
            }
        }
        let policy = format!("{events}system {{ {} }}", (0..families).map(rules).collect::<String>());
        let call = format!("|family, tool, order, cents| match (family, tool) {{ {arms} _ => unreachable!() }}");
        writeln!(modules, "pub mod of_{} {{ policy_core::policy!({policy:?}); subject!({call}); }}", 5 * families)?;
    }
    std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("gates.rs"), modules)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
