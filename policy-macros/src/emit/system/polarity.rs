//! Stores some bits inverted, so that a step only has to see that certain bits are clear.

use policy_compiler::system::Packed;

/// Inverts each bit that an event wants set, in the start and the masks, and gives those bits. `None`
/// changes nothing: some bit is wanted both ways, or an event is always refused.
pub(super) fn invert_wanted_bits(packed: &mut Packed) -> Option<Vec<u64>> {
    let mut inverted = vec![0; packed.start.len()];
    for mask in packed.masks.iter().flatten() {
        inverted[mask.word] |= mask.parts[0] & mask.parts[1];
    }
    if packed.masks.iter().any(|row| row.iter().any(|mask| mask.parts[1] != mask.parts[0] & inverted[mask.word])) {
        return None;
    }
    for mask in packed.masks.iter_mut().flatten() {
        let [care, _, keep, flip] = mask.parts;
        mask.parts = [care, 0, keep, flip ^ (inverted[mask.word] & !keep)];
    }
    for (word, inverted) in packed.start.iter_mut().zip(&inverted) {
        *word ^= inverted;
    }
    Some(inverted)
}
