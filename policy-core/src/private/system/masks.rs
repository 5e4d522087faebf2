//! Steps whole words of rules at once. `tables/system/masks.rs` of policy-compiler describes the masks.

#![expect(clippy::inline_always, reason = "only then can the words stay in registers")]

use core::hint::select_unpredictable;

use super::{Packed, Word, range};
use crate::__private::get_or;

/// The index of a word, whether the event's next mask can refuse it, and `care`, `want`, `keep` and `change`.
pub type Mask<Word> = (u16, bool, [Word; 4]);

/// How many sparse masks a wide target applies between two branches. Few events have more.
const AT_ONCE: usize = 4;

#[inline(always)]
fn next<P: Packed>(word: P::Word, [.., keep, change]: [P::Word; 4]) -> P::Word {
    if P::ADDS { (word & keep).wrapping_add(change) } else { (word & keep) ^ change }
}

/// Zero if the word's rules take the event.
#[inline(always)]
fn mismatch<P: Packed>(word: P::Word, parts @ [care, want, keep, _]: [P::Word; 4]) -> P::Word {
    if P::ADDS {
        (word & care & !(next::<P>(word, parts) & keep)) ^ want
    } else if P::INVERTED.is_empty() {
        (word & care) ^ want
    } else {
        word & care
    }
}

#[inline(always)]
fn dense<P: Packed>(event: usize) -> &'static [[P::Word; 4]] {
    P::DENSE.get(event).map(AsRef::as_ref).unwrap_or_default()
}

#[inline(always)]
fn sparse<P: Packed>(event: usize) -> &'static [Mask<P::Word>] {
    if P::DENSE.is_empty() { P::SPARSE.get(range(P::SPARSE_BOUNDS, event)).unwrap_or_default() } else { &[] }
}

/// Whether no mask refuses the event.
#[inline(always)]
pub(super) fn permit<P: Packed>(words: &P::Words, event: usize) -> bool {
    let mut all = P::Word::ZERO;
    for (at, &parts) in dense::<P>(event).iter().enumerate() {
        all = all | mismatch::<P>(get_or(words.as_ref(), at, Word::ZERO), parts);
    }
    for &(word, checks_go_on, parts) in sparse::<P>(event) {
        all = all | mismatch::<P>(get_or(words.as_ref(), word.into(), Word::ZERO), parts);
        if !checks_go_on {
            break;
        }
    }
    all == P::Word::ZERO
}

/// Changes nothing unless the event `is_handled`.
#[inline(always)]
pub(super) fn apply<P: Packed, const WIDE: bool>(words: &mut P::Words, event: usize, is_handled: bool) {
    if !P::DENSE.is_empty() {
        let row = dense::<P>(event);
        let mut update = |at: usize| {
            if let Some(&parts) = row.get(at) {
                update::<P>(words, at, parts, is_handled);
            }
        };
        // The optimizer would turn a loop into a branch on `is_handled`, which takes several times as long.
        update(0);
        update(1);
        update(2);
        update(3);
    } else if WIDE {
        apply_in_groups::<P>(words, event, is_handled);
    } else if is_handled {
        for &(word, _, parts) in sparse::<P>(event) {
            update::<P>(words, word.into(), parts, true);
        }
    }
}

/// Neither the verdict nor the number of an event's masks can be predicted. So this reads on into the next event's
/// masks, and writes their words back as they were.
///
/// As a call, it leaves `step` small enough to be inlined, so that a refusal which nobody reads is never made.
#[inline(never)]
fn apply_in_groups<P: Packed>(words: &mut P::Words, event: usize, is_handled: bool) {
    let own = range(P::SPARSE_BOUNDS, event);
    let end = select_unpredictable(is_handled, own.end, 0);
    let mut at = own.start;
    loop {
        for _ in 0..AT_ONCE {
            if let Some(&(word, _, parts)) = P::SPARSE.get(at) {
                update::<P>(words, word.into(), parts, at < end);
            }
            at = at.wrapping_add(1);
        }
        if at >= end {
            return;
        }
    }
}

#[inline(always)]
fn update<P: Packed>(words: &mut P::Words, at: usize, parts: [P::Word; 4], is_due: bool) {
    if let Some(word) = words.as_mut().get_mut(at) {
        *word = select_unpredictable(is_due, next::<P>(*word, parts), *word);
    }
}
