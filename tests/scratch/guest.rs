//! Generated code is a good guest: it draws no warning, whatever its host forbids, shadows or leaves unused.

use std::fs;

use crate::scratch_crate::ScratchCrate;

fn guest(name: &str, edition: &str, features: &[&str]) -> ScratchCrate {
    let guest = ScratchCrate::new(name, edition, features);
    guest.write("src/lib.rs", include_str!("guest_crate/lib.rs"));
    guest.write("odd.contract", include_str!("guest_crate/odd.contract"));
    guest.write("v1.lock", include_str!("../data/locks/order-v1.full.lock"));
    guest
}

#[test]
fn edition_2021_without_features() {
    guest("guest_2021", "2021", &[]).cargo(&["clippy"]);
}

#[test]
fn edition_2024_with_features_that_it_does_not_depend_on() {
    guest("guest_2024", "2024", &["defmt", "serde"]).cargo(&["clippy"]);
}

#[test]
fn rustdoc_shows_the_policy_and_keeps_names_as_text() {
    let guest = guest("guest_docs", "2024", &[]);
    guest.cargo(&["doc", "--no-deps", "--document-private-items"]);
    assert!(guest.cargo(&["test", "--doc"]).contains("running 0 tests"));

    let page = |path: &str| fs::read_to_string(guest.target().join("doc/guest_docs").join(path)).unwrap();
    let (machine, states) = (page("public/type.Machine.html"), page("public/enum.State.html"));
    for expected in ["test(order) ; test(pay) ; act(ship)", "Transitions", "Proved", "act(ship) requires test(pay)"] {
        assert!(machine.contains(expected), "{expected}");
    }
    assert!(states.contains("Its action is <code>ship</code>"));
    assert!(states.contains("Shortest trace: <code>order</code>, <code>pay</code>"));
    assert!(page("large/enum.State.html").contains("Shortest trace, of 300 events: …, <code>a</code>"));
    let nested =
        ["enum.State", "enum.Event", "enum.Guard", "type.Machine"].map(|it| format!("odd_statechart/{it}.html"));
    let flat = ["odd_names/enum.Event.html", "odd_names/type.Machine.html", "odd_contract/fn.check.html"];
    for path in nested.iter().map(String::as_str).chain(flat) {
        assert!(page(path).contains("&lt;blink&gt;") && !page(path).contains("<blink>"), "{path}");
    }
}

#[test]
fn the_expansion_is_the_same_from_build_to_build() {
    let guest = guest("guest_expanded", "2024", &[]);
    let expand = || {
        guest.write("src/lib.rs", include_str!("guest_crate/lib.rs"));
        // This lets the one crate that it names print its expansion.
        let unstable = "--config=env.RUSTC_BOOTSTRAP='guest_expanded'";
        guest.cargo(&["rustc", unstable, "--profile=check", "--", "-Zunpretty=expanded"])
    };
    let first = expand();
    assert!(first.contains("pub enum State") && first == expand());
}
