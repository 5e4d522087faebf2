//! The builders make the trees that the parser does.

use fastrand::Rng;
use policy_compiler::{
    Expr, Kind, Model, Options, Source, act, compile, compile_expr, complement, eps, evt, parse, seq, star, union,
};

use crate::model::Term;
use crate::random::term;
use crate::support::{event_names, on_small_stack, uncapped};

fn parsed(text: &str) -> Expr {
    parse(&Source::new(text)).unwrap()
}

fn built(term: &Term) -> Expr {
    match term {
        Term::Eps => eps(),
        Term::Test(event) => evt(*event),
        Term::Act(action) => act(*action),
        Term::Seq(a, b) => seq([built(a), built(b)]),
        Term::Or(a, b) => union([built(a), built(b)]),
        Term::Star(inner) => star(built(inner)),
        Term::Not(_, operand) => complement(built(operand.only_term())),
    }
}

#[test]
fn built_and_parsed_expressions_are_equal_and_compile_alike() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        let term = term(&mut rng, 3);
        let (expr, text) = (built(&term), term.to_string());
        assert_eq!(expr, parsed(&text), "{text}");
        let from_tree = compile_expr(&expr, &uncapped()).map(|it| (Model::Single(it.chart), it.certificate));
        let from_text = compile(&Source::new(&text), &uncapped()).map(|it| (it.model, it.certificate));
        let [from_tree, from_text] = [from_tree, from_text].map(|outcome| outcome.map_err(|it| it.to_string()));
        assert_eq!(from_tree, from_text, "{text}");
    }
}

#[test]
fn a_star_binds_tighter_than_a_sequence_and_that_than_a_union() {
    let [a, b, c] = ["a", "b", "c"].map(evt);
    let expected = union([a.clone(), seq([b.clone(), star(star(c.clone())), a.clone()]), eps()]);
    assert_eq!(parsed("test(a) | test(b) ; test(c)** ; test(a) | eps"), expected);
    assert_ne!(parsed("(test(a) ; test(b)) ; test(c)"), seq([a, b, c]));
    assert_ne!(evt("a"), act("a"));
}

#[test]
fn lists_of_one_part_or_none() {
    assert_eq!([seq([evt("a")]), union([evt("a")]), parsed("((test(a)))")], [evt("a"), evt("a"), evt("a")]);
    assert_eq!(seq([]), eps());
    let chart = compile_expr(&union([]), &Options::default()).unwrap().chart;
    assert!(event_names(&chart).is_empty() && !chart.is_accepting(chart.start()));
}

#[test]
fn only_stars_add_height() {
    assert_eq!(parsed("not(test(a)*) ; test(b)*").star_height(), 1);
    assert_eq!(parsed("(test(a)+ | eps){3}?*").star_height(), 2);
}

#[test]
fn a_tree_of_any_depth_is_refused_and_dropped() {
    on_small_stack(|| {
        let wrappers: [fn(Expr) -> Expr; 3] = [star, complement, |inner| seq([inner, eps()])];
        for wrap in wrappers {
            let expr = (0..20_000).fold(evt("a"), |inner, _| wrap(inner));
            assert_eq!(*compile_expr(&expr, &uncapped()).unwrap_err().first().kind(), Kind::NestingLimit);
        }
    });
}

#[test]
fn each_mistake_in_a_built_tree_has_its_warning() {
    let warnings = compile_expr(&complement(union([act("x"), act("y")])), &Options::default()).unwrap().warnings;
    assert_eq!(warnings.iter().filter(|warning| warning.kind().code() == "unused_action").count(), 2);
}

#[test]
fn quoted_names_have_the_escapes_of_python() {
    let names = [
        (r#""low risk #1""#, "low risk #1"),
        (r#""""#, ""),
        (r#""größe""#, "größe"),
        (r#""\\\"\'""#, "\\\"'"),
        (r#""\a\b\f\n\r\t\v""#, "\x07\x08\x0c\n\r\t\x0b"),
        (r#""\0\18\1011\777""#, "\0\x018A1\u{1ff}"),
        (r#""\xe9f\u20AC0\U0001f980""#, "éf€0🦀"),
        (r#""\d\8\é""#, r"\d\8\é"),
        ("eps", "eps"),
        ("_9", "_9"),
    ];
    for (spelling, name) in names {
        assert_eq!(parsed(&format!("test({spelling})")), evt(name), "{spelling}");
    }
}

#[test]
fn a_name_as_messages_spell_it_is_read_back() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..500 {
        let pool = "a0_ \"\\'\n\r\t\0\x7f\u{85}é\u{200b}\u{feff}🦀#u".chars().collect::<Vec<_>>();
        let name: String = (0..rng.usize(..5)).map(|_| rng.choice(&pool).unwrap()).collect();
        assert_eq!(parsed(&format!("act({})", policy_compiler::text::spelled(&name))), act(&name), "{name:?}");
    }
}
