//! Any text is refused with a sound report, or gives a chart that survives its lock file, migrates
//! to itself, agrees with its rules, and handles the same runs as a single rule.

#![no_main]

use libfuzzer_sys::fuzz_target;
use policy_compiler::{Chart, Compiled, Options, Source, compile, diff, parse};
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
        let essence = |compiled: Compiled| (compiled.chart, compiled.certificate, compiled.warnings);
        assert_eq!(compile(&windows, &Options::default()).map(essence), outcome.map(essence));
    }
});

fn check(Compiled { chart, rules, warnings, .. }: &Compiled, source: &Source) {
    for warning in warnings {
        check_diagnostic(warning, source);
    }
    let manifest = chart.manifest();
    prml::verify(manifest.as_bytes()).unwrap();
    let locked = Chart::from_lock(&Source::new(&manifest)).unwrap();
    // A snapshot holds a number, and `migrate` a name.
    assert!(chart.states().map(|it| chart.state_name(it)).eq(locked.states().map(|it| locked.state_name(it))));
    assert_eq!(diff(&locked, chart).unwrap(), []);
    check_kept(&locked, chart);

    for state in chart.states().filter(|_| !rules.is_empty()) {
        for event in chart.events() {
            assert_eq!(chart.edge(state, event).is_none(), rules.iter().any(|rule| rule.refuses(state, event)));
        }
    }
    if parse(source).is_ok() {
        let rule = Source::new(&format!("rule only {{ {}\n}}", source.text()));
        let minimal = compile(&rule, &Options::default()).unwrap().chart;
        assert!(minimal.states().len() <= chart.states().len());
        assert_eq!(diff(chart, &minimal).unwrap(), []);
    }
}
