//! The events of a log that keep an audit from succeeding, whatever the rules say.

use policy_compiler::Alphabet;
use policy_compiler::text::quoted;

use super::events::Events;
use crate::doubt::{Code, Doubt};
use crate::log::Log;
use crate::terminal::{counted, listed};

/// `unreceived` says for each event whether a machine would refuse it because nothing receives it.
pub(super) fn about_events(
    alphabet: &Alphabet,
    unreceived: &[bool],
    allows_unknown: bool,
    events: &Events,
    log: &Log<'_>,
) -> Vec<Doubt> {
    let all: u64 = events.counts.iter().sum();
    let checked: u64 = unreceived.iter().zip(&events.counts).filter(|it| !*it.0).map(|it| it.1).sum();
    let ignored: u64 =
        alphabet.events().filter(|&it| alphabet.is_ignored(it)).map(|it| events.counts[it.index()]).sum();
    let mut doubts = Vec::new();
    if !events.miscased.is_empty() {
        let pair = |(&meant, name): (&usize, &String)| {
            format!("{} is not {}", quoted(name), quoted(events.name(meant).unwrap_or_default()))
        };
        let pairs = listed(events.miscased.iter().map(pair));
        let message = format!("letter case counts, so {pairs}; spell each event one way in the log and the policy");
        doubts.push(Doubt::new(Code::LetterCase, message));
    }
    if checked == ignored {
        let but = if ignored > 0 { " and does not ignore" } else { "" };
        let message = format!("the log has no event that the policy takes{but}, so nothing was checked");
        doubts.push(Doubt::new(Code::NoKnownEvent, message));
    } else if checked < all && !allows_unknown {
        let message = format!(
            "no rule judged {} that a machine would refuse; name each in a rule or an `ignore` line, or pass \
             `--allow-unknown`",
            counted(all - checked, "event")
        );
        doubts.push(Doubt::new(Code::RefusedEvents, message));
    }
    // A header or an object comes first. Under `--allow-unknown`, a log with known events may have any other line.
    if !doubts.is_empty() && events.counts.len() > events.known + 1 {
        doubts.extend(events.name(events.known + 1).and_then(|first| Doubt::misread(log, first)));
    }
    doubts
}
