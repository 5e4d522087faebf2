//! Checks that every element can be imported where it stands, and lists the states.

use foldhash::{HashMap, HashSet};
use policy_compiler::text::{nearest, quoted};

use super::problems::Problems;
use super::report::{Report, normalized};
use super::sends::{is_internal, raised_event};
use super::xml::{Element, File, Node};

const MAX_STATES: usize = 4096;
/// Looking for the name that was meant is slow, and only the first errors are read.
const MOST_SUGGESTIONS: usize = 20;
const XINCLUDE: &str = "http://www.w3.org/2001/XInclude";

const STATES: &[&str] = &["state", "parallel", "final", "history"];
const EFFECTS: &[&str] = &["raise", "log", "send", "cancel", "assign", "script", "if"];
const IN_IF: &[&str] = &["raise", "log", "send", "cancel", "assign", "script", "if", "elseif", "else"];
const WITHOUT_COUNTERPART: &[&str] = &["invoke", "foreach", "donedata"];

const NO_COUNTERPART: &str = "take it out, and let the program do that work: `<log label=\"name\"/>` becomes an action";
const MALFORMED: &str = "correct it as SCXML 1.0 asks";

/// The attributes that an element may have, and the elements that it may hold. `None` is carried over as source.
fn grammar(name: &str) -> Option<(&'static [&'static str], &'static [&'static str])> {
    Some(match name {
        // The recommendation has no `transition`, `initial` or `onentry` here, but editors write them.
        "scxml" => (
            &["initial", "name", "version", "datamodel", "binding"],
            &["state", "parallel", "final", "datamodel", "script", "transition", "initial", "onentry"],
        ),
        "state" => (
            &["id", "initial"],
            &["state", "parallel", "final", "history", "initial", "datamodel", "transition", "onentry", "onexit"],
        ),
        "parallel" => (&["id"], &["state", "parallel", "history", "datamodel", "transition", "onentry", "onexit"]),
        "final" => (&["id"], &["onentry", "onexit"]),
        "history" => (&["id", "type"], &["transition"]),
        "initial" => (&["id"], &["transition"]),
        "transition" => (&["event", "cond", "target", "type"], EFFECTS),
        "onentry" | "onexit" => (&[], EFFECTS),
        "raise" => (&["event"], &[]),
        "if" => (&["cond"], IN_IF),
        "elseif" => (&["cond"], &[]),
        "else" => (&[], &[]),
        _ => return None,
    })
}

pub(super) fn is_state(element: Element<'_>) -> bool {
    STATES.contains(&element.name)
}

/// All that a block holds, with what is in its `<if>`s, in the order of the file.
pub(super) fn content(block: Element<'_>) -> Vec<Element<'_>> {
    let mut all = Vec::new();
    for child in block.children() {
        all.push(child);
        if child.name == "if" {
            all.extend(content(child));
        }
    }
    all
}

/// A state or a history.
pub(super) struct State<'a> {
    pub element: Element<'a>,
    pub name: String,
    pub parent: usize,
}

pub(super) struct Document<'a> {
    /// In the order of the file. The first is `<scxml>`.
    pub states: Vec<State<'a>>,
    /// Each list of effects: every `<transition>`, `<onentry>` and `<onexit>`.
    pub blocks: Vec<Element<'a>>,
    ids: HashMap<&'a str, usize>,
}

impl<'a> Document<'a> {
    pub(super) fn new(file: &'a File<'a>, report: &mut Report) -> Result<Self, Problems> {
        let root = file.root();
        if root.name != "scxml" {
            let cause = format!("the document is {}, and not <scxml>", root.tag());
            return Err(Problems::one(root.line(), cause, "export the chart as SCXML"));
        }
        let states = vec![State { element: root, name: String::new(), parent: 0 }];
        let mut document = Self { states, blocks: Vec::new(), ids: HashMap::default() };
        let mut problems = Problems::default();
        document.visit(root, 0, &mut problems, report);
        if let Some(state) = document.states.get(MAX_STATES + 1) {
            return Err(Problems::one(
                state.element.line(),
                "the chart has more than 4,096 states",
                "split it into smaller ones",
            ));
        }
        document.name_states(&mut problems);
        document.check_targets(&mut problems);
        if problems.count() == 0 { Ok(document) } else { Err(problems) }
    }

