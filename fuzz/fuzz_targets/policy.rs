//! Any text is refused with a sound report, or gives a chart that survives its lock file, migrates
//! to itself, agrees with its rules, and handles the same runs as a single rule.

#![no_main]

use libfuzzer_sys::fuzz_target;
use policy_compiler::{Compiled, Model, Options, Product, Source, Translation, compile, diff, parse};
use policy_fuzz::{check_diagnostic, check_kept, saved_on_windows, source};
use policy_tools::prml;

fuzz_target!(|bytes: &[u8]| {
    let source = source(bytes);
    let outcome = compile(&source, &Options::default());
    match &outcome {
        Ok(compiled) => check(compiled, &source),
        Err(rejection) => rejection.errors().for_each(|error| check_diagnostic(error, &source)),
    }
    if let Some(windows) = saved_on_windows(bytes) {
        let essence = |compiled: Compiled| (compiled.model, compiled.certificate, compiled.warnings);
        assert_eq!(compile(&windows, &Options::default()).map(essence), outcome.map(essence));
    }
});

fn check(Compiled { model, certificate, warnings, .. }: &Compiled, source: &Source) {
    for warning in warnings {
        check_diagnostic(warning, source);
    }
    let manifest = model.manifest();
    prml::verify(manifest.as_bytes()).unwrap();
    let locked = Model::from_lock(&Source::new(&manifest)).unwrap();
    // A snapshot holds a number, and `migrate` a name.
    assert_eq!(state_names(&locked), state_names(model));
    assert_eq!(diff(&locked, model, &Translation::default()).unwrap(), []);
    check_kept(&locked, model);

    if let Model::Product(product @ Product { chart, .. }) = model {
        for state in chart.states() {
            for event in chart.events().filter(|&event| !product.factors.is_stray(event)) {
                assert_eq!(chart.cell(state, event).is_empty(), product.refusers(state, event).next().is_some());
            }
        }
    }
    if parse(source).is_ok() {
        let rule = Source::new(&format!("rule only {{ {}\n}}", source.text()));
        let minimal = compile(&rule, &Options::default()).unwrap();
        assert!(minimal.certificate.dfa_states <= certificate.dfa_states);
        assert_eq!(diff(model, &minimal.model, &Translation::default()).unwrap(), []);
    }
}

/// Those of each chart, in order. A lock file has a system's rules in an order of its own.
fn state_names(model: &Model) -> Vec<Vec<&str>> {
    let charts = model.charts().into_iter();
    let mut names: Vec<Vec<&str>> =
        charts.map(|chart| chart.states().map(|it| chart.state_name(it)).collect()).collect();
    names.sort();
    names
}
