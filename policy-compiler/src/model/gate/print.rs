//! The parts of a gate as the language spells them, in printable ASCII. The parser reads each back as the same.

use super::{Argument, ArgumentType, Filter, Gate, GateRule, Logic, Mention, Operand, Reception, Relation, Value};
use crate::model::EventId;
use crate::model::statechart::print::{canonical_name, canonical_string};
use crate::syntax::statechart::Delay;

impl Argument {
    /// One of its values: `"A-17"`, `true`, `late` or `12`.
    #[must_use]
    pub fn spell(&self, value: &Value) -> String {
        match (&self.kind, value) {
            (_, Value::Text(text)) => canonical_string(text),
            (ArgumentType::Bool, Value::Number(number)) => (*number != 0).to_string(),
            (ArgumentType::Words(words), Value::Number(number)) => {
                usize::try_from(*number).ok().and_then(|word| words.get(word)).cloned().unwrap_or_default()
            }
            (_, Value::Number(number)) => number.to_string(),
        }
    }
}

impl Filter {
    /// It is about a call with these arguments.
    #[must_use]
    pub fn text(&self, arguments: &[Argument], guards: &[String]) -> String {
        let part = |part: &Self| match part {
            Self::All(_) | Self::Any(_) => format!("({})", part.text(arguments, guards)),
            _ => part.text(arguments, guards),
        };
        match self {
            Self::Always(holds) => holds.to_string(),
            Self::Guard(guard) => format!("guard({})", canonical_name(&guards[*guard])),
            Self::Compare(argument, comparison, operand) => {
                let Argument { name, kind } = &arguments[*argument];
                match operand {
                    Operand::Literal(_) if *kind == ArgumentType::Bool => name.clone(),
                    Operand::Literal(value) => {
                        format!("{name} {} {}", comparison.symbol(), arguments[*argument].spell(value))
                    }
                    Operand::Argument(other) => format!("{name} {} {}", comparison.symbol(), arguments[*other].name),
                }
            }
            Self::Not(inner) => format!("not {}", part(inner)),
            Self::All(parts) => parts.iter().map(part).collect::<Vec<String>>().join(" and "),
            Self::Any(parts) => parts.iter().map(part).collect::<Vec<String>>().join(" or "),
        }
    }
}

impl Mention {
    /// What follows its `where`, if it needs one. `keys` are the names of its rule's.
    #[must_use]
    pub fn condition(&self, keys: &[Argument], arguments: &[Argument], guards: &[String]) -> Option<String> {
        let given = self.keys.iter().flatten().zip(keys).map(|(&argument, key)| (&arguments[argument].name, &key.name));
        let mut parts: Vec<String> =
            given.filter(|(own, key)| own != key).map(|(own, key)| format!("{own} == {key}")).collect();
        match &self.filter {
            Filter::Always(true) => {}
            Filter::Any(_) if !parts.is_empty() => parts.push(format!("({})", self.filter.text(arguments, guards))),
            filter => parts.push(filter.text(arguments, guards)),
        }
        (!parts.is_empty()).then(|| parts.join(" and "))
    }
}

impl Gate {
    /// An event as its `events` line has it, such as `fetch(trusted: bool)`.
    #[must_use]
    pub fn signature(&self, event: EventId) -> String {
        let arguments: Vec<String> =
            self.arguments[event.index()].iter().map(|it| format!("{}: {}", it.name, it.kind)).collect();
        let name = canonical_name(self.event_name(event));
        if arguments.is_empty() { name } else { format!("{name}({})", arguments.join(", ")) }
    }

    /// Those of a reception's mentions that are in `mask`, in the order of their bits, as in `test(b where n > 1)`.
    #[must_use]
    pub fn mention_texts(&self, rule: &GateRule, reception: &Reception, mask: u32) -> Vec<String> {
        let name = canonical_name(self.event_name(reception.event));
        let text = |mention: &Mention| {
            let condition = mention.condition(&rule.keys, &self.arguments[reception.event.index()], &self.guards);
            condition.map_or(format!("test({name})"), |it| format!("test({name} where {it})"))
        };
        reception.mentions.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1).map(|(_, it)| text(it)).collect()
    }

    /// The mentions of a rule that `pick` gives a mask for, sorted as printed, as in `test(a) | test(b where n > 1)`.
    #[must_use]
    pub fn mentions_text(&self, rule: &GateRule, pick: &dyn Fn([u32; 3]) -> u32) -> String {
        let mut texts: Vec<String> =
            rule.receptions.iter().flat_map(|it| self.mention_texts(rule, it, pick(it.roles))).collect();
        texts.sort();
        texts.join(" | ")
    }

    /// The body of a rule that is a property or a budget.
    #[must_use]
    pub fn rule_text(&self, rule: &GateRule) -> Option<String> {
        let [x, y, z] = [0, 1, 2].map(|role| self.mentions_text(rule, &|roles| roles[role]));
        let within = rule.window().map_or(String::new(), |window| format!(" within {}", Delay::Fixed(window)));
        let ending = |word: &str| if z.is_empty() { within.clone() } else { format!("{within} {word} {z}") };
        // Each X has the same names, and so the same text.
        let first = rule.receptions.iter().find(|reception| reception.roles[0] != 0)?;
        let arguments = &self.arguments[first.event.index()];
        let relation = match rule.logic {
            Logic::Property { relation, .. } => relation,
            Logic::Budget { limit, .. } => {
                let amount = first.amount.map_or(String::new(), |amount| format!("{} of ", arguments[amount].name));
                return Some(format!("at most {limit} {amount}{x}{}", ending("until")));
            }
            Logic::Machine { .. } => return None,
        };
        let text = match relation {
            Relation::Requires => format!("{x} requires {y}{}", ending("undone by")),
            Relation::Never => format!("never {x}"),
            Relation::Before => format!("never {x} before {y}"),
            Relation::After => format!("never {x} after {y}{}", ending("until")),
            Relation::OnlyAfter => format!("{x} only after {y}{}", ending("until")),
            Relation::OnlyIf => return Some(format!("{x} only if {}", first.excuse.text(arguments, &self.guards))),
            Relation::LeadsTo => format!("{x} leads to {y}{within}"),
            Relation::Eventually => format!("eventually {x}"),
        };
        Some(match &first.excuse {
            Filter::Always(false) => text,
            excuse => format!("{text} if {}", excuse.clone().negated().text(arguments, &self.guards)),
        })
    }
}
