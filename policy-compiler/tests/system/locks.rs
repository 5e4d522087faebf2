//! Lock format 3. Users keep lock files, so the golden one must never change.

use fastrand::Rng;
use policy_compiler::system::changed_rules;
use policy_compiler::{Kind, Lock, Model, Source, Translation, diff};
use policy_tools::prml;

use crate::model::{Forms, Set, seeds};
use crate::run::{model_of, rules_of};

const POLICY: &str = include_str!("../data/locks/system.policy");
const LOCK: &str = include_str!("../data/locks/system.lock");

fn round_trip(text: &str) {
    let written = model_of(text);
    assert_eq!(prml::verify(written.manifest().as_bytes()), Ok(()), "{text}");
    let read = Model::from_lock(&Source::new(&written.manifest())).unwrap_or_else(|error| panic!("{text}{error:?}"));
    assert_eq!(
        (read.fingerprint(), diff(&read, &written, &Translation::default())),
        (written.fingerprint(), Ok(Vec::new())),
        "{text}"
    );
    assert!(changed_rules(rules_of(&read), rules_of(&written), &Translation::default()).is_empty(), "{text}");
}

#[test]
fn a_lock_file_reads_back_as_the_same_rules() {
    round_trip(POLICY);
    round_trip("system { rule nothing { eps } }");
    round_trip(
        r#"system { rule "" { test("rules:") requires test("a\nb") } rule "- 1" { test(null) only if guard("é\"") } }"#,
    );
    for seed in seeds(200) {
        round_trip(&Set::small(&mut Rng::with_seed(seed), Forms::All).system());
    }
}

#[test]
fn the_golden_lock_file_stays_and_opens_as_windows_saves_it() {
    assert_eq!(model_of(POLICY).manifest(), LOCK);
    assert_eq!(
        Lock::new(model_of(POLICY)).check(&Source::new(&format!("\u{feff}{}", LOCK.replace('\n', "\r\n")))),
        Ok(Some(Lock::outdated()))
    );
}

#[test]
fn a_lock_file_with_a_line_lost_is_refused_or_another_policys() {
    let lines: Vec<&str> = LOCK.split_inclusive('\n').collect();
    for lost in 0..lines.len() {
        let text = [&lines[..lost], &lines[lost + 1..]].concat().concat();
        match Model::from_lock(&Source::new(&text)) {
            Ok(other) => assert_eq!(other.manifest(), text),
            Err(error) => assert_eq!(*error.kind(), Kind::Lock, "{text}"),
        }
    }
}

#[test]
fn only_the_order_of_rules_that_propose_is_in_the_fingerprint() {
    let fingerprint = |rules: [&str; 2]| model_of(&format!("system {{ {} {} }}", rules[0], rules[1])).fingerprint();
    let [silent, x, y] = ["rule s { test(a)* }", "rule x { (test(a) ; act(x))* }", "rule y { (test(a) ; act(y))* }"];
    assert_eq!(fingerprint([silent, x]), fingerprint([x, "rule s \"Why.\" { test(a)* }"]));
    assert_ne!(fingerprint([x, y]), fingerprint([y, x]));
}
