//! Lock files. Users keep them, so the golden files here must never change.

use fastrand::Rng;
use policy_compiler::{Chart, Fingerprint, Kind, Lock, Model, Source, compile};

use crate::random::{Table, term};
use crate::support::{AsModel, diff, event_names, model, state_names, uncapped};

macro_rules! golden {
    ($name:literal, $fingerprint:literal) => {
        [
            include_str!(concat!("../data/locks/", $name, ".policy")),
            include_str!(concat!("../data/locks/", $name, ".lock")),
            $fingerprint,
        ]
    };
}

/// A policy, its lock file, and what `sha256sum` prints for that.
const GOLDEN: [[&str; 3]; 5] = [
    golden!("expression", "89d223260c8fde1e072685905c7eeee5f03b2d32a46dcc7a761081c4e3bf59d0"),
    golden!("chart", "5f36944f77186ad642bb62d66dbaca93119250f80ad84e9370ced85d50d72e1a"),
    golden!("rules", "dc18eb005388fa55253f68780a6fdd0f34ba1dc685d40748e0b851da72c95259"),
    golden!("odd-names", "49d6a61b339a912b8a76323cee116cc1c4287b68080bc2e730df201f6cbc5b01"),
    golden!("no-events", "6f67a5fa3bbbb553b068388a11f2315491bfccb1318b4b0c0c5971e62aae4453"),
];

/// As editors and Git leave a file.
fn as_saved(lock: &str) -> [String; 6] {
    let windows = format!("\u{feff}{}", lock.replace('\n', "\r\n"));
    [
        lock.replace('\n', " \t\n"),
        lock.to_owned(),
        lock.trim_end().to_owned(),
        format!("{lock}\n \n"),
        windows.trim_end().to_owned(),
        windows,
    ]
}

#[test]
fn golden_locks_are_written_and_read() {
    for [policy, lock, fingerprint] in GOLDEN {
        let model = model(policy);
        assert_eq!(model.manifest(), lock);
        assert_eq!(model.fingerprint().to_string(), fingerprint);
        for text in as_saved(lock) {
            let source = Source::read("golden.lock", text.as_bytes()).unwrap();
            assert_eq!(Lock::new(model.clone()).check(&source), Ok(Some(Lock::outdated())));
            assert_eq!(Model::from_lock(&source).unwrap().fingerprint().to_string(), fingerprint);
        }
    }
}

fn assert_round_trip(text: &str, chart: &Chart) {
    let manifest = chart.model().manifest();
    assert!(manifest.is_ascii(), "{text}");
    assert_eq!(policy_tools::prml::verify(manifest.as_bytes()), Ok(()), "{text}");
    let read = Model::from_lock(&Source::new(&manifest)).unwrap_or_else(|error| panic!("{text}: {error}")).chart();
    assert_eq!((state_names(&read), event_names(&read)), (state_names(chart), event_names(chart)), "{text}");
    assert_eq!((read.start(), read.model().manifest()), (chart.start(), manifest), "{text}");
    assert_eq!(diff(&read, chart).unwrap(), [], "{text}");
}

