//! What generated code makes of a call: the instances that it goes to, and what it is to each.

use core::fmt::{self, Debug};

use super::arguments::{Kind, Untyped};
use super::definition::{Array, Definition};
use super::key::KeyWriter;
use super::memory::Reading;
use super::refusal::{BadArgument, Problem, Refusal};
use crate::__private::answers::Answers;
use crate::__private::get;
use crate::Symbol;

/// A gate's policy, for code that is generic over gates. The generated `ThisPolicy` implements it.
pub trait Policy: Definition {
    /// The generated `Call`.
    type Call<'a>: Copy + Debug;

    /// The event of a call.
    fn event(call: &Self::Call<'_>) -> Self::Event;

    /// Checks the arguments, and hands the plan on. That is on the stack, as large as the event needs.
    #[doc(hidden)]
    fn read(
        call: &Self::Call<'_>,
        guards: &mut Guards<'_, Self>,
        then: &mut Then<'_, Self>,
    ) -> Result<(), Refusal<Self>>;

    /// Whether the `if` of the rule at this place by name lets the call pass.
    #[doc(hidden)]
    #[inline]
    fn excuses(_call: &Self::Call<'_>, _rule: u16, _guards: &mut Guards<'_, Self>) -> bool {
        false
    }

    /// The call with these values, which their types admit.
    #[doc(hidden)]
    fn call<'a>(event: Self::Event, values: &[Untyped<'a>; MOST_ARGUMENTS]) -> Self::Call<'a>;
}

#[doc(hidden)]
pub const MOST_ARGUMENTS: usize = 32;

#[doc(hidden)]
pub type Then<'a, P> = dyn FnMut(&mut Plan<'_, P>, &mut Guards<'_, P>) -> Result<(), Refusal<P>> + 'a;

/// The program's guards, each asked at most once.
#[doc(hidden)]
pub struct Guards<'a, P: Definition> {
    answers: P::Answers,
    program: &'a mut dyn FnMut(P::Guard) -> bool,
}

impl<'a, P: Definition> Guards<'a, P> {
    #[inline]
    pub(super) fn new(program: &'a mut dyn FnMut(P::Guard) -> bool) -> Self {
        Self { answers: P::Answers::NONE, program }
    }

    pub fn ask(&mut self, guard: usize) -> bool {
        let Some(guard) = get(P::Guard::ALL, guard) else { return false };
        self.answers.get(guard).unwrap_or_else(|| self.answers.recording(&mut *self.program)(guard))
    }
}

impl<P: Definition> Debug for Guards<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guards").field("answers", &self.answers).finish_non_exhaustive()
    }
}

/// A key that a call gives. Rules that have the same one share it, so it is hashed once.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Probe<P: Definition> {
    pub(super) bytes: P::KeyBytes,
    pub(super) hash: u32,
}

impl<P: Definition> Probe<P> {
    pub const EMPTY: Self = Self { bytes: P::KeyBytes::ZERO, hash: 0 };

    #[inline]
    pub fn writer(&mut self) -> KeyWriter<'_> {
        KeyWriter(self.bytes.as_mut())
    }
}

/// In place of a probe's index: the call goes to every instance of the rule.
#[doc(hidden)]
pub const EVERY: u16 = u16::MAX;

/// A call's way to one instance, or to every one of a rule.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub(super) rule: u16,
    /// The index of its probe, or [`EVERY`].
    pub(super) key: u16,
    pub(super) reading: Reading,
    /// Once judged: the instance's slot, if it has one.
    pub(super) slot: u32,
    /// Once judged: what to write. For [`EVERY`], to the rest.
    pub(super) change: u64,
}

impl Touch {
    pub const EMPTY: Self = Self { rule: 0, key: 0, reading: Reading { input: 0, amount: 0 }, slot: 0, change: 0 };
}

/// The touches are in the order of the rules. Each rule has a key once, and [`EVERY`] first.
#[doc(hidden)]
#[derive(Debug)]
pub struct Plan<'a, P: Definition> {
    pub(super) probes: &'a mut [Probe<P>],
    pub(super) touches: &'a mut [Touch],
    pub(super) len: usize,
}

impl<'a, P: Definition> Plan<'a, P> {
    #[inline]
    pub fn new(probes: &'a mut [Probe<P>], touches: &'a mut [Touch]) -> Self {
        Self { probes, touches, len: 0 }
    }

    /// The first touch of a rule. With no input, the rule passes over the call.
    #[inline]
    pub fn add(&mut self, rule: u16, key: u16, input: u32, amount: u32) {
        if input != 0
            && let Some(touch) = self.touches.get_mut(self.len)
        {
            *touch = Touch { rule, key, reading: Reading { input, amount }, ..Touch::EMPTY };
            self.len = self.len.wrapping_add(1);
        }
    }

    /// A further touch of a rule. Its instance gets what goes to every one too, and other arguments may have named it already.
    pub fn join(&mut self, rule: u16, key: u16, mut input: u32, amount: u32) {
        if input == 0 {
            return;
        }
        let bytes = |key: u16| self.probes.get(usize::from(key)).map(|probe| &probe.bytes);
        let earlier = self.touches.iter_mut().take(self.len).rev().take_while(|touch| touch.rule == rule);
        for touch in earlier {
            if touch.key == EVERY {
                input |= touch.reading.input;
            } else if bytes(touch.key) == bytes(key) {
                touch.reading.input |= input;
                return;
            }
        }
        self.add(rule, key, input, amount);
    }
}

/// The refusal of a call whose argument of this index is not of its type.
#[doc(hidden)]
#[cold]
pub fn bad_argument<P: Definition>(event: P::Event, argument: usize) -> Refusal<P> {
    let argument = P::ARGUMENTS.get(event.index()).and_then(|arguments| arguments.get(argument));
    argument.map_or(Refusal::Stray(event), |argument| {
        let problem = if let Kind::Text(_) = argument.kind { Problem::TooLong } else { Problem::OutOfRange };
        Refusal::Argument(BadArgument { event: event.name(), argument, problem })
    })
}
