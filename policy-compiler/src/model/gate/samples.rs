//! A few values for each argument that stand for all of them.
//!
//! Arguments that give one key, or are compared with each other, form a *class*. The literals that its members are
//! compared with and the ends of their ranges cut its values into *cells*. No rule can tell the values of a cell apart
//! but by comparing them with each other, so it is enough to keep as many as can meet in one call and in the keys that a
//! proof follows. Those are the nearest to zero, so none spends more of a budget than the value that it stands for.

use std::collections::{BTreeMap, BTreeSet};

use super::filter::compares;
use super::{Argument, ArgumentType, Call, Filter, GateRule, Operand, Reception, Value};
use crate::model::EventId;
use crate::model::answers::{Answer, answer};
use crate::settings::{Budget, Budgeted};

/// An event, and the index of one of its arguments.
type Place = (EventId, usize);

pub(crate) struct Samples<'a> {
    arguments: &'a [Vec<Argument>],
    /// Of each argument that some rule looks at.
    class_of: BTreeMap<Place, usize>,
    classes: Vec<Class>,
}

#[derive(Clone, Default)]
pub(crate) struct Class {
    pub(crate) cells: Vec<Vec<Value>>,
    /// Whether it matters which of two values of a cell is the greater.
    pub(crate) is_ordered: bool,
    pub(crate) gives_a_key: bool,
    members: Vec<Place>,
    literals: BTreeSet<Value>,
    /// The most keys of one rule that it gives.
    keys: usize,
}

/// Which values calls have.
#[derive(Clone, Copy, Default)]
pub(crate) struct Choice<'a> {
    /// Arguments with their one value.
    pub(crate) fixed: &'a [(usize, Value)],
    /// These come first. Each has the number of its class.
    pub(crate) favoured: &'a [(usize, Value)],
    /// Whether an argument that can have one of those has no other.
    pub(crate) is_closed: bool,
}

/// What some instances look at in the calls of one event.
#[derive(Default)]
pub(crate) struct Looks<'a> {
    atoms: Vec<&'a Filter>,
    /// Each argument that is compared with a key, and that key's value.
    keys: Vec<(usize, &'a Value)>,
    /// Those for which every sample counts.
    linked: BTreeSet<usize>,
    guards: BTreeSet<usize>,
}

impl<'a> Looks<'a> {
    pub(crate) fn add(&mut self, reception: &'a Reception, key: Option<&'a [Value]>, guards: &[usize]) {
        self.guards.extend(guards);
        for atom in reception.filters().flat_map(Filter::atoms) {
            match atom {
                Filter::Guard(guard) => drop(self.guards.insert(*guard)),
                Filter::Compare(one, _, Operand::Argument(other)) => self.linked.extend([one, other]),
                _ => self.atoms.push(atom),
            }
        }
        for mention in &reception.mentions {
            self.keys.extend(mention.keys.iter().flatten().copied().zip(key.into_iter().flatten()));
        }
    }
}

impl Reception {
    fn filters(&self) -> impl Iterator<Item = &Filter> {
        self.mentions.iter().map(|mention| &mention.filter).chain([&self.excuse])
    }
}

impl<'a> Samples<'a> {
    pub(crate) fn new(arguments: &'a [Vec<Argument>], rules: &[&GateRule], budget: &mut Budget) -> Budgeted<Self> {
        let mut this = Self { arguments, class_of: BTreeMap::new(), classes: Vec::new() };
        for rule in rules {
            let mut givers: Vec<Option<Place>> = vec![None; rule.keys.len()];
            for reception in &rule.receptions {
                budget.spend(Budget::LOOKUP * 10 * (1 + rule.keys.len()) * reception.mentions.len())?;
                let event = reception.event;
                for given in reception.mentions.iter().filter_map(|mention| mention.keys.as_ref()) {
                    for (giver, &argument) in givers.iter_mut().zip(given) {
                        this.join(*giver.get_or_insert((event, argument)), (event, argument)).gives_a_key = true;
                    }
                }
                for atom in reception.filters().flat_map(Filter::atoms) {
                    budget.spend(Budget::LOOKUP * 5)?;
                    match atom {
                        Filter::Compare(one, _, Operand::Literal(value)) => {
                            this.join((event, *one), (event, *one)).literals.insert(value.clone());
                        }
                        Filter::Compare(one, comparison, Operand::Argument(other)) => {
                            this.join((event, *one), (event, *other)).is_ordered |= comparison.is_about_order();
                        }
                        _ => {}
                    }
                }
                if let Some(amount) = reception.amount {
                    this.join((event, amount), (event, amount)).is_ordered = true;
                }
            }
            for giver in givers.into_iter().flatten() {
                let class = this.join(giver, giver);
                class.keys = class.keys.max(rule.keys.len());
            }
        }
        for class in &mut this.classes {
            class.cells = class.cut(arguments, budget)?;
        }
        Ok(this)
    }

