//! Migration where parameters, calls or kept events come, go or change.

use policy_compiler::{Inference, Target, Trace, Translation, diff};

use crate::migration::{state, translated};
use crate::support::{chart, infer_mapping, model};

fn pairs(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|&(a, b)| (a.to_owned(), b.to_owned())).collect()
}

#[track_caller]
fn assert_says(outcome: Result<Vec<String>, String>, says: &str) {
    let message = outcome.unwrap_err();
    assert!(message.contains(says), "{message}");
}

const PLAIN: &str = "statechart { state a { on e act(c) goto b } state b { on f goto a } }";
const QUIET: &str =
    "param quiet: bool\nstatechart { state a { on e if not quiet act(c) goto b } state b { on f goto a } }";
const CALLING: &str = "statechart { state a { on e call(c) { on ok goto b  on failed } } state b { on f goto a } }";

#[test]
fn a_new_parameter_needs_one_of_its_values() {
    let given = |params| translated(PLAIN, QUIET, &[], Translation { params: pairs(params), ..Translation::default() });
    assert_eq!(given(&[("quiet", "false")]).unwrap(), ["a => a[quiet = false]", "b => b[quiet = false]"]);
    assert_says(given(&[]), "no value for the parameter 'quiet'");
    assert_says(given(&[("quiet", "true")]), "no certain counterpart");
    assert_says(given(&[("quiet", "2")]), "'2' is no value of the parameter 'quiet'");
    assert_says(given(&[("loud", "true")]), "'loud' is no parameter that only the new policy has");
    assert_says(given(&[("quiet", "false"), ("quiet", "false")]), "given twice");
}

#[test]
fn a_parameter_keeps_its_value_where_an_entry_names_a_state() {
    let old = "param quiet: bool\nstatechart { state a { on g goto old } state old }";
    let new = "param quiet: bool\nstatechart { state a { on h goto b } state b }";
    let mapped = |target| translated(old, new, &[("old", target)], Translation::default());
    assert_eq!(
        mapped(state("b")).unwrap()[2..],
        ["old[quiet = false] => b[quiet = false]", "old[quiet = true] => b[quiet = true]"]
    );
    let after = Target::After(Trace { events: vec!["h".to_owned()], answers: vec![vec![]], ..Trace::default() });
    assert_says(mapped(after), "does not say in which way this policy starts");
}

#[test]
fn a_parameter_can_go() {
    let found = translated(QUIET, PLAIN, &[], Translation::default()).unwrap();
    assert_eq!(found, ["a[quiet = false] => a", "a[quiet = true] => a", "b[quiet = false] => b"]);
}

#[test]
fn the_states_after_an_action_that_became_a_call_need_entries() {
    assert_says(translated(PLAIN, CALLING, &[], Translation::default()), "no certain counterpart");
    let entries = [("a", state("a")), ("b", state("b"))];
    assert_eq!(translated(PLAIN, CALLING, &entries, Translation::default()).unwrap(), ["a => a", "b => b"]);
}

#[test]
fn a_renamed_call_takes_its_outcomes_along() {
    let new = CALLING.replace("call(c)", "call(d)");
    assert_says(translated(CALLING, &new, &[], Translation::default()), "no certain counterpart");
    let found = translated(CALLING, &new, &[], Translation { renames: pairs(&[("c", "d")]), ..Translation::default() });
    assert_eq!(found.unwrap(), ["a => a", "a[a calls c] => a[a calls d]", "b => b"]);
}

const KEEPING: &str = "statechart { state a { defer e  on go goto b } state b { on e act(x) } }";

#[test]
fn kept_events_stay_kept_under_a_new_name_and_with_more_room() {
    let new = KEEPING.replace("defer e", "defer f up to 2").replace("on e", "on f");
    let found = translated(KEEPING, &new, &[], Translation { renames: pairs(&[("e", "f")]), ..Translation::default() });
    assert_eq!(found.unwrap(), ["a => a", "a[e kept] => a[f kept]", "b => b", "b[e kept] => b[f kept]"]);
}

#[test]
fn no_kept_event_is_lost_unnoticed() {
    let roomy = KEEPING.replace("defer e", "defer e up to 2");
    assert_says(translated(&roomy, KEEPING, &[], Translation::default()), "no certain counterpart");
    let entries = [("a", state("a")), ("b", state("b"))];
    assert!(translated(&roomy, KEEPING, &entries, Translation::default()).is_err());
    let dropping = KEEPING.replace("defer e", "on e");
    assert!(translated(KEEPING, &dropping, &[], Translation::default()).is_err());
}

#[test]
fn no_snapshot_goes_into_the_middle_of_a_new_call() {
    let [old, new] = [PLAIN, CALLING].map(|text| chart(&text.replace("on f goto a", "")));
    let inferred = infer_mapping(&old, &new).unwrap();
    let Inference::Doubtful(doubt) = &inferred[1] else { panic!("{inferred:?}") };
    assert!(doubt.to_string().contains("in the middle of a call"), "{doubt}");
}

#[test]
fn a_system_is_compared_with_none_of_them() {
    let system = model("system { rule r { (test(e) ; test(f))* } }");
    assert!(diff(&model(PLAIN), &system, &Translation::default()).is_ok());
    for other in [QUIET, CALLING, KEEPING].map(model) {
        for (old, new) in [(&other, &system), (&system, &other)] {
            let error = diff(old, new, &Translation::default()).unwrap_err();
            assert!(error.message().contains("a system cannot be compared"), "{error:?}");
        }
    }
}

#[test]
fn two_versions_may_start_in_50_000_ways_together() {
    let with = |name: &str, most: u32| model(&format!("param {name}: 1..={most}\nstatechart {{ state a }}"));
    let compared = |most| diff(&with("p", 200), &with("q", most), &Translation::default());
    assert!(compared(250).is_ok());
    assert!(compared(251).unwrap_err().message().contains("more than 50,000 ways"));
}
