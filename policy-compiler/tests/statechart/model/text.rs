//! Writes a statechart as its author would.

use fastrand::Rng;

use super::tree::{Condition, Effect, GUARDS, IGNORED, Kind, Move, Row, Statechart, Then, Trigger, Value, WORDS};

impl Statechart {
    pub fn text(&self) -> String {
        self.text_in(&mut None)
    }

    /// With `shuffle`, what has no meaning is changed at random: comments, durations and some orders.
    pub fn text_in(&self, shuffle: &mut Option<Rng>) -> String {
        let mut params: Vec<String> = Vec::new();
        let mut variables: Vec<String> = Vec::new();
        for variable in &self.variables {
            let mut words = WORDS;
            if let Some(rng) = shuffle {
                rng.shuffle(&mut words);
            }
            let domain = match variable.range {
                Some(_) if variable.is_word => format!("[{}]", words.join(", ")),
                Some((least, most)) => format!("{least}..={most}"),
                None => "bool".to_owned(),
            };
            match variable.initial {
                Some(value) => variables.push(format!("var {}: {domain} = {}\n", variable.name, variable.spell(value))),
                None => params.push(format!("param {}: {domain}\n", variable.name)),
            }
        }
        if let Some(rng) = shuffle {
            rng.shuffle(&mut variables);
            rng.shuffle(&mut params);
        }
        let params = params.concat();
        let (listed, ordered) = (self.listed.join(", "), if self.ordered { "ordered " } else { "" });
        let (variables, items) = (variables.concat(), self.items(0, shuffle));
        format!("events {listed}\nignore {IGNORED}\n{params}statechart {ordered}{{\n{variables}{items}}}\n")
    }

    fn items(&self, number: usize, shuffle: &mut Option<Rng>) -> String {
        let (state, mut lines) = (&self.states[number], Vec::new());
        if let Some(start) = &state.start {
            lines.push(format!("start {}{}", self.names(&start.targets), self.effects(&start.effects)));
        } else if shuffle.is_some() && self.is_compound(number) {
            lines.push(format!("start {} # as before", self.names(&[self.children(number).next().unwrap()])));
        }
        for (keyword, effects) in [("entry", &state.entry), ("exit", &state.exit)] {
            lines.extend((!effects.is_empty()).then(|| format!("{keyword}{}", self.effects(effects))));
        }
        let (mut rows, mut members) = (state.rows.clone(), self.members(number).collect::<Vec<_>>());
        if let Some(rng) = shuffle {
            for row in &mut rows {
                if let Trigger::After(_, millis) | Trigger::Every(_, millis) = &mut row.trigger {
                    *millis = rng.u64(1..9000);
                }
            }
            if !self.ordered {
                rng.shuffle(&mut rows);
            }
            if state.kind != Kind::Parallel {
                rng.shuffle(&mut members);
            }
        }
        let mut defers = state.defers.clone();
        if let Some(rng) = shuffle {
            rng.shuffle(&mut defers);
        }
        lines.extend(defers.iter().map(|(event, most)| match most {
            1 if shuffle.is_none() => format!("defer {event}"),
            _ => format!("defer {event} up to {most}"),
        }));
        lines.extend(rows.iter().map(|row| self.row(row, shuffle)));
        for member in members {
            let (name, start) = (&self.states[member].name, &self.states[member].start);
            lines.push(match self.states[member].kind {
                Kind::State => format!("state {name} {{\n{}}}", self.items(member, shuffle)),
                Kind::Parallel => format!("parallel {name} {{\n{}}}", self.items(member, shuffle)),
                Kind::Final => format!("final {name} {{\n{}}}", self.items(member, shuffle)),
                Kind::Shallow => format!("history {name}{}", self.then(start.as_ref().unwrap(), shuffle)),
                Kind::Deep => format!("deep history {name}{}", self.then(start.as_ref().unwrap(), shuffle)),
            });
        }
        lines.iter().flat_map(|lines| lines.lines()).flat_map(|line| ["  ", line, "\n"]).collect()
    }