    /// The class of both, from now on.
    fn join(&mut self, one: Place, other: Place) -> &mut Class {
        let mut both = [one, other].map(|place| {
            *self.class_of.entry(place).or_insert_with(|| {
                self.classes.push(Class { members: vec![place], ..Class::default() });
                self.classes.len() - 1
            })
        });
        both.sort_by_key(|&class| self.classes[class].members.len());
        let [smaller, larger] = both;
        if smaller != larger {
            let Class { is_ordered, gives_a_key, members, literals, keys, .. } =
                std::mem::take(&mut self.classes[smaller]);
            self.class_of.extend(members.iter().map(|&member| (member, larger)));
            let class = &mut self.classes[larger];
            class.is_ordered |= is_ordered;
            class.gives_a_key |= gives_a_key;
            class.members.extend(members);
            class.literals.extend(literals);
            class.keys = class.keys.max(keys);
        }
        &mut self.classes[larger]
    }

    /// The class of an argument with its number, if some rule looks at it.
    pub(crate) fn class(&self, event: EventId, argument: usize) -> Option<(usize, &Class)> {
        self.class_of.get(&(event, argument)).map(|&class| (class, &self.classes[class]))
    }

    /// Those that an argument admits. There is at least one.
    fn values(&self, event: EventId, argument: usize, choice: Choice<'_>) -> Vec<Value> {
        if let Some((_, value)) = choice.fixed.iter().find(|(own, _)| *own == argument) {
            return vec![value.clone()];
        }
        let own = &self.arguments[event.index()][argument];
        let Some((number, class)) = self.class(event, argument) else {
            let (least, most) = own.kind.bounds().unwrap_or_default();
            return vec![if own.kind.bounds().is_some() {
                Value::Number(0.clamp(least, most))
            } else {
                Value::Text("a".into())
            }];
        };
        let favoured: Vec<&Value> =
            choice.favoured.iter().filter(|(class, _)| *class == number).map(|(_, value)| value).collect();
        let mut values: Vec<Value> = class.cells.iter().flatten().filter(|value| own.admits(value)).cloned().collect();
        values.sort_by_key(|value| !favoured.contains(&value));
        if choice.is_closed && values.first().is_some_and(|first| favoured.contains(&first)) {
            values.retain(|value| favoured.contains(&value));
        }
        values
    }

