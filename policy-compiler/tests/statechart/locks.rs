//! Lock format 2. Users keep these files, so the golden ones must never change.

use fastrand::Rng;
use policy_compiler::{Chart, Kind, Lock, Model, Source};
use policy_tools::prml;

use crate::agreement::{Sample, sound};
use crate::model::spelling::respelled;
use crate::support::{AsModel, chart, diff, event_names, model, state_names};

/// A policy, its lock file, its combinations in the order that snapshots count them, and what `sha256sum` prints.
const GOLDEN: [[&str; 4]; 3] = [
    [
        include_str!("../data/locks/statechart.policy"),
        include_str!("../data/locks/statechart.lock"),
        include_str!("../data/locks/statechart.states"),
        "2fe4a684a5ae3abbd6d593ba83c66f02bd4691da93edbe42595b447bebfabf0b",
    ],
    [
        include_str!("../data/locks/odd-statechart.policy"),
        include_str!("../data/locks/odd-statechart.lock"),
        include_str!("../data/locks/odd-statechart.states"),
        "b372b1d4c01e4380f47f75395aca7f1cb74870711f5d9e41ecf5f52c205496b2",
    ],
    [
        include_str!("../data/locks/driver.policy"),
        include_str!("../data/locks/driver.lock"),
        include_str!("../data/locks/driver.states"),
        "6007c4c3d51eb5051b4b823ce0c6373f8fd922089b23ce623291c03382bbc7cf",
    ],
];

fn read(lock: &str) -> Chart {
    Model::from_lock(&Source::new(lock)).unwrap_or_else(|error| panic!("{lock}{error:?}")).chart()
}

#[test]
fn golden_locks_are_written_and_read_and_number_their_combinations_alike() {
    for [policy, lock, states, fingerprint] in GOLDEN {
        let windows = format!("\u{feff}{}", lock.replace('\n', "\r\n"));
        let windows = Source::read("golden.lock", windows.as_bytes()).unwrap();
        assert_eq!(Lock::new(model(policy)).check(&windows), Ok(Some(Lock::outdated())));
        for model in [model(policy), read(lock).model(), Model::from_lock(&windows).unwrap()] {
            assert_eq!((model.manifest().as_str(), model.fingerprint().to_string().as_str()), (lock, fingerprint));
            assert_eq!(state_names(&model.chart()), states.lines().collect::<Vec<_>>());
        }
    }
}

#[test]
fn an_edited_lock_is_refused() {
    let lock = GOLDEN[0][1];
    for (from, to) in
        [("states: ", "states: 1"), ("goto ", "goto  "), ("policy:\n", ""), ("lock/2", "lock/3"), ("- '  }'\n", "")]
    {
        let edited = lock.replacen(from, to, 1);
        assert_eq!(*Model::from_lock(&Source::new(&edited)).unwrap_err().kind(), Kind::Lock, "{edited}");
    }
}

/// A snapshot holds only a number, so both must give each number to the same combination.
#[track_caller]
fn assert_same_numbers(one: &Chart, other: &Chart, text: &str) {
    assert_eq!(
        (one.model().manifest(), one.start(), event_names(one)),
        (other.model().manifest(), other.start(), event_names(other)),
        "{text}"
    );
    assert_eq!(state_names(one), state_names(other), "{text}");
    assert_eq!(diff(one, other).unwrap(), [], "{text}");
}

#[test]
fn every_lock_is_canonical_and_reads_back_whatever_its_names() {
    let pieces = [
        "", "a", " ", ": ", "'", "#", "-", "[]", "{}", "+", "=", ",", "null", "1", r"\\", r#"\""#, r"\n", r"\0", "é",
        "🦀",
    ];
    let words = [
        "any", "else", "goto", "state", "start", "on", "done", "if", "as", "timers", "refuse", "ordered", "in", "not",
        "act", "call", "defer", "every", "kept", "up",
    ];
    let mut sample = Sample::default();
    for (mut author, graph) in sound(200) {
        sample.add(&author.chart, &graph);
        let (rng, mut text, mut taken) = (&mut author.rng, author.chart.text(), Vec::new());
        for name in ["q1", "q2", "q3", "a", "r", "t0", "beep", "g", "noise", "b", "poll", "ok", "muted"] {
            let joined: String = (0..3).map(|_| rng.choice(pieces).unwrap()).collect();
            let odd = if rng.bool() { joined } else { rng.choice(words).unwrap().to_owned() };
            if !taken.contains(&odd) {
                let is_word = |c: char| c.is_ascii_alphanumeric() || c == '\\' || c == '"';
                let replace = |piece: &str| match piece.strip_prefix(name).filter(|rest| !rest.starts_with(is_word)) {
                    Some(rest) => format!("\"_{}\"{rest}", taken.len()),
                    None => piece.to_owned(),
                };
                text = text.split_inclusive(|c| !is_word(c)).map(replace).collect();
                taken.push(odd);
            }
        }
        for (number, odd) in taken.iter().enumerate() {
            text = text.replace(&format!("\"_{number}\""), &format!("\"{odd}\""));
        }
        let chart = chart(&text);
        assert!(
            chart.model().manifest().is_ascii() && prml::verify(chart.model().manifest().as_bytes()).is_ok(),
            "{text}"
        );
        assert_same_numbers(&read(&chart.model().manifest()), &chart, &text);
    }
    sample.assert_every_form();
}

#[test]
fn durations_comments_constants_and_orders_with_no_meaning_change_neither_fingerprint_nor_numbers() {
    let mut sample = Sample::default();
    for (mut author, graph) in sound(200) {
        sample.add(&author.chart, &graph);
        let shuffled = author.chart.text_in(&mut Some(Rng::with_seed(author.rng.get_seed())));
        let shuffled = respelled(&shuffled, &mut author.rng);
        assert_same_numbers(&chart(&author.chart.text()), &chart(&shuffled), &shuffled);
    }
    sample.assert_every_form();
}

#[test]
fn whatever_has_a_meaning_changes_the_fingerprint() {
    let text = "statechart ordered { var x: 0..=2 = 0
        parallel p { state a { entry act(u) act(v) on e goto a on e } state b { history h goto c state c { after 1s within h } } } }";
    let edits = [
        ("0..=2", "0..=3"),
        ("= 0", "= 1"),
        ("act(u) act(v)", "act(v) act(u)"),
        ("entry", "exit"),
        ("on e goto a on e", "on e on e goto a"),
        ("history", "deep history"),
        ("1s", "1s as t"),
        ("parallel", "state"),
    ];
    for (from, to) in edits {
        assert_ne!(model(text).fingerprint(), model(&text.replace(from, to)).fingerprint(), "{to}");
    }
    let regions = |a, b| model(&format!("statechart {{ parallel p {{ state {a} state {b} }} }}")).fingerprint();
    assert_ne!(regions("a", "b"), regions("b", "a"));
}
