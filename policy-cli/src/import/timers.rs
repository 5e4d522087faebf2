//! Finds the delayed `<send>`s that mean the same as `after`.

use std::collections::BTreeMap;
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use policy_compiler::folded;

use super::document::{Document, content};
use super::sends::{event_to_self, fixed, raised_event, string_literal};
use super::xml::Element;

/// The units of SCXML's durations, in microseconds.
const UNITS: [(&str, u64); 5] =
    [("ms", 1_000), ("s", 1_000_000), ("m", 60_000_000), ("h", 3_600_000_000), ("d", 86_400_000_000)];

#[derive(Clone)]
pub(super) enum Delay<'a> {
    /// As a policy spells it.
    Fixed(String),
    /// An expression, which the program works out.
    Computed(&'a str),
}

#[derive(Clone)]
pub(super) struct Timer<'a> {
    pub event: &'a str,
    pub delay: Delay<'a>,
    pub send: Element<'a>,
    state: usize,
}

pub(super) struct Timers<'a> {
    /// For each state.
    pub by_state: Vec<Vec<Timer<'a>>>,
    /// The offsets of the `<send>`s and `<cancel>`s that they replace.
    replaced: HashSet<usize>,
}

/// What ties a `<cancel>` to a `<send>`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Handle<'a> {
    Id(&'a str),
    /// Where the data model keeps the id.
    Location(&'a str),
}

fn handle(element: Element<'_>) -> Option<Handle<'_>> {
    let [id, place] = if element.name == "send" { ["id", "idlocation"] } else { ["sendid", "sendidexpr"] };
    let literal = element.get(id).or(element.get(place).and_then(string_literal));
    literal.map(Handle::Id).or(element.get(place).map(Handle::Location))
}

impl<'a> Timers<'a> {
    pub(super) fn new(document: &Document<'a>, sent: &[String]) -> Self {
        let mut candidates = Vec::new();
        let mut cancels = HashMap::<usize, Vec<usize>>::default();
        for (state, element) in document.states.iter().map(|state| state.element).enumerate() {
            // What stands under an `<if>` may not happen, so it makes no timer.
            let direct = |block| element.named(block).flat_map(Element::children);
            let mut on_exit: HashMap<Handle<'_>, Vec<usize>> = HashMap::default();
            for cancel in direct("onexit").filter(|it| it.name == "cancel" && element.name != "final") {
                if let Some(handle) = handle(cancel) {
                    on_exit.entry(handle).or_default().push(cancel.offset());
                }
            }
            for timer in direct("onentry").filter_map(|send| timer(send, state)) {
                if let Some(offsets) = handle(timer.send).and_then(|handle| on_exit.remove(&handle)) {
                    cancels.insert(timer.send.offset(), offsets);
                    candidates.push(timer);
                }
            }
        }
        let parts: HashSet<usize> = cancels.iter().flat_map(|(send, all)| all.iter().chain([send])).copied().collect();

        // Nothing else may send a timer's event, or use its id.
        let mut used_events: HashSet<&str> = sent.iter().map(String::as_str).collect();
        let mut used_handles = HashSet::default();
        for effect in
            document.blocks.iter().flat_map(|&block| content(block)).filter(|it| !parts.contains(&it.offset()))
        {
            used_events.extend(raised_event(effect).or(event_to_self(effect)));
            if matches!(effect.name, "send" | "cancel") {
                used_handles.extend(handle(effect));
            }
        }
        let mut by_event = BTreeMap::<&str, Vec<&Timer<'a>>>::new();
        let mut last_user = HashMap::default();
        for timer in &candidates {
            by_event.entry(timer.event).or_default().push(timer);
            let earlier = last_user.insert(handle(timer.send), timer.state);
            used_handles.extend(earlier.filter(|&it| document.can_coexist(it, timer.state)).and(handle(timer.send)));
        }
        // In the order of the file, it is enough that neighbours exclude each other.
        by_event.retain(|event, timers| {
            !used_events.contains(event)
                && timers.iter().all(|timer| handle(timer.send).is_some_and(|it| !used_handles.contains(&it)))
                && timers.windows(2).all(|pair| !document.can_coexist(pair[0].state, pair[1].state))
        });
        let mut timers = Self { by_state: vec![Vec::new(); document.states.len()], replaced: HashSet::default() };
        for timer in candidates.iter().filter(|timer| by_event.contains_key(timer.event)) {
            timers.replaced.extend(cancels[&timer.send.offset()].iter().copied().chain([timer.send.offset()]));
            timers.by_state[timer.state].push(timer.clone());
        }
        timers
    }

    pub(super) fn replaces(&self, effect: Element<'_>) -> bool {
        self.replaced.contains(&effect.offset())
    }
}

fn timer(send: Element<'_>, state: usize) -> Option<Timer<'_>> {
    let has_data = send.get("namelist").is_some() || send.children().next().is_some();
    let event = event_to_self(send).filter(|_| !has_data)?;
    let delay = match fixed(send, "delay") {
        Some(text) => Delay::Fixed(duration(text)?),
        None => Delay::Computed(send.get("delayexpr")?),
    };
    Some(Timer { event, delay, send, state })
}

/// `1.5s` is `1500ms`. `None` unless it is a whole number of microseconds.
fn duration(text: &str) -> Option<String> {
    let (number, unit) = UNITS.iter().find_map(|&(name, unit)| Some((text.strip_suffix(name)?, unit)))?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let scaled = format!("{whole}{fraction}").parse::<u64>().ok()?.checked_mul(unit)?;
    let scale = 10_u64.checked_pow(u32::try_from(fraction.len()).ok()?)?;
    let micros = (scaled % scale == 0).then_some(scaled / scale)?;
    Some(folded::Delay::Fixed(Duration::from_micros(micros)).to_string())
}
