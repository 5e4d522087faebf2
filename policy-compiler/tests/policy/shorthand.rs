//! Shorthand means its expansion.

use fastrand::Rng;
use policy_compiler::{Source, compile};

use crate::random::{EVENTS, term};
use crate::support::{AsModel, after, chart, compiled, diff, event_names, joined, refused, runs, step, unrestricted};

#[test]
fn repeats_and_fragments_have_the_machine_of_their_expansion() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..400 {
        let (x, before, behind) = (term(&mut rng, 2), term(&mut rng, 1), term(&mut rng, 1));
        let (least, extra) = (rng.usize(..3), rng.usize(1..3));
        let copies = |count: usize, each: &str| joined(count, " ; ", |_| each.replace('X', &x.to_string()));
        let optional = copies(extra, "(X | eps)");
        let (short, long) = match rng.usize(..5) {
            0 => ("f+".to_owned(), copies(1, "X ; X*")),
            1 => ("f?".to_owned(), copies(1, "(X | eps)")),
            2 => (format!("f{{{extra}}}"), copies(extra, "X")),
            3 => ("f{0}".to_owned(), "eps".to_owned()),
            _ => (format!("f{{{least},{}}}", least + extra), copies(1, &"X ; ".repeat(least)) + &optional),
        };
        let texts = [format!("let f = {x}\n{before} ; {short} ; {behind}"), format!("{before} ; {long} ; {behind}")];
        let [short, long] = texts.each_ref().map(|text| {
            let outcome = compile(&Source::new(text), &unrestricted());
            outcome.map(|it| (it.chart(), it.certificate)).map_err(|it| it.to_string())
        });
        assert_eq!(short, long, "{}", texts[0]);
    }
}

#[test]
fn any_and_except_behave_like_the_union_of_their_events() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..300 {
        let text = format!("test(a) ; test(b) ; test(c) | {}", term(&mut rng, 3));
        let replaced = |any: &str, except: &str| {
            let (head, tail) = text.split_once('|').unwrap();
            let tail = tail.replace("test(a)", "ANY").replace("test(b)", except).replace("ANY", any);
            compile(&Source::new(&format!("{head}|{tail}")), &unrestricted()).map(|it| it.chart()).ok()
        };
        let short = replaced("any", "except(b)");
        let long = replaced("(test(a) | test(b) | test(c))", "(test(a) | test(c))");
        assert_eq!(short.is_some(), long.is_some(), "{text}");
        let Some((short, long)) = short.zip(long) else { continue };
        assert_eq!(diff(&short, &long).unwrap(), [], "{text}");
        for run in runs(&EVENTS, 3) {
            let [short, long] = [&short, &long].map(|chart| after(chart, &run).map(|end| chart.is_accepting(end)));
            assert_eq!(short, long, "{text} after {run:?}");
        }
    }
}

#[test]
fn an_ignored_event_is_always_handled_and_moves_nothing() {
    let compiled = compiled("ignore look, wait  test(a) ; act(x) ; any");
    let chart = &compiled.chart();
    for state in chart.states() {
        let mut moved = state;
        assert_eq!((step(chart, &mut moved, "look"), moved), (Some(None), state));
    }
    assert!(chart.is_final(after(chart, &["wait", "a", "look", "a"]).unwrap()));
    assert!(compiled.certificate.progress);
}

#[test]
fn nothing_else_may_name_an_ignored_event() {
    for body in [
        "test(i)",
        "test(a) ; except(i)",
        "chart { start q from q on i refuse }",
        "rule r { never test(i) before test(a) }",
        "test(a) assert never test(i) after test(a)",
    ] {
        refused(&format!("ignore i {body}"), "name", "'i' is ignored");
    }
}

#[test]
fn what_is_never_used_names_nothing() {
    assert_eq!(event_names(&chart("let f = test(b)  test(a) ; test(c){0} ; any")), ["a"]);
    refused("let f = test(b)  test(a) ; except(b)", "name", "no event 'b'");
}

#[test]
fn a_class_needs_an_event() {
    for text in ["any", "ignore a any", "test(a) ; except(a, a)"] {
        refused(text, "name", "matches no event");
    }
}

#[test]
fn keywords_are_names_where_the_grammar_expects_a_name() {
    assert_eq!(event_names(&chart("test(chart) ; test(any) ; except(any) ; act(rule)")), ["any", "chart"]);
    let chart = chart(r#"chart { start start from start on start goto "any" from "any" on "else", on, "any" }"#);
    assert_eq!(chart.state_name(after(&chart, &["start", "else", "on", "any"]).unwrap()), "any");
    assert_eq!(after(&chart, &["else"]), None);
}
