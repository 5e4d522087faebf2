//! The lines about time, and the mistakes in them.

use policy_compiler::{Lock, Source, Translation};

use crate::lenient;

const BODY: &str = "statechart { state a { on go act(x) goto b } state b { after backoff act(y) goto a } }";

fn only_error(text: &str) -> String {
    let errors = lenient(text, &[]).unwrap_err();
    assert_eq!(errors.len(), 1, "{errors:?}");
    errors[0].render(&Source::new(text))
}

#[test]
fn each_mistake_in_a_line_gives_one_error() {
    for (line, expected) in [
        ("latency 5", "a unit of time"),
        ("latency: 5ms", "as in `latency 5ms`"),
        ("latency slow", "as in `latency 5ms`"),
        ("latency 5ms\nlatency 6ms", "two `latency` lines"),
        ("duration backoff: 1s", "`duration backoff: 1s..=64s`"),
        ("duration backoff = 1s..=2s", "`duration backoff: 1s..=64s`"),
        ("duration backoff: 1..=64s", "a unit of time"),
        ("duration backoff: 2s..=1s", "this range is empty"),
        ("duration backoff: 0s..=0s", "no length above zero"),
        ("duration backof: 1s..=2s", "did you mean 'backoff'?"),
        ("duration backoff: 1s..=2s\nduration backoff: 1s..=3s", "has two ranges"),
        ("const PAUSE = 1s\nduration PAUSE: 1s..=2s", "is a constant"),
    ] {
        let error = only_error(&format!("{line}\n{BODY}"));
        assert!(error.contains(expected), "{error}");
    }
    assert!(only_error("statechart { latency 5ms\nstate a }").contains("move it above `statechart`"));
    assert!(only_error("statechart { state a }\nlatency 5ms").contains("this line comes first"));
}

#[test]
fn each_mistake_in_a_window_gives_one_error() {
    for (claim, expected) in [
        ("act(x) leads to act(y) within 5", "a unit of time"),
        ("act(x) leads to act(y) within backoff", "a literal or a constant"),
        ("act(y) requires act(x) within 1s", "only `X leads to Y` and `never X after Y`"),
        ("eventually act(x) within 1s", "only `X leads to Y` and `never X after Y`"),
        ("never act(y) after act(x) until test(go) within 1s", "`never X after Y within D until Z`"),
    ] {
        let error = only_error(&format!("{BODY}\nassert {claim}"));
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn the_new_words_may_still_name_fragments() {
    for word in ["latency", "duration"] {
        assert!(lenient(&format!("let {word} = test(a)\n{word}\nassert never test(a) after test(a)"), &[]).is_ok());
    }
}

#[test]
fn the_lines_keep_the_fingerprint_and_are_in_the_lock_file() {
    let lines = "const SLACK = 5ms\nlatency SLACK\nduration backoff: 1s..=1min\n";
    let [old, new] = ["", lines].map(|lines| Lock::new(lenient(&format!("{lines}{BODY}"), &[]).unwrap().model));
    assert_eq!(old.model.fingerprint(), new.model.fingerprint());
    let read = Lock::read(&Source::new(&new.text())).unwrap();
    let changes = old.unhashed.unwrap().changes(&read.unhashed.unwrap(), &Translation::default());
    let changes: Vec<String> = changes.iter().map(ToString::to_string).collect();
    assert_eq!(changes, ["limit latency: `5ms` is new", "range backoff: `1s..=1min` is new"]);
}
