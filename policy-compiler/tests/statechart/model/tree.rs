//! A statechart as plain data.

pub const GUARDS: [&str; 2] = ["g", "h"];
/// A bit for each of `GUARDS`.
pub type Answers = usize;
pub const ALL_ANSWERS: std::ops::Range<Answers> = 0..1 << GUARDS.len();
pub const IGNORED: &str = "noise";
/// The one list of words, sorted.
pub const WORDS: [&str; 3] = ["fast", "off", "slow"];
/// Each call, with its outcomes.
pub const CALLS: [(&str, &[&str]); 2] = [("poll", &["no", "ok"]), ("write", &["busy", "failed", "ok"])];

#[derive(Clone, Debug)]
pub struct Statechart {
    pub ordered: bool,
    /// The `events` line.
    pub listed: Vec<&'static str>,
    /// By name.
    pub variables: Vec<Variable>,
    /// In the order of the text, after the root. A history is never its state's first member.
    pub states: Vec<State>,
    /// What [`Move::call`] counts. An edit may leave some that no row makes.
    pub calls: Vec<Call>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: &'static str,
    /// `None` for a boolean.
    pub range: Option<(i64, i64)>,
    /// `None` for a parameter.
    pub initial: Option<i64>,
    /// Whether its values are places in `WORDS`.
    pub is_word: bool,
}

impl Variable {
    pub fn spell(&self, value: i64) -> String {
        match self.range {
            None => (value == 1).to_string(),
            Some(_) if self.is_word => WORDS[usize::try_from(value).unwrap()].to_owned(),
            Some(_) => value.to_string(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: &'static str,
    pub state: usize,
    /// They are `on` the outcomes' own names.
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    State,
    Parallel,
    Final,
    Shallow,
    Deep,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub name: String,
    pub kind: Kind,
    pub parent: usize,
    /// Also a history's default.
    pub start: Option<Move>,
    pub entry: Vec<Effect>,
    pub exit: Vec<Effect>,
    pub rows: Vec<Row>,
    /// Each event that it defers, and how many are kept.
    pub defers: Vec<(&'static str, usize)>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub trigger: Trigger,
    pub branches: Vec<(Option<Condition>, Then)>,
}

#[derive(Clone, Debug)]
pub enum Then {
    Move(Move),
    /// With its reason.
    Refuse(Option<&'static str>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// `done(s)` is spelled so.
    On(Vec<String>),
    Else,
    /// The event, and milliseconds.
    After(String, u64),
    Every(String, u64),
    Always,
}

#[derive(Clone, Debug, Default)]
pub struct Move {
    pub effects: Vec<Effect>,
    pub targets: Vec<usize>,
    pub within: bool,
    /// In place of targets.
    pub call: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum Effect {
    Act(&'static str),
    Raise(&'static str),
    Set(usize, Value),
    SetFlag(usize, Condition),
    /// Only the last arm may lack a condition.
    If(Vec<(Option<Condition>, Vec<Effect>)>),
}

#[derive(Clone, Debug)]
pub enum Value {
    Literal(i64),
    Word(usize),
    Variable(usize),
    Binary(&'static str, Box<[Value; 2]>),
    Remainder(Box<Value>, i64),
}

#[derive(Clone, Debug)]
pub enum Condition {
    Literal(bool),
    In(usize),
    Guard(usize),
    Flag(usize),
    Compare(&'static str, Value, Value),
    Not(Box<Condition>),
    And(Box<[Condition; 2]>),
    Or(Box<[Condition; 2]>),
}

impl Statechart {
    pub fn is_history(&self, state: usize) -> bool {
        matches!(self.states[state].kind, Kind::Shallow | Kind::Deep)
    }

    /// Histories too.
    pub fn members(&self, parent: usize) -> impl Iterator<Item = usize> {
        (parent + 1..self.states.len()).filter(move |&state| self.states[state].parent == parent)
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        self.members(parent).filter(|&state| !self.is_history(state))
    }

    pub fn is_atomic(&self, state: usize) -> bool {
        self.states.get(state + 1).is_none_or(|next| next.parent != state)
    }

    pub fn is_compound(&self, state: usize) -> bool {
        self.states[state].kind == Kind::State && !self.is_atomic(state)
    }

    /// The state itself, then outwards to the root.
    pub fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| (state != 0).then(|| self.states[state].parent))
    }

    pub fn is_inside(&self, state: usize, around: usize) -> bool {
        self.lineage(state).skip(1).any(|ancestor| ancestor == around)
    }

    /// The event and milliseconds of each timer of a state.
    pub fn timers(&self, state: usize) -> impl Iterator<Item = (&str, u64)> {
        self.states[state].rows.iter().filter_map(|row| match &row.trigger {
            Trigger::After(event, millis) | Trigger::Every(event, millis) => Some((event.as_str(), *millis)),
            _ => None,
        })
    }

    pub fn repeats(&self, state: usize, event: &str) -> bool {
        self.states[state].rows.iter().any(|row| matches!(&row.trigger, Trigger::Every(name, _) if name == event))
    }

    /// The calls that some row makes.
    pub fn made_calls(&self) -> Vec<&Call> {
        let mut rows: Vec<&Row> = self.states.iter().flat_map(|state| &state.rows).collect();
        let mut calls = Vec::new();
        while let Some(row) = rows.pop() {
            for (_, then) in &row.branches {
                if let Then::Move(Move { call: Some(call), .. }) = then {
                    calls.push(&self.calls[*call]);
                    rows.extend(&self.calls[*call].rows);
                }
            }
        }
        calls
    }

    /// What the machine can be stepped with, by name.
    pub fn events(&self) -> Vec<String> {
        let timers = (0..self.states.len()).flat_map(|state| self.timers(state).map(|timer| timer.0));
        let mut events: Vec<String> =
            timers.chain(self.listed.iter().copied()).chain([IGNORED]).map(str::to_owned).collect();
        let made = self.made_calls();
        for (call, outcomes) in CALLS.iter().filter(|(name, _)| made.iter().any(|call| call.name == *name)) {
            events.extend(outcomes.iter().map(|outcome| format!("{call}.{outcome}")));
        }
        events.extend(self.states.iter().flat_map(|state| &state.defers).map(|(event, _)| format!("{event}.kept")));
        events.sort_unstable();
        events.dedup();
        events
    }

    /// The variables' first values, for each setting of the parameters.
    pub fn settings(&self) -> Vec<Vec<i64>> {
        self.variables.iter().fold(vec![Vec::new()], |settings, variable| {
            let (least, most) = variable.initial.map(|it| (it, it)).or(variable.range).unwrap_or((0, 1));
            settings.iter().flat_map(|known| (least..=most).map(move |it| [&known[..], &[it]].concat())).collect()
        })
    }
}
