//! No upgrade silently renews a window, lifts a ban or refills a budget.

use policy_compiler::Inheritance::{self, Kept, Refuse, Start};
use policy_compiler::system::{RuleMapping, system_migration};
use policy_compiler::{Diagnostic, Model, Options, Overrides, Target, Trace, gate_migration, migration};

use crate::{gate, locked, model, with_rules};

fn upgrade(old: &str, new: &str, overrides: &Overrides) -> Result<Vec<Inheritance>, Diagnostic> {
    gate_migration(&locked(&model(old)), gate(&model(new)), overrides, &Options::default())
}

/// What one rule gets after an edit, or else the entry to paste and its cause.
fn edited(rule: &str, old: &str, new: &str) -> Result<Inheritance, String> {
    let text = with_rules(&format!("rule r {rule}"));
    assert!(text.contains(old), "{old}");
    upgrade(&text, &text.replace(old, new), &Overrides::default())
        .map(|rules| rules[0])
        .map_err(|error| format!("{}: {}", entries(&error), error.notes()[0]))
}

fn entries(error: &Diagnostic) -> &str {
    error.help().unwrap().lines().last().unwrap().trim()
}

fn entry(name: &str, target: Target) -> (String, RuleMapping) {
    (name.to_owned(), RuleMapping::All(target))
}

fn renames(pairs: &[(&str, &str)]) -> Overrides {
    let mut overrides = Overrides::default();
    overrides.translation.renames = pairs.iter().map(|&(old, new)| (old.to_owned(), new.to_owned())).collect();
    overrides
}

const BUDGET: &str = "per order, fee, why { at most 9 cents of test(pay where not rush) within 1h }";
const BAN: &str = "per order { never test(pay) after test(ok) until test(reset) if guard(g) }";
const FLOW: &str =
    "per order { statechart { state a { on pay if cents > 5 and guard(g) goto b  on ok } state b { on ok goto a } } }";

#[test]
fn a_limit_a_window_and_the_size_of_a_key_may_change() {
    for (old, new) in [
        ("most 9", "most 2"),
        ("1h", "2d"),
        ("text(8)", "text(4)"),
        ("-5..=5", "int"),
        ("[late, lost]", "[early, lost, late]"),
        ("0..=999", "0..=5000"),
        ("order: text(8), user: text(8)", "user: text(8), note: int, order: text(8)"),
        ("events ok", "events aardvark, ok"),
    ] {
        for rule in [BUDGET, BAN, FLOW].into_iter().filter(|rule| with_rules(rule).contains(old)) {
            assert_eq!(edited(rule, old, new), Ok(Kept(0)), "{rule}: {new}");
        }
    }
    assert_eq!(edited(BAN, "[late, lost]", "[early, late]"), Ok(Kept(0)));
}

#[test]
fn any_other_change_needs_an_entry() {
    for (rule, old, new, cause) in [
        (BUDGET, "fee: -5..=5", "fee: text(2)", "has a key 'fee'"),
        (BUDGET, "order, fee", "fee, order", "has other keys"),
        (BUDGET, "within 1h", "", "has lost its window"),
        (BAN, "until", "within 1h until", "has gained a window"),
        (BUDGET, "cents of ", "", "reads calls"),
        (BUDGET, "not rush", "rush", "reads calls"),
        (BAN, "until test(reset)", "", "reads calls"),
        (BAN, "guard(g)", "guard(h)", "reads calls"),
        // The rule's text stays, and `reset` no longer goes to every instance.
        (BAN, "reset, ", "reset(order: text(8)), ", "reads calls"),
        (FLOW, "> 5", "> 6", "reads calls"),
        (FLOW, "guard(g)", "not guard(g)", "reads calls"),
        (FLOW, "on ok goto a", "on ok", "reads calls"),
    ] {
        let said = edited(rule, old, new).unwrap_err();
        assert!(said.starts_with(&format!("rule r => refuse: rule 'r' {cause}")), "{said}");
    }
    let said = edited("{ never test(pay) after test(ok) }", "after", "before").unwrap_err();
    assert!(said.starts_with("rule r => start"), "{said}");
}

#[test]
fn a_rule_that_remembered_nothing_may_change_to_one_that_starts_strictest() {
    let rule = "{ test(pay) only if cents < 5 }";
    assert_eq!(edited(rule, "< 5", "< 6"), Ok(Start));
    assert_eq!(edited(rule, "only if cents < 5", "requires test(ok)"), Ok(Start));
    assert!(edited(rule, "only if cents < 5", "leads to test(ok)").is_err());
}

