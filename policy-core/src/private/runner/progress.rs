//! How far a step has come, so that one that is interrupted can go on.

use crate::__private::get;
use crate::__private::tasks::{Tasks, tasks};
use crate::Symbol;
use crate::runner::{Error, Unfinished};

/// The `ROOM` of a runner that only a panic can interrupt.
pub const ROOM_FOR_PANICS: usize = cfg!(panic = "unwind") as usize;

/// The step that is under way. With a `ROOM` of 0 it takes no memory and no code, and with 1 it keeps the step.
#[derive(Clone, Debug)]
pub struct Progress<T: Tasks, Time, const ROOM: usize>([Option<Step<T, Time>>; ROOM]);

#[derive(Clone, Copy, Debug)]
struct Step<T: Tasks, Time> {
    event: Option<T::Event>,
    tasks: T,
    time: Time,
    /// How many tasks were begun. All but the last of them are done.
    begun: usize,
    /// How many of the values that are left to make were made when the step was interrupted.
    made_early: usize,
}

impl<T: Tasks, Time: Copy, const ROOM: usize> Progress<T, Time, ROOM> {
    pub const IDLE: Self = Self([None; ROOM]);

    #[inline]
    fn step(&self) -> Option<&Step<T, Time>> {
        self.0.first()?.as_ref()
    }

    #[inline]
    fn step_mut(&mut self) -> Option<&mut Step<T, Time>> {
        self.0.first_mut()?.as_mut()
    }

    #[inline]
    pub fn begin(&mut self, event: Option<T::Event>, tasks: T, time: Time) {
        self.0 = [Some(Step { event, tasks, time, begun: 0, made_early: 0 }); ROOM];
    }

    /// Begins a step only once the result is dropped, as in a panic.
    #[inline]
    pub fn pending(&mut self, event: T::Event, tasks: T, time: Time) -> Pending<'_, T, Time, ROOM> {
        Pending { progress: self, step: Step { event: Some(event), tasks, time, begun: 0, made_early: 0 } }
    }

    #[inline]
    pub fn begin_task(&mut self) {
        if let Some(step) = self.step_mut() {
            step.begun = step.begun.wrapping_add(1);
        }
    }

    #[inline]
    pub fn end(&mut self) {
        *self = Self::IDLE;
    }

    /// When the unfinished step began.
    #[inline]
    pub fn time(&self) -> Option<Time> {
        self.step().map(|step| step.time)
    }

    pub fn unfinished(&self) -> Option<Unfinished<T>> {
        let step = self.step()?;
        let (current, later) = step.split();
        Some(Unfinished { event: step.event, action: current.and_then(|task| get(T::Action::ALL, task)), later })
    }

    /// # Errors
    /// If a step is unfinished.
    #[inline]
    pub fn check_finished<R, E>(&self) -> Result<(), Error<R, T::Action, E>> {
        if self.step().is_some() { Err(self.error(Error::Unfinished)) } else { Ok(()) }
    }

    #[cold]
    fn error<R, E>(&self, at_action: fn(T::Action) -> Error<R, T::Action, E>) -> Error<R, T::Action, E> {
        self.unfinished().and_then(|unfinished| unfinished.action).map_or(Error::Panicked, at_action)
    }

    pub fn wrong_input<R, E>(&self) -> Error<R, T::Action, E> {
        self.error(Error::WrongInput)
    }

    pub fn event(&self) -> Option<T::Event> {
        self.step()?.event
    }

    /// Whether `given` is `lender`, the event whose input the unfinished step has.
    ///
    /// # Errors
    /// If it is not, and the step cannot do without its input.
    pub fn check_input<R, E>(
        &self,
        lender: Option<T::Event>,
        given: Option<T::Event>,
        needs_input: impl FnOnce(T::Event) -> bool,
    ) -> Result<bool, Error<R, T::Action, E>> {
        if self.step().is_some() && lender != given && lender.is_some_and(needs_input) {
            return Err(self.wrong_input());
        }
        Ok(lender == given)
    }

    /// The tasks to go on with. The interrupted one is among them, unless it is an action to skip.
    pub fn reopen(&mut self, skips_action: bool) -> Option<T> {
        let is_done = skips_action && self.unfinished()?.action.is_some();
        let step = self.step_mut()?;
        step.tasks = if is_done { step.split().1 } else { step.undone() };
        step.begun = 0;
        Some(step.tasks)
    }

    /// The tasks of the unfinished step that are not done.
    pub fn undone(&self) -> impl Iterator<Item = usize> + use<T, Time, ROOM> {
        self.step().map(Step::undone).into_iter().flat_map(tasks)
    }

    pub fn is_undone(&self, task: usize) -> bool {
        self.undone().any(|undone| undone == task)
    }

    /// The values that the unfinished step still has to make. `is_maker` tells their tasks from the others.
    pub fn unmade(&self, is_maker: fn(&usize) -> bool) -> impl Iterator<Item = usize> + use<T, Time, ROOM> {
        self.undone().filter(is_maker).skip(self.step().map_or(0, |step| step.made_early))
    }

    /// Whether going on would call a task that is `wanted`. Values that were made early are not made again.
    pub fn will_call(&self, skips_action: bool, is_maker: fn(&usize) -> bool, wanted: fn(&usize) -> bool) -> bool {
        let is_skipped = skips_action && self.unfinished().is_some_and(|unfinished| unfinished.action.is_some());
        let others = self.undone().skip(is_skipped.into()).filter(|task| !is_maker(task));
        others.chain(self.unmade(is_maker)).any(|task| wanted(&task))
    }

    pub fn note_made_early(&mut self) {
        if let Some(step) = self.step_mut() {
            step.made_early = step.made_early.wrapping_add(1);
        }
    }

    /// Whether the value whose turn has come was made early.
    #[inline]
    pub fn take_made_early(&mut self) -> bool {
        let Some(step) = self.step_mut().filter(|step| step.made_early > 0) else { return false };
        step.made_early = step.made_early.wrapping_sub(1);
        true
    }
}

