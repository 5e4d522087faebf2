//! One call: judge all instances, find all the room, and only then write.

use core::time::Duration;

use super::clock::NEVER;
use super::definition::{Definition, named};
use super::key::Key;
use super::memory::{self, Circumstances};
use super::plan::{EVERY, Guards, Plan, Policy, Probe, Touch};
use super::refusal::Refusal;
use super::rules::Rule;
use super::table::{Instance, Slots, Table};
use crate::Symbol;

/// In place of a touch's slot: the instance has none, and will need one.
const NEW: u32 = u32::MAX;

struct Context<'a, 'c, 'g, P: Policy> {
    call: &'a P::Call<'c>,
    guards: &'a mut Guards<'g, P>,
}

impl<P: Policy> Circumstances for Context<'_, '_, '_, P> {
    #[inline]
    fn event(&self) -> u16 {
        P::event(self.call).index().try_into().unwrap_or(u16::MAX)
    }

    #[inline]
    fn ask(&mut self, guard: usize) -> bool {
        self.guards.ask(guard)
    }

    #[inline]
    fn excuses(&mut self, rule: &Rule) -> bool {
        P::excuses(self.call, rule.by_name, self.guards)
    }
}

/// What the instances that refuse have said so far.
struct Objections<'a, P: Definition> {
    /// The first rule, and the key of its instance.
    first: Option<(u16, Option<&'a P::KeyBytes>)>,
    permits_at: u64,
}

impl<'a, P: Definition> Objections<'a, P> {
    #[inline]
    fn add(&mut self, rule: u16, key: Option<&'a P::KeyBytes>, permits_at: u64) {
        if self.first.is_none_or(|(first, _)| rule < first || rule == first && key.is_none()) {
            self.first = Some((rule, key));
        }
        self.permits_at = self.permits_at.max(permits_at);
    }

    #[inline]
    fn verdict(self, now: u64) -> Result<(), Refusal<P>> {
        let Some((number, key)) = self.first else { return Ok(()) };
        let names = P::RULES.get(usize::from(number)).map_or(&[][..], |rule| rule.keys);
        let key = key.map(|&bytes| Key { names, bytes });
        let retry_after = (self.permits_at != NEVER).then(|| Duration::from_micros(self.permits_at.wrapping_sub(now)));
        Err(named::<P>(number).map_or(Refusal::Full, |rule| Refusal::Rule { rule, key, retry_after }))
    }
}

pub(super) struct Step<'a, 'c, 'g, P: Policy> {
    probes: &'a mut [Probe<P>],
    touches: &'a mut [Touch],
    context: Context<'a, 'c, 'g, P>,
    now: u64,
    /// Whether it goes to every instance of a rule that has keys.
    sweeps: bool,
    /// How many touches are [`NEW`].
    needed: u32,
}

impl<'a, 'c, 'g, P: Policy> Step<'a, 'c, 'g, P> {
    #[inline]
    pub(super) fn new(
        plan: &'a mut Plan<'_, P>,
        call: &'a P::Call<'c>,
        guards: &'a mut Guards<'g, P>,
        now: u64,
    ) -> Self {
        let touches = plan.touches.get_mut(..plan.len).unwrap_or_default();
        Self { probes: plan.probes, touches, context: Context { call, guards }, now, sweeps: false, needed: 0 }
    }

    /// Whether all rules permit the call, and there is room for it.
    #[inline]
    pub(super) fn judge(&mut self, table: &Table<P, impl Slots<P>>) -> Result<(), Refusal<P>> {
        let now = self.now;
        self.probes.iter_mut().for_each(|probe| table.hash(probe));
        let mut objections = Objections::<P> { first: None, permits_at: 0 };
        // The latest rule whose rest moves, and how.
        let mut moved = None;
        for touch in &mut *self.touches {
            let Some(rule) = P::RULES.get(usize::from(touch.rule)) else { continue };
            let rest = table.rest(rule);
            let probe = self.probes.get(usize::from(touch.key));
            let (slot, own) = probe.and_then(|probe| table.find(touch.rule, probe)).unwrap_or((0, rest));
            let outcome = memory::step(rule, own, touch.reading, now, &mut self.context);
            touch.slot = slot;
            touch.change = outcome.change;
            if probe.is_none() && !rule.keys.is_empty() {
                self.sweeps = true;
                moved = Some((touch.rule, outcome.change));
            } else if outcome.permits_at > now {
                objections.add(touch.rule, probe.map(|probe| &probe.bytes), outcome.permits_at);
                if outcome.permits_at == NEVER && !self.sweeps {
                    // No later rule can change the refusal.
                    break;
                }
            } else if probe.is_some() && slot == 0 {
                let rest_change = moved.filter(|&(rule, _)| rule == touch.rule).map(|(_, change)| change);
                if !memory::will_equal(rule, (rest, Some(outcome.change)), (rest, rest_change), now) {
                    touch.slot = NEW;
                    self.needed = self.needed.wrapping_add(1);
                }
            }
        }
        if self.sweeps {
            judge_unnamed(table, self.touches, now, &mut self.context, &mut objections);
        }
        objections.verdict(now)?;
        match self.needed.saturating_sub(table.vacancies()) {
            0 => Ok(()),
            lacking if self.frees(table, lacking) => Ok(()),
            _ => Err(Refusal::Full),
        }
    }