#[test]
fn every_lock_is_canonical_and_reads_back() {
    let pieces = ["", "a", " ", ":", ": ", "'", "#", "-", "?", "[]", "{}", "---", "on", "null", "1", ".5", "~", "<<"];
    let pieces = [&pieces[..], &[r"\\", r"\\u{61}", r#"\""#, r"\n", r"\0", "é", "e\u{301}", "🦀", "goto"]].concat();
    let mut rng = Rng::with_seed(17);
    for _ in 0..600 {
        let mut text = if rng.bool() { Table::new(&mut rng, 4).to_string() } else { term(&mut rng, 4).to_string() };
        for name in ["q0", "q1", " a ", " b ", "(a)", "(b)", "(x)"] {
            let odd: String = (0..rng.usize(1..4)).map(|_| *rng.choice(&pieces).unwrap()).collect();
            let bare = name.trim_matches([' ', '(', ')']);
            text = text.replace(name, &name.replace(bare, &format!("\"{odd}\"")));
        }
        match compile(&Source::new(&text), &uncapped()) {
            Ok(compiled) => assert_round_trip(&text, &compiled.chart()),
            Err(rejection) => {
                assert!(matches!(rejection.first().kind(), Kind::Ambiguous { .. } | Kind::Lint(_)), "{text}");
            }
        }
    }
}

#[test]
fn a_lock_with_a_line_moved_or_lost_is_refused_or_is_another_charts() {
    let mut rng = Rng::with_seed(18);
    for _ in 0..2000 {
        let mut lines: Vec<&str> = rng.choice(GOLDEN).unwrap()[1].split_inclusive('\n').collect();
        let line = lines[rng.usize(..lines.len())];
        if rng.bool() {
            lines.remove(rng.usize(..lines.len()));
        }
        if rng.bool() {
            lines.insert(rng.usize(..=lines.len()), line);
        }
        let text = lines.concat();
        match Model::from_lock(&Source::new(&text)) {
            Ok(model) => assert_eq!(model.manifest(), text),
            Err(error) => assert_eq!(*error.kind(), Kind::Lock, "{text}"),
        }
    }
}

fn locked(policy: &str) -> Lock {
    let compiled = crate::support::compiled_with(policy, &crate::support::lenient());
    Lock::new(compiled.model)
}

fn report(policy: &str, lock: &str) -> String {
    let source = Source::new(lock);
    locked(policy).check(&source).unwrap_err().render(&source)
}

#[test]
fn an_edited_lock_is_refused_with_its_cause() {
    let lock = model("test(a) ; test(b)").manifest();
    for (from, to, says) in [
        ("policy-lock/1", "policy-lock/9", "unknown format 'policy-lock/9'"),
        ("format: policy-lock/1\n", "", "it has no `format`"),
        ("start: s0\n", "<<<<<<< ours\n", "line 5 col 1"),
        ("accepting: true", "accepting: yes", "line 17 col 1"),
        ("- a\n- b", "- b\n- a", "do not fit"),
        ("a: s1", "a: s9", "do not fit"),
        ("a: s1", "a: s3", "do not fit"),
        ("s3", "done", "do not fit"),
        ("{}\n", "{}\nunhashed:\n", "line 19 col 1"),
        ("{}\n", "{}\nunhashed:\n  event:\n    b: host\n    a: host\n", "line 21 col 1"),
        ("{}\n", "{}\nunhashed:\n=======\n", "line 20 col 1"),
    ] {
        for line_end in ["\n", "  \n"] {
            let report = report("eps", &lock.replace(from, to).replace('\n', line_end));
            assert!(report.contains(says), "{to}: {report}");
        }
    }
}

#[test]
fn a_changed_policy_shows_its_shortest_difference() {
    let lock = model("test(a) ; act(x) ; test(b)").manifest();
    let changed = report("test(a) ; act(y) ; test(c)", &lock);
    assert!(changed.contains("trace: a\nnote: on the last 'a' the locked policy proposes 'x'; this one proposes 'y'"));
    assert!(report("rule r { test(a) ; act(x) ; test(b) }", &lock).contains("saved states would not open"));
}

#[test]
fn golden_locks_with_an_unhashed_part_keep_their_fingerprints() {
    let golden = [
        [include_str!("../data/locks/statechart.policy"), include_str!("../data/locks/statechart.full.lock")],
        [include_str!("../data/locks/system.policy"), include_str!("../data/locks/system.full.lock")],
    ];
    for [policy, text] in golden {
        let lock = locked(policy);
        assert_eq!(lock.text(), text);
        assert_eq!(Fingerprint::of(&text[..text.find("unhashed:").unwrap()]), lock.model.fingerprint());
        for saved in as_saved(text).map(|text| Source::new(&text)) {
            assert_eq!(lock.check(&saved), Ok(None));
            assert_eq!(Lock::read(&saved).unwrap().text(), text);
        }
    }
}

#[test]
fn a_change_that_keeps_the_fingerprint_does_not_match_the_lock() {
    let shared = "statechart { state a { after 1s as t goto b } state b { after 2s as t goto a } }";
    let together = "statechart { state a { after 1s as t goto b  after 1s as u goto c } state b state c }";
    let owing = "rule work { (test(a) | test(b) | test(c))* } rule done { test(a) leads to test(b) }";
    let rules =
        ["one", "two"].map(|it| format!("rule {it} {{ statechart {{ state a {{ after 1s as {it} goto a }} }} }}"));
    for (old, new, says) in [
        ("host a  test(a)", "test(a)", "event a: `host` is gone"),
        ("test(a)", "host a  test(a)", "event a: `host` is new"),
        ("ignore a  chart { start p }", "chart { start p from p on a }", "event a: `ignore` is gone"),
        (shared, &shared.replace("2s", "lease"), "duration t: was `1s in a, 2s in b`, and is `1s in a, lease in b`"),
        (shared, &shared.replace("2s", "1000ms"), "and is `1s`"),
        (
            together,
            "statechart { state a { after 1s as u goto c  after 1s as t goto b } state b state c }",
            "timer tie t: `before u` is gone",
        ),
        (
            &format!("system {{ {} {} }}", rules[0], rules[1]),
            &format!("system {{ {} {} }}", rules[1], rules[0]),
            "rule tie two: `before one` is new",
        ),
        (owing, &owing.replace("rule done", "rule paid"), "obligation done: `test(a) leads to test(b)` is gone"),
    ] {
        let (before, now) = (locked(old), locked(new));
        assert_eq!(before.model.fingerprint(), now.model.fingerprint(), "{new}");
        assert!(report(new, &before.text()).contains(says), "{}", report(new, &before.text()));
        assert_eq!(now.check(&Source::new(&before.model.manifest())), Ok(Some(Lock::outdated())));
    }
}

#[test]
fn the_order_of_timers_that_never_run_together_is_free() {
    let states = ["state a { after 1s goto b }", "state b { after 2s goto a }"];
    let lock =
        |[one, other]: [&str; 2]| locked(&format!("statechart {{ state p {{ start a after 9s {one} {other} }} }}"));
    assert_eq!(lock(states).text(), lock([states[1], states[0]]).text());
}

#[test]
fn odd_names_and_a_later_releases_section_read_back() {
    let lock = locked(r#"host "é: '", "~", "1"  rule "a\\b" { test("é: '") leads to test("~") | test("1") }"#);
    assert_eq!(policy_tools::prml::verify(lock.text().as_bytes()), Ok(()));
    assert_eq!(lock.check(&Source::new(&lock.text())), Ok(None));

    let later = Source::new(&(lock.text() + "  window:\n    hour: 1h\n"));
    assert_eq!(Lock::read(&later).unwrap().text(), later.text());
    assert_eq!(lock.check(&later).unwrap_err().notes(), ["window hour: `1h` is gone"]);
}

#[test]
fn a_duration_has_one_spelling() {
    for (written, stored) in
        [("48h", "2d"), ("120min", "2h"), ("1.5h", "90min"), ("61s", "61s"), ("1.5s", "1500ms"), ("7us", "7us")]
    {
        let text = locked(&format!("statechart {{ state a {{ after {written} as t goto a }} }}")).text();
        assert!(text.ends_with(&format!("\n    t: {stored}\n")), "{text}");
    }
}

#[test]
fn an_obligation_that_is_gone_is_named_though_the_machine_differs_too() {
    let work = "rule work { (test(request) | test(reply))* }";
    let lock = |text: &str| policy_compiler::Lock::new(crate::support::model(text));
    let file = lock(&format!("{work} rule answered {{ test(request) leads to test(reply) }}")).text();
    let error = lock(work).check(&Source::new(&file)).unwrap_err();
    assert_eq!(error.notes()[0], "obligation answered: `test(request) leads to test(reply)` is gone");
}
