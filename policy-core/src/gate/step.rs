//! One call: judge all instances, find all the room, and only then write.

use core::time::Duration;

use super::clock::NEVER;
use super::definition::{Definition, members, named};
use super::key::Key;
use super::memory::{self, Circumstances};
use super::plan::{EVERY, Guards, Place, Plan, Policy, Probe, Seat, Touch};
use super::refusal::Refusal;
use super::rules::Rule;
use super::table::{Slots, Table};
use crate::Symbol;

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
    places: &'a mut [Place],
    touches: &'a mut [Touch],
    context: Context<'a, 'c, 'g, P>,
    now: u64,
    /// Whether it goes to every instance of a rule that has keys.
    sweeps: bool,
    /// How many places are [`Seat::New`].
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
        let context = Context { call, guards };
        Self { probes: plan.probes, places: plan.places, touches, context, now, sweeps: false, needed: 0 }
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
            let mut place = self.places.get_mut(usize::from(touch.place));
            let seat = place.as_mut().map(|place| look_up(table, self.probes, place));
            let own = if let Some(Seat::At(slot)) = seat { table.memory(slot, rule) } else { table.rest(rule) };
            let outcome = memory::step(rule, own, touch.reading, now, &mut self.context);
            touch.change = outcome.change;
            touch.writes = memory::changes(rule, own, outcome.change);
            if place.is_none() && !rule.keys.is_empty() {
                self.sweeps = true;
                moved = Some((touch.rule, outcome.change));
            } else if outcome.permits_at > now {
                let probe = place.and_then(|place| self.probes.get(usize::from(place.probe)));
                objections.add(touch.rule, probe.map(|probe| &probe.bytes), outcome.permits_at);
                if outcome.permits_at == NEVER && !self.sweeps {
                    // No later rule can change the refusal.
                    break;
                }
            } else if let Some(place @ Place { seat: Seat::Absent | Seat::New, .. }) = place {
                // A new slot begins as the rests will be.
                let rest_change = moved.filter(|&(rule, _)| rule == touch.rule).map(|(_, change)| change);
                touch.writes = !memory::will_equal(rule, (own, Some(outcome.change)), (own, rest_change), now);
                if touch.writes && place.seat == Seat::Absent {
                    place.seat = Seat::New;
                    self.needed = self.needed.wrapping_add(1);
                }
            }
        }
        if self.sweeps {
            let ways = Ways { places: self.places, touches: self.touches };
            judge_unnamed(table, ways, now, &mut self.context, &mut objections);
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
        let now = self.now;
        let ways = Ways { places: self.places, touches: self.touches };
        let mut will_be_needless = |slot: u32| {
            table.instances_in(slot).all(|it| {
                let (every, own) = ways.to(it.number, slot);
                let swept =
                    |every: &Touch| memory::step(it.rule, it.memory, every.reading, now, &mut self.context).change;
                let change = own.map(|own| own.change).or_else(|| every.map(swept));
                memory::will_equal(it.rule, (it.memory, change), (table.rest(it.rule), every.map(|it| it.change)), now)
            })
        };
        let named =
            ways.places.iter().filter_map(|place| if let Seat::At(slot) = place.seat { Some(slot) } else { None });
        let freed = named.clone().filter(|&slot| will_be_needless(slot)).count();
        let has_others = self.sweeps || table.full_until <= now;
        let others = table.used_in_turn().take_while(|_| has_others).filter(|&slot| table.group(slot).is_some());
        let mut others = others.filter(|&slot| will_be_needless(slot) && named.clone().all(|named| named != slot));
        (freed..lacking as usize).all(|_| others.next().is_some())
    }

    /// Moves the instances of a step that was judged and permitted. The new ones come last, when the others have made room.
    #[inline]
    pub(super) fn apply(&mut self, table: &mut Table<P, impl Slots<P>>) {
        self.write(table);
        if self.sweeps {
            self.move_unnamed(table);
        }
        self.settle(table);
        if self.needed > 0 {
            self.insert_new(table);
        }
    }

    /// Writes to the rests, and to the places that have slots.
    #[inline]
    fn write(&mut self, table: &mut Table<P, impl Slots<P>>) {
        for touch in self.touches.iter_mut().filter(|touch| touch.writes) {
            let Some(rule) = P::RULES.get(usize::from(touch.rule)) else { continue };
            match self.places.get_mut(usize::from(touch.place)) {
                None => memory::write(rule, table.rest_mut(rule), touch.change, self.now),
                Some(&mut Place { seat: Seat::At(slot), ref mut lasts_until, .. }) => {
                    memory::write(rule, table.memory_mut(slot, rule), touch.change, self.now);
                    // One instance that counts is enough to keep the slot.
                    if lasts_until.is_none_or(|time| time <= self.now) {
                        *lasts_until = Some(memory::equal_at(rule, table.memory(slot, rule), table.rest(rule)));
                    }
                }
                Some(_) => continue,
            }
            touch.writes = false;
        }
    }

    /// Frees the slots that were written to, if they are needless.
    #[inline]
    fn settle(&self, table: &mut Table<P, impl Slots<P>>) {
        for place in &*self.places {
            match (place.lasts_until, place.seat) {
                (Some(time), _) if time > self.now => table.lasts_until(time),
                (Some(_), Seat::At(slot)) => table.settle(slot, self.now),
                _ => {}
            }
        }
    }

    fn move_unnamed(&mut self, table: &mut Table<P, impl Slots<P>>) {
        let ways = Ways { places: self.places, touches: self.touches };
        for slot in table.used() {
            let Some(group) = table.group(slot) else { continue };
            let mut is_concerned = false;
            for (number, rule) in members::<P>(group) {
                let (every, own) = ways.to(number, slot);
                is_concerned |= every.is_some();
                if let (Some(every), None) = (every, own) {
                    let own = table.memory_mut(slot, rule);
                    let change = memory::step(rule, own, every.reading, self.now, &mut self.context).change;
                    memory::write(rule, own, change, self.now);
                }
            }
            if is_concerned {
                table.settle(slot, self.now);
            }
        }
    }

    /// Until it is written to, a new slot would pass for one that has run out. So each is written to before the next is found.
    fn insert_new(&mut self, table: &mut Table<P, impl Slots<P>>) {
        for touch in self.touches.iter().filter(|touch| touch.writes) {
            let Some(rule) = P::RULES.get(usize::from(touch.rule)) else { continue };
            let Some(place) = self.places.get_mut(usize::from(touch.place)) else { continue };
            if place.seat == Seat::New
                && let Some(probe) = self.probes.get(usize::from(place.probe))
            {
                place.seat = table.insert(place.group, probe, self.now).map_or(Seat::Absent, Seat::At);
            }
            if let Seat::At(slot) = place.seat {
                memory::write(rule, table.memory_mut(slot, rule), touch.change, self.now);
                table.lasts_until(memory::equal_at(rule, table.memory(slot, rule), table.rest(rule)));
            }
        }
    }
}