#[test]
fn a_new_rule_needs_an_entry_unless_its_start_forgets_nothing() {
    for (body, is_strictest) in [
        ("never test(pay where rush)", true),
        ("test(pay) only if rush", true),
        ("test(pay) requires test(ok) within 1h undone by test(reset)", true),
        ("test(pay) only after test(ok)", true),
        ("never test(pay) before test(ok)", true),
        ("eventually test(ok)", true),
        ("test(ok) ; (test(ok) | test(pay))*", true),
        ("(test(ok) ; test(pay))*", false),
        ("test(pay){0,2}", false),
        ("never test(pay) after test(ok)", false),
        ("test(ok) leads to test(pay)", false),
        ("at most 2 test(pay) within 1s", false),
    ] {
        let old = "rule z { at most 1 test(ping) }";
        let rules =
            upgrade(&with_rules(old), &with_rules(&format!("{old} rule n {{ {body} }}")), &Overrides::default());
        let expected = if is_strictest { Ok(vec![Kept(0), Start]) } else { Err("rule n => refuse") };
        assert_eq!(rules.as_ref().map_err(entries).cloned(), expected, "{body}");
    }
}

#[test]
fn the_entries_of_the_error_settle_it() {
    let old = with_rules(&format!("rule same {BAN} rule gone {BAN} rule other {BAN}"));
    let new = with_rules(&format!("rule \"a b\" {BAN} rule other {BUDGET} rule same {BAN}"));
    let error = upgrade(&old, &new, &Overrides::default()).unwrap_err();
    assert_eq!(error.message(), "cannot migrate: you have to decide about 3 rules");
    assert_eq!(entries(&error), "drop(rule gone), rule \"a b\" => refuse, rule other => refuse");
    let mut overrides = Overrides {
        rules: vec![entry("a b", Target::After(Trace::default())), entry("other", Target::Refuse)],
        dropped_rules: vec!["gone".to_owned()],
        ..Overrides::default()
    };
    assert_eq!(upgrade(&old, &new, &overrides), Ok(vec![Start, Refuse, Kept(2)]));
    overrides.rules.push(entry("same", Target::After(Trace::default())));
    assert_eq!(upgrade(&old, &new, &overrides), Ok(vec![Start, Refuse, Start]));
}

#[test]
fn events_and_guards_may_be_renamed() {
    let old = with_rules(&format!("rule a {BAN} rule b {FLOW}"));
    let new = old.replace("pay", "charge").replace("guard(g)", "guard(h)");
    assert!(upgrade(&old, &new, &renames(&[("pay", "charge")])).is_err());
    assert_eq!(upgrade(&old, &new, &renames(&[("pay", "charge"), ("g", "h")])), Ok(vec![Kept(0), Kept(1)]));
}

#[test]
fn entries_that_do_not_fit_a_gate_are_errors() {
    let text = with_rules(&format!("rule ban {BAN}"));
    let rules = |rules| Overrides { rules, ..Overrides::default() };
    let mut drops = Overrides::default();
    drops.translation.drops.push("ping".to_owned());
    for (overrides, message) in [
        (rules(vec![entry("bam", Target::Refuse)]), "this policy has no rule 'bam'"),
        (rules(vec![entry("ban", Target::Refuse); 2]), "rule 'ban' is mapped twice"),
        (rules(vec![entry("ban", Target::State("a".to_owned()))]), "rule 'ban' is a gate's"),
        (Overrides { dropped_rules: vec!["ban".to_owned()], ..Overrides::default() }, "there is no rule 'ban'"),
        (Overrides { by_name: true, ..Overrides::default() }, "a gate has no states"),
        (drops, "a gate cannot drop the event 'ping'"),
        (renames(&[("ping", "reset")]), "two events of a gate cannot both be renamed to 'reset'"),
    ] {
        let error = upgrade(&text, &text, &overrides).unwrap_err();
        assert!(error.message().starts_with(message), "{error}");
    }
}

#[test]
fn only_a_gate_migrates_to_or_from_a_gate() {
    let text = with_rules(&format!("rule r {BAN}"));
    let plain = "system { rule r { never test(pay) after test(ok) } }";
    let (overrides, options) = (&Overrides::default(), &Options::default());
    assert!(upgrade(plain, &text, overrides).unwrap_err().message().starts_with("a gate cannot open"));
    let Model::System(system) = model(plain) else { panic!("it is no system") };
    let error = system_migration(&model(&text), &system, overrides, options).unwrap_err();
    assert!(error.message().starts_with("only a gate can open"));
    assert_eq!(migration(&model(&text), &system.rules[0].chart, overrides, options), Err(error));
}
