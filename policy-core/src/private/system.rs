//! Runs the tables of a system. `tables/system/` of policy-compiler describes them.

mod masks;
mod snapshot;
mod word;

use core::hash::Hash;
use core::ops::Range;

pub use self::masks::Mask;
pub use self::word::Word;
use super::versions::Version;
use super::{Backend, Engine, IS_WIDE, Numbers, bit, get, get_or};
use crate::composite::Composite;
use crate::{RestoreError, Symbol};

/// The bound for code that works with any system.
pub trait System:
    Composite + Packed + Engine<Place = <Self as Packed>::Words, List = List<<Self as Packed>::Slots>, Cause = Cause<Self>>
{
}

const REFUSE: usize = 0;
const ASK: usize = 1;
const FIRST_LIST: usize = 2;

/// Where a rule's state is.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub word: u16,
    pub shift: u8,
    pub bits: u8,
    pub states: u16,
}

/// Tables of rules, listed by event.
#[derive(Clone, Copy, Debug)]
pub struct Rows {
    pub bounds: Numbers,
    pub entries: Numbers,
    pub cells: Numbers,
    pub shift: u32,
}

/// Something that holds in some states of one rule.
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub rule: u16,
    pub states: &'static [u8],
}

#[doc(hidden)]
pub trait Packed: Sized + 'static {
    type Word: Word;
    type Words: AsRef<[Self::Word]> + AsMut<[Self::Word]> + Copy + Eq + Hash + Send + Sync;
    /// For each word, its four masks. Were like masks side by side, a step would use slower vector instructions.
    type Masks: AsRef<[[Self::Word; 4]]>;
    /// The lists of one step, in the order of their rules.
    type Slots: AsRef<[u32]> + AsMut<[u32]> + Copy + Send + Sync;
    /// Two bits for each guard: whether it was asked, and its answer.
    type Answers: AsRef<[u8]> + AsMut<[u8]> + Copy + Eq + Hash + Send + Sync;

    const NO_SLOTS: Self::Slots;
    const NO_ANSWERS: Self::Answers;
    /// For each rule.
    const FIELDS: &'static [Field];
    /// Whether masks add, so that rules can count. Then each field is biased: its last state is all ones.
    const ADDS: bool;
    /// For each word, the bits that are stored inverted. Unless this is empty, no mask wants a bit set.
    const INVERTED: &'static [Self::Word];
    /// For each event, its masks for all words. With more than four words this is empty, and the next two serve.
    const DENSE: &'static [Self::Masks];
    const SPARSE: &'static [Mask<Self::Word>];
    const SPARSE_BOUNDS: Numbers;
    const REST: Rows;
    const ALL: Rows;
    const BOUNDS: Numbers;
    const ITEMS: Numbers;
    /// For each timer, where it runs.
    const RUNNING: &'static [Flag];
    /// For each rule that has one, the states that do not accept.
    const UNFINISHED: &'static [Flag];
    /// For each obligation, where it is open.
    const OPEN: &'static [Flag];
    /// For each rule and state, `rule.state`.
    const NAMES: &'static [&'static [&'static str]];
    const VERSIONS: &'static [Version];
}

/// What is left of a step's actions.
#[derive(Clone, Copy, Debug)]
pub struct List<Slots> {
    pub slots: Slots,
    pub slot: usize,
    pub taken: usize,
}

pub type Cause<P> = (<P as Packed>::Words, <P as Packed>::Answers);

impl Field {
    #[inline]
    fn ones(self) -> u64 {
        !u64::MAX.wrapping_shl(self.bits.into())
    }

    /// What it holds in state 0.
    #[inline]
    fn bias<P: Packed>(self) -> usize {
        let spare = self.states.wrapping_neg() & u16::narrow(self.ones());
        if P::ADDS { spare.into() } else { 0 }
    }
}

#[inline]
fn inverted<P: Packed>(field: Field) -> P::Word {
    get_or(P::INVERTED, field.word.into(), Word::ZERO)
}

#[inline]
#[expect(clippy::cast_possible_truncation, reason = "a field has at most 16 bits")]
pub fn state<P: Packed>(words: &P::Words, rule: usize) -> usize {
    let Some(field) = get(P::FIELDS, rule) else { return 0 };
    let word: u64 = (get_or(words.as_ref(), field.word.into(), Word::ZERO) ^ inverted::<P>(field)).into();
    ((word.wrapping_shr(field.shift.into()) & field.ones()) as usize).wrapping_sub(field.bias::<P>())
}

#[inline]
pub(super) fn set_state<P: Packed>(words: &mut P::Words, rule: usize, state: usize) {
    let Some(field) = get(P::FIELDS, rule) else { return };
    if let Some(word) = words.as_mut().get_mut(usize::from(field.word)) {
        let others = (*word ^ inverted::<P>(field)).into() & !field.ones().wrapping_shl(field.shift.into());
        let stored = state.wrapping_add(field.bias::<P>()) as u64;
        *word = P::Word::narrow(others | stored.wrapping_shl(field.shift.into())) ^ inverted::<P>(field);
    }
}