    /// Visits a call for each way in which one can appear to whatever `looks`, until `visit` says to stop.
    pub(crate) fn each_call(
        &self,
        (event, looks): (EventId, &Looks<'_>),
        choice: Choice<'_>,
        budget: &mut Budget,
        visit: &mut dyn FnMut(&Call, &[Answer]) -> bool,
    ) -> Budgeted<()> {
        let mut choices = Vec::new();
        for argument in 0..self.arguments[event.index()].len() {
            let mut values = self.values(event, argument, choice);
            budget.spend(values.len() * (4 * Budget::LOOKUP + 8 * (looks.atoms.len() + looks.keys.len())))?;
            if !looks.linked.contains(&argument) {
                let is_summed = self.class(event, argument).is_some_and(|(_, class)| class.is_ordered);
                if is_summed {
                    values.sort();
                }
                let mut seen = BTreeSet::new();
                values.retain(|value| seen.insert(appearance(looks, argument, value)));
            }
            choices.push(values);
        }
        let counts: Vec<usize> = choices.iter().map(Vec::len).chain(looks.guards.iter().map(|_| 2)).collect();
        let mut digits = vec![0; counts.len()];
        loop {
            budget.spend(Budget::LOOKUP * (10 + 2 * counts.len() + looks.atoms.len() + looks.keys.len()))?;
            let values = choices.iter().zip(&digits).map(|(values, &digit)| values[digit].clone()).collect();
            let answers =
                looks.guards.iter().zip(&digits[choices.len()..]).map(|(&guard, &digit)| answer(guard, digit == 0));
            if visit(&Call { event, values }, &answers.collect::<Vec<Answer>>()) {
                return Ok(());
            }
            let Some(next) = (0..counts.len()).rfind(|&at| digits[at] + 1 < counts[at]) else { return Ok(()) };
            digits[next] += 1;
            digits[next + 1..].fill(0);
        }
    }
}

/// What the comparisons of one argument with literals and keys come to.
fn appearance(looks: &Looks<'_>, argument: usize, value: &Value) -> Vec<bool> {
    let literals = looks.atoms.iter().filter_map(|atom| match atom {
        Filter::Compare(own, comparison, Operand::Literal(literal)) if *own == argument => {
            Some(compares(value.cmp(literal), *comparison))
        }
        _ => None,
    });
    literals.chain(looks.keys.iter().filter(|(own, _)| *own == argument).map(|(_, key)| *key == value)).collect()
}

impl Class {
    /// How many values of one cell it takes.
    fn depth(&self) -> usize {
        let mut events: Vec<EventId> = self.members.iter().map(|&(event, _)| event).collect();
        events.sort();
        let in_a_call = events.chunk_by(EventId::eq).map(<[EventId]>::len).max().unwrap_or(0);
        let followed = if self.gives_a_key { self.keys + in_a_call } else { 0 };
        followed + in_a_call * if self.is_ordered { followed + 1 } else { 1 }
    }

    fn cut(&self, arguments: &[Vec<Argument>], budget: &mut Budget) -> Budgeted<Vec<Vec<Value>>> {
        let depth = self.depth();
        budget.spend(Budget::LOOKUP * (self.members.len() + 4 * self.literals.len()) * (1 + depth))?;
        let mut lengths = BTreeSet::from([0]);
        // Where each cell of numbers begins.
        let mut cuts: BTreeSet<i128> = BTreeSet::new();
        for &(event, argument) in &self.members {
            match &arguments[event.index()][argument].kind {
                ArgumentType::Text(most) => drop(lengths.insert(*most)),
                kind => cuts.extend(
                    kind.bounds().into_iter().flat_map(|(least, most)| [least.into(), 0, i128::from(most) + 1]),
                ),
            }
        }
        let mut texts = Vec::new();
        for literal in &self.literals {
            match literal {
                Value::Number(number) => cuts.extend([i128::from(*number), i128::from(*number) + 1]),
                Value::Text(_) => texts.push(vec![literal.clone()]),
            }
        }
        let spans = cuts.iter().zip(cuts.iter().skip(1));
        let (below, above): (Vec<_>, Vec<_>) = spans.partition(|&(&from, _)| from < 0);
        let number = |number: i128| i64::try_from(number).ok().map(Value::Number);
        let mut cells: Vec<Vec<Value>> = Vec::new();
        cells.extend(above.into_iter().map(|(&from, &to)| (from..to).take(depth).filter_map(number).collect()));
        cells.extend(
            below.into_iter().rev().map(|(&from, &to)| (from..to).rev().take(depth).filter_map(number).collect()),
        );
        // A text that is too long for one member is told apart by that.
        for &shorter in lengths.iter().take(lengths.len() - 1) {
            let fresh = ('a'..='z')
                .chain('A'..='Z')
                .chain('0'..='9')
                .map(|letter| Value::Text(letter.to_string().repeat(shorter + 1)));
            cells.push(fresh.filter(|text| !self.literals.contains(text)).take(depth).collect());
            if cells.last().is_some_and(|cell| cell.len() < depth) {
                budget.spend(usize::MAX)?;
            }
        }
        cells.append(&mut texts);
        Ok(cells)
    }
}
