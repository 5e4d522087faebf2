//! Keeps the file's own names apart in Rust.
//!
//! The program sends events by name and compares the names of states, so the policy keeps them as they are. Those that
//! could become one variant or one method get a `rename` for the macro.

use std::collections::BTreeSet;

use foldhash::HashSet;
use policy_compiler::Chart;
use policy_compiler::folded::Delay;

/// The methods that `Handlers` has of its own.
pub(super) const OWN_METHODS: [&str; 2] = ["instant_after", "on_step"];

/// Such as `rename("door.open" = DoorOpen2)`, unless no name needs it.
pub(super) fn rename_option(chart: &Chart) -> Option<String> {
    let events = chart.events().map(|event| chart.event_name(event)).collect();
    let durations = chart.timers().iter().filter_map(|timer| match &timer.delay {
        Delay::Named(name) => Some(name.as_str()),
        Delay::Fixed(_) => None,
    });
    let actions = chart.actions().map(|action| chart.action_name(action));
    let methods = actions.chain(chart.guards().iter().map(String::as_str)).chain(durations).collect();
    let states = chart.written_states().into_iter().collect();
    let scopes: [(BTreeSet<&str>, &[&str]); 3] = [(events, &[]), (states, &[]), (methods, &OWN_METHODS)];

    // A `rename` holds in every scope, so the new name must be free in all.
    let mut taken: HashSet<String> = HashSet::default();
    let mut clashing = BTreeSet::new();
    for (names, reserved) in scopes {
        let mut seen: HashSet<String> = reserved.iter().copied().map(skeleton).collect();
        clashing.extend(names.into_iter().filter(|name| !seen.insert(skeleton(name))));
        taken.extend(seen);
    }
    let entry = |name: &str| {
        let stem = stem(name);
        let mut number: usize = 2;
        while !taken.insert(skeleton(&format!("{stem}{number}"))) {
            number += 1;
        }
        format!("{name:?} = {stem}{number}")
    };
    let entries: Vec<String> = clashing.into_iter().map(entry).collect();
    (!entries.is_empty()).then(|| format!("rename({})", entries.join(", ")))
}

/// What the macro is sure to keep of a name, so names with different skeletons differ in Rust. It loses letter case,
/// and separators unless they stand between digits.
fn skeleton(name: &str) -> String {
    let mut kept = String::new();
    for word in name.to_uppercase().split(|c: char| !c.is_alphanumeric()) {
        if word.starts_with(|c: char| c.is_ascii_digit()) && kept.ends_with(|c: char| c.is_ascii_digit()) {
            kept.push('_');
        }
        kept.extend(word.chars().filter(|c| c.is_alphabetic() || c.is_ascii_digit()).flat_map(char::to_lowercase));
    }
    if !kept.is_empty() {
        return kept;
    }
    // The macro spells such a name out.
    if name.is_empty() {
        "empty".to_owned()
    } else {
        name.chars().map(|c| format!("u{:04x}", u32::from(c))).collect::<Vec<_>>().concat()
    }
}

/// A variant that recalls the name.
fn stem(name: &str) -> String {
    let mut stem = String::new();
    for word in name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        let rest = if word.contains(char::is_lowercase) { word[1..].to_owned() } else { word[1..].to_lowercase() };
        stem.extend([word[..1].to_uppercase(), rest]);
    }
    if stem.starts_with(char::is_alphabetic) { stem } else { format!("Name{stem}") }
}
