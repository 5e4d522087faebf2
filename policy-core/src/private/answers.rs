//! What the guards answered in one step.

use core::fmt::Debug;
use core::hash::Hash;

use super::bit;
use crate::Symbol;

/// Two bits for each guard: whether it was asked, and whether it held.
pub trait Answers: AsRef<[u8]> + AsMut<[u8]> + Copy + Eq + Hash + Debug + Send + Sync + 'static {
    const NONE: Self;

    /// `guards`, with each answer noted here.
    #[inline]
    fn recording<Guard: Symbol>(&mut self, mut guards: impl FnMut(Guard) -> bool) -> impl FnMut(Guard) -> bool {
        move |guard| {
            let holds = guards(guard);
            if let Some(byte) = self.as_mut().get_mut(guard.index() / 4) {
                *byte |= (u8::from(holds) << 1 | 1) << (guard.index().wrapping_mul(2) % 8);
            }
            holds
        }
    }

    /// The answer, if it was asked.
    fn get(&self, guard: impl Symbol) -> Option<bool> {
        let first = guard.index().wrapping_mul(2);
        bit(self.as_ref(), first).then(|| bit(self.as_ref(), first.wrapping_add(1)))
    }
}

impl<const BYTES: usize> Answers for [u8; BYTES] {
    const NONE: Self = [0; BYTES];
}