#[inline]
fn range(bounds: Numbers, index: usize) -> Range<usize> {
    bounds.index(index)..bounds.index(index.wrapping_add(1))
}

#[expect(clippy::inline_always, reason = "the widths are constants only at the call")]
impl Rows {
    /// The rule, the first cell or the slot of an entry.
    #[inline(always)]
    fn entry(self, entry: usize, part: usize) -> usize {
        self.entries.index(entry.wrapping_mul(3).wrapping_add(part))
    }

    /// The outcome and the number of a cell.
    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "both halves index something in memory")]
    fn cell(self, index: usize) -> (usize, usize) {
        let cell = self.cells.get(index);
        (cell.wrapping_shr(self.shift) as usize, (cell & !u64::MAX.wrapping_shl(self.shift)) as usize)
    }

    /// An entry's cell, past all the guards that `ask` answers.
    #[inline(always)]
    fn follow<P: System>(
        self,
        entry: usize,
        words: &P::Words,
        mut ask: impl FnMut(usize) -> Option<bool>,
    ) -> (usize, usize) {
        let mut cell = self.cell(self.entry(entry, 1).wrapping_add(state::<P>(words, self.entry(entry, 0))));
        while !P::Guard::ALL.is_empty() && cell.0 == ASK {
            let Some(answer) = ask(self.cell(cell.1).1) else { break };
            cell = self.cell(cell.1.wrapping_add(1).wrapping_add(answer.into()));
        }
        cell
    }
}

#[inline]
fn known(answers: &[u8], guard: usize) -> Option<bool> {
    bit(answers, guard.wrapping_mul(2)).then(|| bit(answers, guard.wrapping_mul(2) | 1))
}

/// Asks a guard unless it has been.
#[inline]
fn answer<P: System>(answers: &mut P::Answers, guard: usize, ask: &mut impl FnMut(P::Guard) -> bool) -> Option<bool> {
    known(answers.as_ref(), guard).or_else(|| {
        let answer = ask(get(P::Guard::ALL, guard)?);
        *answers.as_mut().get_mut(guard / 4)? |= (1 | u8::from(answer) << 1) << (guard % 4).wrapping_mul(2);
        Some(answer)
    })
}

/// Asks what any rule needs to know about `event`.
pub(crate) fn inquire<P: System>(words: &P::Words, event: usize, mut ask: impl FnMut(P::Guard) -> bool) -> Cause<P> {
    let mut answers = P::NO_ANSWERS;
    for entry in range(P::ALL.bounds, event) {
        P::ALL.follow::<P>(entry, words, |guard| answer::<P>(&mut answers, guard, &mut ask));
    }
    (*words, answers)
}

#[inline]
fn items<P: Packed>(list: u32) -> impl Iterator<Item = usize> + Clone + use<P> {
    range(P::BOUNDS, usize::try_from(list).unwrap_or(0)).map(|item| P::ITEMS.index(item))
}

pub(crate) fn holds<P: Packed>(words: &P::Words, flag: Flag) -> bool {
    bit(flag.states, state::<P>(words, flag.rule.into()))
}

/// `rule.state`
pub(crate) fn name<P: Packed>(words: &P::Words, rule: usize) -> &'static str {
    get_or(get_or(P::NAMES, rule, &[]), state::<P>(words, rule), "")
}

/// A step as either kind of target takes it, so that a test can run both.
///
/// # Errors
/// Where the machine stays and what the guards answered, if it refuses the event.
#[inline(always)]
#[expect(
    clippy::inline_always,
    reason = "only then can the words stay in registers, and an unread refusal cost nothing"
)]
pub fn advance_on<P: System, const WIDE: bool>(
    words: &mut P::Words,
    event: P::Event,
    mut ask: impl FnMut(P::Guard) -> bool,
) -> Result<List<P::Slots>, Cause<P>> {
    let event = event.index();
    let mut slots = P::NO_SLOTS;
    let mut answers = P::NO_ANSWERS;
    let mut is_handled = masks::permit::<P>(words, event);

    let entries = range(P::REST.bounds, event);
    if !P::REST.entries.bytes.is_empty() && !entries.is_empty() && is_handled {
        // No guard is asked while some rule refuses whatever it answers.
        is_handled = entries.clone().all(|entry| P::REST.follow::<P>(entry, words, |_| None).0 != REFUSE);
        if !P::Guard::ALL.is_empty() && is_handled {
            is_handled = entries.clone().all(|entry| {
                P::REST.follow::<P>(entry, words, |guard| answer::<P>(&mut answers, guard, &mut ask)).0 >= FIRST_LIST
            });
        }
        for entry in entries.filter(|_| is_handled) {
            let (outcome, next) = P::REST.follow::<P>(entry, words, |guard| known(answers.as_ref(), guard));
            set_state::<P>(words, P::REST.entry(entry, 0), next);
            if let Some(slot) = slots.as_mut().get_mut(P::REST.entry(entry, 2).wrapping_sub(1)) {
                *slot = u32::try_from(outcome.wrapping_sub(FIRST_LIST)).unwrap_or(0);
            }
        }
    }

    masks::apply::<P, WIDE>(words, event, is_handled);
    if is_handled { Ok(List { slots, slot: 0, taken: 0 }) } else { Err((*words, answers)) }
}