    /// Whether so many slots have run out, or will be needless after this step.
    fn frees(&mut self, table: &Table<P, impl Slots<P>>, lacking: u32) -> bool {
        let touches = &*self.touches;
        let named = touches.iter().filter_map(|touch| table.instance(touch.slot));
        let has_others = self.sweeps || table.full_until <= self.now;
        let others = table.used_in_turn().take_while(|_| has_others).filter_map(|slot| table.instance(slot));
        let others = others.filter(|instance| ways_to(touches, instance).1.is_none());
        let mut needless = named.chain(others).filter(|instance| {
            let Instance { rule, memory, .. } = *instance;
            let (every, own) = ways_to(touches, instance);
            let swept = |every: &Touch| memory::step(rule, memory, every.reading, self.now, &mut self.context).change;
            let change = own.map(|own| own.change).or_else(|| every.map(swept));
            memory::will_equal(rule, (memory, change), (table.rest(rule), every.map(|every| every.change)), self.now)
        });
        (0..lacking).all(|_| needless.next().is_some())
    }

    /// Moves the instances of a step that was judged and permitted. The new ones come last, when the others have made room.
    #[inline]
    pub(super) fn apply(&mut self, table: &mut Table<P, impl Slots<P>>) {
        let now = self.now;
        for touch in &*self.touches {
            let Some(rule) = P::RULES.get(usize::from(touch.rule)) else { continue };
            let write = |memory: &mut [u64]| memory::write(rule, memory, touch.change, now);
            if touch.key == EVERY {
                write(table.rest_mut(rule));
            } else {
                table.update(touch.slot, rule, now, write);
            }
        }
        if self.sweeps {
            self.move_unnamed(table);
        }
        if self.needed > 0 {
            self.insert_new(table);
        }
    }

    fn move_unnamed(&mut self, table: &mut Table<P, impl Slots<P>>) {
        for slot in table.used() {
            let Some(instance) = table.instance(slot) else { continue };
            let (Some(every), None) = ways_to(self.touches, &instance) else { continue };
            let rule = instance.rule;
            let change = memory::step(rule, instance.memory, every.reading, self.now, &mut self.context).change;
            table.update(slot, rule, self.now, |memory| memory::write(rule, memory, change, self.now));
        }
    }

    /// A word is written whole, and a ring is new only if the rest has not moved. So each can begin as the rest is by now.
    fn insert_new(&self, table: &mut Table<P, impl Slots<P>>) {
        for touch in self.touches.iter().filter(|touch| touch.slot == NEW) {
            if let Some(rule) = P::RULES.get(usize::from(touch.rule))
                && let Some(probe) = self.probes.get(usize::from(touch.key))
                && let Some(slot) = table.insert(touch.rule, rule, probe, self.now)
            {
                table.update(slot, rule, self.now, |memory| memory::write(rule, memory, touch.change, self.now));
            }
        }
    }
}

fn of_rule(touches: &[Touch], rule: u16) -> impl Iterator<Item = &Touch> + Clone {
    let first = touches.partition_point(|touch| touch.rule < rule);
    touches.get(first..).unwrap_or_default().iter().take_while(move |touch| touch.rule == rule)
}

/// The touch that goes to every instance of this one's rule, and the one that names it.
#[inline]
fn ways_to<'a, P: Definition>(
    touches: &'a [Touch],
    instance: &Instance<'_, P>,
) -> (Option<&'a Touch>, Option<&'a Touch>) {
    let mut own = of_rule(touches, instance.number);
    (own.clone().next().filter(|touch| touch.key == EVERY), own.find(|touch| touch.slot == instance.slot))
}

/// Asks the instances that the call goes to without naming them: those in slots, in one pass, and each rest.
fn judge_unnamed<'a, P: Definition>(
    table: &'a Table<P, impl Slots<P>>,
    touches: &[Touch],
    now: u64,
    circumstances: &mut impl Circumstances,
    objections: &mut Objections<'a, P>,
) {
    for instance in table.instances() {
        let (Some(every), None) = ways_to(touches, &instance) else { continue };
        let permits_at = memory::step(instance.rule, instance.memory, every.reading, now, circumstances).permits_at;
        if permits_at > now {
            objections.add(instance.number, Some(instance.bytes), permits_at);
        }
    }
    for every in touches.iter().filter(|touch| touch.key == EVERY) {
        let Some(rule) = P::RULES.get(usize::from(every.rule)).filter(|rule| !rule.keys.is_empty()) else { continue };
        let permits_at = memory::step(rule, table.rest(rule), every.reading, now, circumstances).permits_at;
        let named = of_rule(touches, every.rule).filter(|touch| touch.key != EVERY && matches!(touch.slot, 0 | NEW));
        if permits_at > now && table.has_a_rest(every.rule, rule, named.count()) {
            objections.add(every.rule, None, permits_at);
        }
    }
}
