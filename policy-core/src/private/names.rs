//! Finds a generated enum's value by its name.

use super::get;
use crate::Symbol;

/// Finds a name in a perfect hash table from `phf_generator`. `slots` has places in `T::ALL`.
///
/// `phf::Map` is not used, since its lookup has a path to a panic, and its fields change with a feature that any
/// crate in the build can turn on.
#[must_use]
#[inline]
pub fn find_hashed<T: Symbol>(name: &str, key: u64, displacements: &[(u32, u32)], slots: &[u16]) -> Option<T> {
    let hashes = phf_shared::hash(name, &key);
    let (d1, d2) = pick(displacements, hashes.g)?;
    let index = pick(slots, phf_shared::displace(hashes.f1, hashes.f2, d1, d2))?;
    get(T::ALL, usize::from(index)).filter(|value| value.name() == name)
}

/// The remainder is that of all 32 bits, also where `usize` has 16.
#[inline]
fn pick<T: Copy>(list: &[T], hash: u32) -> Option<T> {
    get(list, usize::try_from(hash.checked_rem(u32::try_from(list.len()).ok()?)?).ok()?)
}
