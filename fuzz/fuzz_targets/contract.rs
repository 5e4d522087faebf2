//! Any text is refused with a sound report, or gives contracts that answer for every action they
//! list, and that permit nothing more when numbers are NaN.

#![no_main]

use libfuzzer_sys::fuzz_target;
use policy_compiler::contract::{Contracts, Type, Value, compile};
use policy_fuzz::{check_diagnostic, saved_on_windows, source};
use policy_tools::contract::evaluate;

fuzz_target!(|bytes: &[u8]| {
    let source = source(bytes);
    let outcome = compile(&source);
    match &outcome {
        Ok(contracts) => check(contracts),
        Err(error) => {
            check_diagnostic(error, &source);
            assert!(error.message().starts_with(error.kind().code()) || error.kind().code() == "encoding", "{error}");
        }
    }
    if let Some(windows) = saved_on_windows(bytes) {
        assert_eq!(compile(&windows), outcome);
    }
});

fn check(contracts: &Contracts) {
    let facts = |int: i64, float: f64| -> Vec<Value> {
        let fact = |kind: Type| match kind {
            Type::Int => Value::Int(int),
            Type::Float => Value::Float(float),
            Type::Bool => Value::Bool(int > 0),
            Type::String => Value::String(int.to_string().into()),
        };
        contracts.fields.iter().map(|field| fact(field.kind)).collect()
    };
    for action in &contracts.triggers {
        for (int, float) in [(0, 0.0), (1, 0.5), (i64::MIN, f64::INFINITY), (i64::MAX, -1e300)] {
            let known = evaluate(contracts, action, &facts(int, float)).unwrap();
            let unknown = evaluate(contracts, action, &facts(int, f64::NAN)).unwrap();
            assert!(known.violations.iter().all(|it| it.1.action == *action && unknown.violations.contains(it)));
        }
    }
}