/// The backend of every system. Its snapshot has `LEN` bytes, and the longest that it opens `LONGEST`.
#[derive(Debug)]
pub enum PackedBackend<const LEN: usize, const LONGEST: usize> {}

impl<P: System<Snapshot = [u8; LEN]>, const LEN: usize, const LONGEST: usize> Backend<P>
    for PackedBackend<LEN, LONGEST>
{
    const NO_ACTIONS: List<P::Slots> = List { slots: P::NO_SLOTS, slot: 0, taken: 0 };

    #[inline(always)]
    #[expect(
        clippy::inline_always,
        reason = "only then can the words stay in registers, and an unread refusal cost nothing"
    )]
    fn advance(
        words: &mut P::Words,
        event: P::Event,
        ask: impl FnMut(P::Guard) -> bool,
    ) -> Result<List<P::Slots>, Cause<P>> {
        advance_on::<P, IS_WIDE>(words, event, ask)
    }

    #[inline]
    fn next_action(list: &mut List<P::Slots>) -> Option<P::Action> {
        loop {
            let (earlier, later) = list.slots.as_ref().split_at_checked(list.slot)?;
            let item = items::<P>(*later.first()?).nth(list.taken).filter(|&item| item < P::Action::ALL.len());
            (list.slot, list.taken) =
                if item.is_some() { (list.slot, list.taken.wrapping_add(1)) } else { (list.slot.wrapping_add(1), 0) };
            // What an earlier rule proposes has had its place.
            if let Some(item) =
                item.filter(|&item| !earlier.iter().any(|&other| items::<P>(other).any(|it| it == item)))
            {
                return get(P::Action::ALL, item);
            }
        }
    }

    /// Past the last slot, `taken` counts the timers.
    #[inline]
    fn next_task(list: &mut List<P::Slots>) -> Option<usize> {
        <Self as Backend<P>>::next_action(list).map(Symbol::index).or_else(|| {
            P::TIMERS.first()?;
            let timer = <Self as Backend<P>>::started(*list).nth(list.taken)?;
            list.taken = list.taken.wrapping_add(1);
            Some(timer.wrapping_add(P::Action::ALL.len()))
        })
    }

    fn started(list: List<P::Slots>) -> impl Iterator<Item = usize> + Clone {
        let lists = (0..list.slots.as_ref().len()).map(move |slot| get_or(list.slots.as_ref(), slot, 0));
        lists.flat_map(items::<P>).filter_map(|item| item.checked_sub(P::Action::ALL.len()))
    }

    fn is_running(words: &P::Words, timer: usize) -> bool {
        get(P::RUNNING, timer).is_some_and(|flag| holds::<P>(words, flag))
    }

    fn is_accepting(words: &P::Words) -> bool {
        !P::UNFINISHED.iter().any(|&flag| holds::<P>(words, flag))
    }

    /// The rules that have left their start, or else `start`.
    fn names(words: P::Words) -> impl Iterator<Item = &'static str> + Clone {
        let start = P::START.0;
        let moved = (0..P::FIELDS.len()).filter(move |&rule| state::<P>(&words, rule) != state::<P>(&start, rule));
        moved.map(move |rule| name::<P>(&words, rule)).chain((words == start).then_some("start"))
    }

    /// The rules that refuse for the answers that there are.
    fn refusing_rules((words, answers): Cause<P>, event: usize) -> impl Iterator<Item = usize> + Clone {
        let refuses =
            move |&entry: &usize| P::ALL.follow::<P>(entry, &words, |guard| known(answers.as_ref(), guard)).0 == REFUSE;
        range(P::ALL.bounds, event).filter(refuses).map(|entry| P::ALL.entry(entry, 0))
    }

    fn refusing_states(_: Cause<P>) -> impl Iterator<Item = &'static str> + Clone {
        core::iter::empty()
    }

    fn details(_: &P::Words) -> Option<&dyn core::fmt::Debug> {
        None
    }

    fn save(words: &P::Words) -> [u8; LEN] {
        snapshot::save::<P, LEN>(words)
    }

    fn restore(bytes: &[u8]) -> Result<P::Words, RestoreError> {
        snapshot::restore::<P, LEN>(bytes)
    }

    fn with_buffer<R>(borrower: impl FnOnce(&mut [u8]) -> R) -> R {
        borrower(&mut [0; LONGEST])
    }
}