/// A step that is kept in locals while its methods run, so that one that nothing interrupts writes no memory.
#[derive(Debug)]
pub struct Pending<'a, T: Tasks, Time: Copy, const ROOM: usize> {
    progress: &'a mut Progress<T, Time, ROOM>,
    step: Step<T, Time>,
}

impl<T: Tasks, Time: Copy, const ROOM: usize> Pending<'_, T, Time, ROOM> {
    #[inline]
    pub fn begin_task(&mut self) {
        self.step.begun = self.step.begun.wrapping_add(1);
    }

    #[inline]
    pub fn end(self) {
        core::mem::forget(self);
    }
}

impl<T: Tasks, Time: Copy, const ROOM: usize> Drop for Pending<'_, T, Time, ROOM> {
    #[inline]
    fn drop(&mut self) {
        self.progress.0 = [Some(self.step); ROOM];
    }
}

impl<T: Tasks, Time> Step<T, Time> {
    fn undone(&self) -> T {
        let mut undone = self.tasks;
        for _ in 1..self.begun {
            undone.next_task();
        }
        undone
    }

    /// The task that was interrupted, if one was begun, and those after it.
    fn split(&self) -> (Option<usize>, T) {
        let mut later = self.undone();
        let current = if self.begun > 0 { later.next_task() } else { None };
        (current, later)
    }
}

/// Calls a function on a runner and its step's arguments when a future ends or is dropped, but not while a panic
/// unwinds: a second panic in the program's code would then abort the process.
#[derive(Debug)]
pub struct OnDrop<Parts, F: FnMut(&mut Parts)> {
    pub parts: Parts,
    pub is_polling: bool,
    pub call: F,
}

impl<Parts, F: FnMut(&mut Parts)> Drop for OnDrop<Parts, F> {
    #[inline]
    fn drop(&mut self) {
        if !self.is_polling {
            (self.call)(&mut self.parts);
        }
    }
}

/// Awaits `future`, and leaves `is_polling` set only if it panics.
pub fn watch<F: Future + Unpin>(is_polling: &mut bool, mut future: F) -> impl Future<Output = F::Output> {
    core::future::poll_fn(move |context| {
        *is_polling = true;
        let poll = core::pin::Pin::new(&mut future).poll(context);
        *is_polling = false;
        poll
    })
}