#[inline]
fn look_up<P: Definition>(table: &Table<P, impl Slots<P>>, probes: &[Probe<P>], place: &mut Place) -> Seat {
    if place.seat == Seat::Unknown {
        let slot = probes.get(usize::from(place.probe)).and_then(|probe| table.find(place.group, probe));
        place.seat = slot.map_or(Seat::Absent, Seat::At);
    }
    place.seat
}

/// The touches of a step that was judged, by rule.
#[derive(Clone, Copy)]
struct Ways<'a> {
    places: &'a [Place],
    touches: &'a [Touch],
}

impl<'a> Ways<'a> {
    fn of(self, rule: u16) -> impl Iterator<Item = &'a Touch> {
        let first = self.touches.partition_point(|touch| touch.rule < rule);
        self.touches.get(first..).unwrap_or_default().iter().take_while(move |touch| touch.rule == rule)
    }

    fn seat(self, touch: &Touch) -> Option<Seat> {
        self.places.get(usize::from(touch.place)).map(|place| place.seat)
    }

    /// The touch that goes to every instance of a rule, and the one that names its instance in `slot`.
    #[inline]
    fn to(self, rule: u16, slot: u32) -> (Option<&'a Touch>, Option<&'a Touch>) {
        let mut own = self.of(rule).peekable();
        (own.next_if(|touch| touch.place == EVERY), own.find(|touch| self.seat(touch) == Some(Seat::At(slot))))
    }
}

/// Asks the instances that the call goes to without naming them: those in slots, in one pass, and each rest.
fn judge_unnamed<'a, P: Definition>(
    table: &'a Table<P, impl Slots<P>>,
    ways: Ways<'_>,
    now: u64,
    circumstances: &mut impl Circumstances,
    objections: &mut Objections<'a, P>,
) {
    for instance in table.used().flat_map(|slot| table.instances_in(slot)) {
        let (Some(every), None) = ways.to(instance.number, instance.slot) else { continue };
        let permits_at = memory::step(instance.rule, instance.memory, every.reading, now, circumstances).permits_at;
        if permits_at > now {
            objections.add(instance.number, Some(instance.bytes), permits_at);
        }
    }
    for every in ways.touches.iter().filter(|touch| touch.place == EVERY) {
        let Some(rule) = P::RULES.get(usize::from(every.rule)).filter(|rule| !rule.keys.is_empty()) else { continue };
        let permits_at = memory::step(rule, table.rest(rule), every.reading, now, circumstances).permits_at;
        let named = ways.of(every.rule).filter(|touch| matches!(ways.seat(touch), Some(Seat::Absent | Seat::New)));
        let in_slots = table.used().filter(|&slot| table.group(slot) == Some(rule.group));
        if permits_at > now && rule.has_more_keys_than(|| named.count().saturating_add(in_slots.count())) {
            objections.add(every.rule, None, permits_at);
        }
    }
}
