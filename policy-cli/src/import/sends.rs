//! Where a `<send>` goes.

use super::xml::Element;

/// An attribute, or its twin that ends in `expr` if that is only a string.
pub(super) fn fixed<'a>(element: Element<'a>, name: &str) -> Option<&'a str> {
    element.get(name).or_else(|| string_literal(element.get(&format!("{name}expr"))?))
}

pub(super) fn string_literal(text: &str) -> Option<&str> {
    let inside = |quote: char| text.strip_prefix(quote)?.strip_suffix(quote).filter(|it| !it.contains([quote, '\\']));
    inside('\'').or(inside('"'))
}

/// Whether it is a `<send>` to the queue that `<raise>` fills.
pub(super) fn is_internal(send: Element<'_>) -> bool {
    is_scxml(send) && matches!(fixed(send, "target"), Some("#_internal" | "_internal"))
}

/// The event of a `<raise>`, or of a `<send>` that means the same.
pub(super) fn raised_event(effect: Element<'_>) -> Option<&str> {
    let is_at_once = effect.get("delay").or(effect.get("delayexpr")).is_none();
    fixed(effect, "event").filter(|_| effect.name == "raise" || is_internal(effect) && is_at_once)
}

/// The event of a `<send>` that comes back to the chart after the step.
pub(super) fn event_to_self(send: Element<'_>) -> Option<&str> {
    let has_target = send.get("target").or(send.get("targetexpr")).is_some();
    fixed(send, "event").filter(|_| is_scxml(send) && !has_target)
}

fn is_scxml(send: Element<'_>) -> bool {
    let is_named = |kind: &str| kind == "scxml" || kind.ends_with("#SCXMLEventProcessor");
    send.name == "send" && fixed(send, "type").map_or(send.get("typeexpr").is_none(), is_named)
}