    /// The state or history of this id.
    pub(super) fn find(&self, id: &str) -> Option<&State<'a>> {
        self.ids.get(id).map(|&state| &self.states[state])
    }

    /// The index of a state's element.
    pub(super) fn index(&self, element: Element<'_>) -> usize {
        self.states.partition_point(|state| state.element.offset() < element.offset())
    }

    /// Whether two states can be active at once. `earlier` does not come after `later`.
    pub(super) fn can_coexist(&self, earlier: usize, mut later: usize) -> bool {
        while later > earlier {
            later = self.states[later].parent;
        }
        later == earlier || self.states[later].element.name == "parallel"
    }

    fn visit(&mut self, element: Element<'a>, state: usize, problems: &mut Problems, report: &mut Report) {
        let Some((attributes, inner)) = grammar(element.name) else { return };
        for (name, _) in element.attributes().filter(|(name, _)| !attributes.contains(name)) {
            if name == "src" {
                problems.add(
                    element.line(),
                    format!("`src` of {} names another file", element.tag()),
                    "put its states in this one",
                );
            } else {
                report.differs(
                    element.line(),
                    "an attribute that SCXML does not have there is passed over",
                    &quoted(name),
                );
            }
        }
        if let Some(cause) = fault(element) {
            problems.add(element.line(), cause, MALFORMED);
        }
        if inner == EFFECTS {
            self.blocks.push(element);
        }
        for node in element.nodes() {
            match node {
                Node::Comment(_) => {}
                Node::Text(line) => report.differs(line, "text between elements is passed over", ""),
                Node::Element(child) if child.foreign_namespace() == Some(XINCLUDE) => {
                    problems.add(
                        child.line(),
                        format!("{} names another file", child.tag()),
                        "put its states in this one",
                    );
                }
                Node::Element(child) if child.foreign_namespace().is_some() => {}
                Node::Element(child) if WITHOUT_COUNTERPART.contains(&child.name) => refuse(child, problems),
                Node::Element(child) if !inner.contains(&child.name) => {
                    problems.add(child.line(), format!("{} cannot stand in {}", child.tag(), element.tag()), MALFORMED);
                }
                Node::Element(child) if is_internal(child) && raised_event(child).is_none() => {
                    let cause = "a <send> to `#_internal` becomes a `raise`, which has a fixed event and no delay";
                    problems.add(
                        child.line(),
                        cause.to_owned(),
                        "give it an `event`, and take out its delay or its target",
                    );
                }
                Node::Element(child) if is_state(child) => {
                    self.states.push(State { element: child, name: String::new(), parent: state });
                    self.visit(child, self.states.len() - 1, problems, report);
                }
                Node::Element(child) => self.visit(child, state, problems, report),
            }
        }
    }

    fn name_states(&mut self, problems: &mut Problems) {
        for (index, state) in self.states.iter().enumerate().skip(1) {
            let Some(id) = state.element.get("id") else { continue };
            let first = *self.ids.entry(id).or_insert(index);
            if first != index {
                let cause = format!("the id {} is also in line {}", quoted(id), self.states[first].element.line());
                problems.add(state.element.line(), cause, "give each state an id of its own");
            }
        }
        let taken: HashSet<String> = self.ids.keys().map(|id| normalized(id)).collect();
        let mut count: usize = 0;
        for State { element, name, .. } in &mut self.states[1..] {
            element.get("id").unwrap_or_default().clone_into(name);
            while name.is_empty() || (element.get("id").is_none() && taken.contains(&normalized(name))) {
                count += 1;
                *name = format!("{}_{count}", element.name);
            }
        }
    }

    fn check_targets(&self, problems: &mut Problems) {
        let starts = self.states.iter().map(|state| (state.element, "initial"));
        let starts = starts.filter(|(element, _)| matches!(element.name, "scxml" | "state"));
        for (element, attribute) in starts.chain(self.blocks.iter().map(|&block| (block, "target"))) {
            for id in element.list(attribute).filter(|id| !self.ids.contains_key(id)) {
                let names = self.states[1..].iter().filter_map(|state| state.element.get("id"));
                let meant = if problems.count() < MOST_SUGGESTIONS { nearest(id, names) } else { None };
                let hint = meant.map_or(String::new(), |meant| format!(" (did you mean {}?)", quoted(meant)));
                let cause = format!("`{attribute}` names {}, and no state has that id{hint}", quoted(id));
                problems.add(element.line(), cause, "correct the name, or add the state");
            }
        }
    }
}

fn refuse(element: Element<'_>, problems: &mut Problems) {
    problems.add(element.line(), format!("{} has no counterpart in a statechart", element.tag()), NO_COUNTERPART);
    for child in element.children().filter(|child| WITHOUT_COUNTERPART.contains(&child.name)) {
        refuse(child, problems);
    }
}

/// What is wrong with an element itself.
fn fault(element: Element<'_>) -> Option<String> {
    let tag = element.tag();
    let transitions = element.named("transition").count();
    let is_plain = |it: Element<'_>| it.get("target").is_some() && it.get("event").or(it.get("cond")).is_none();
    let arms = || element.children().filter(|child| matches!(child.name, "elseif" | "else"));
    Some(match (element.name, element.get("type")) {
        ("history", Some(kind)) if !matches!(kind, "deep" | "shallow") => {
            format!("the `type` of {tag} is {}, and not deep or shallow", quoted(kind))
        }
        ("transition", Some(kind)) if !matches!(kind, "internal" | "external") => {
            format!("the `type` of {tag} is {}, and not internal or external", quoted(kind))
        }
        ("history" | "initial", _) if transitions > 1 || !element.named("transition").all(is_plain) => {
            format!("{tag} takes one <transition>, with a `target` and no `event` or `cond`")
        }
        ("initial", _) if transitions == 0 => format!("{tag} has no <transition>"),
        ("if" | "elseif", _) if element.get("cond").is_none() => format!("{tag} has no `cond`"),
        ("if", _) if arms().skip_while(|arm| arm.name != "else").nth(1).is_some() => {
            format!("{tag} has an <elseif> or <else> after its <else>")
        }
        ("raise", _) if element.list("event").count() != 1 => format!("{tag} needs the name of one `event`"),
        ("scxml" | "state", _)
            if element.named("initial").count() + usize::from(element.get("initial").is_some()) > 1 =>
        {
            format!("{tag} says twice what is `initial`")
        }
        _ => return None,
    })
}