    fn row(&self, Row { trigger, branches }: &Row, shuffle: &mut Option<Rng>) -> String {
        let branch = |(condition, then): &(Option<Condition>, Then)| {
            let then = match then {
                Then::Move(then) => self.then(then, shuffle),
                Then::Refuse(Some(reason)) => format!(" refuse({reason})"),
                Then::Refuse(None) => " refuse".to_owned(),
            };
            self.only_if(condition.as_ref()) + &then
        };
        let trigger = match trigger {
            Trigger::On(events) => format!("on {}", events.join(", ")),
            Trigger::Else => "on else".to_owned(),
            Trigger::After(event, millis) => format!("after {millis}ms as {event}"),
            Trigger::Every(event, millis) => format!("every {millis}ms as {event}"),
            Trigger::Always => "always".to_owned(),
        };
        trigger + &branches.iter().map(branch).collect::<Vec<_>>().join(" else")
    }

    fn only_if(&self, condition: Option<&Condition>) -> String {
        condition.map_or(String::new(), |it| format!(" if {}", self.condition(it)))
    }

    fn then(&self, Move { effects, targets, within, call }: &Move, shuffle: &mut Option<Rng>) -> String {
        let keyword = if *within { "within" } else { "goto" };
        let effects = self.effects(effects);
        if let Some(call) = call.map(|call| &self.calls[call]) {
            let mut rows: Vec<String> = call.rows.iter().map(|row| self.row(row, shuffle)).collect();
            if let Some(rng) = shuffle {
                rng.shuffle(&mut rows);
            }
            return format!("{effects} call({}) {{ {} }}", call.name, rows.join("  "));
        }
        if targets.is_empty() { effects } else { format!("{effects} {keyword} {}", self.names(targets)) }
    }

    fn names(&self, states: &[usize]) -> String {
        states.iter().map(|&state| self.states[state].name.as_str()).collect::<Vec<_>>().join(", ")
    }

    fn effects(&self, effects: &[Effect]) -> String {
        let effect = |effect: &Effect| match effect {
            Effect::Act(action) => format!(" act({action})"),
            Effect::Raise(event) => format!(" raise({event})"),
            Effect::Set(it, value) => format!(" set({} = {})", self.variables[*it].name, self.value(value)),
            Effect::SetFlag(it, value) => format!(" set({} = {})", self.variables[*it].name, self.condition(value)),
            Effect::If(arms) => {
                let arms = arms
                    .iter()
                    .map(|(when, block)| format!("{} {{{} }}", self.only_if(when.as_ref()), self.effects(block)));
                arms.collect::<Vec<_>>().join(" else")
            }
        };
        effects.iter().map(effect).collect()
    }

    /// With only the parentheses that precedence needs.
    fn value(&self, value: &Value) -> String {
        let tight = |value: &Value| match value {
            Value::Binary("+" | "-", _) | Value::Literal(..0) => format!("({})", self.value(value)),
            _ => self.value(value),
        };
        match value {
            Value::Literal(number) => number.to_string(),
            Value::Word(word) => WORDS[*word].to_owned(),
            Value::Variable(variable) => self.variables[*variable].name.to_owned(),
            Value::Binary(sign @ ("+" | "-"), both) => format!("{} {sign} {}", self.value(&both[0]), tight(&both[1])),
            Value::Binary("*", both) => match &both[1] {
                Value::Binary("*", _) | Value::Remainder(..) => {
                    format!("{} * ({})", tight(&both[0]), self.value(&both[1]))
                }
                right => format!("{} * {}", tight(&both[0]), tight(right)),
            },
            Value::Binary(name, both) => format!("{name}({}, {})", self.value(&both[0]), self.value(&both[1])),
            Value::Remainder(value, divisor) => format!("{} % {divisor}", tight(value)),
        }
    }

    pub fn condition(&self, condition: &Condition) -> String {
        let tight = |inner: &Condition| match (condition, inner) {
            (_, Condition::Or(_)) | (Condition::Not(_), Condition::And(_)) => format!("({})", self.condition(inner)),
            _ => self.condition(inner),
        };
        match condition {
            Condition::Literal(truth) => truth.to_string(),
            Condition::In(state) => format!("in({})", self.states[*state].name),
            Condition::Guard(guard) => format!("guard({})", GUARDS[*guard]),
            Condition::Flag(variable) => self.variables[*variable].name.to_owned(),
            Condition::Compare(sign, a, b) => format!("{} {sign} {}", self.value(a), self.value(b)),
            Condition::Not(inner) => format!("not {}", tight(inner)),
            Condition::And(both) => format!("{} and {}", tight(&both[0]), tight(&both[1])),
            Condition::Or(both) => format!("{} or {}", self.condition(&both[0]), self.condition(&both[1])),
        }
    }
}
