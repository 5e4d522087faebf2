//! `collect` and `extend` for lists, at a fraction of their cost to build.
//!
//! Every user builds this crate. The library compiles a dozen functions for each call of those, to learn a
//! length and to fold. These compile one.

/// Iterators that gather their items.
pub trait Gather: Iterator + Sized {
    /// As `collect`, or as `unzip` for a pair of lists.
    fn gather<L: List<Self::Item>>(mut self) -> L {
        let mut list = L::EMPTY;
        while list.accept(self.next()) {}
        list
    }
}

impl<I: Iterator> Gather for I {}

/// What items are gathered into.
pub trait List<T>: Sized {
    /// With no items.
    const EMPTY: Self;

    /// Takes what an iterator gave, and says whether to ask it again.
    fn accept(&mut self, next: Option<T>) -> bool;

    /// As `extend`.
    fn add_all(&mut self, items: impl IntoIterator<Item = T>) {
        let mut items = items.into_iter();
        while self.accept(items.next()) {}
    }
}

impl<T> List<T> for Vec<T> {
    const EMPTY: Self = Self::new();

    fn accept(&mut self, next: Option<T>) -> bool {
        let Some(item) = next else { return false };
        self.push(item);
        true
    }
}

impl<T: AsRef<str>> List<T> for String {
    const EMPTY: Self = Self::new();

    fn accept(&mut self, next: Option<T>) -> bool {
        let Some(text) = next else { return false };
        self.push_str(text.as_ref());
        true
    }
}

impl<A, B> List<(A, B)> for (Vec<A>, Vec<B>) {
    const EMPTY: Self = (Vec::new(), Vec::new());

    fn accept(&mut self, next: Option<(A, B)>) -> bool {
        let Some((a, b)) = next else { return false };
        self.0.push(a);
        self.1.push(b);
        true
    }
}

impl<T, E> List<Result<T, E>> for Result<Vec<T>, E> {
    const EMPTY: Self = Ok(Vec::new());

    fn accept(&mut self, next: Option<Result<T, E>>) -> bool {
        match (&mut *self, next) {
            (Ok(list), Some(Ok(item))) => {
                list.push(item);
                return true;
            }
            (_, Some(Err(error))) => *self = Err(error),
            _ => {}
        }
        false
    }
}

impl<T> List<Option<T>> for Option<Vec<T>> {
    const EMPTY: Self = Some(Vec::new());

    fn accept(&mut self, next: Option<Option<T>>) -> bool {
        match (&mut *self, next) {
            (Some(list), Some(Some(item))) => {
                list.push(item);
                return true;
            }
            (_, Some(None)) => *self = None,
            _ => {}
        }
        false
    }
}

/// As `map` on an array of two.
pub(crate) fn both<T, U>([one, other]: [T; 2], mut change: impl FnMut(T) -> U) -> [U; 2] {
    [change(one), change(other)]
}

#[cfg(test)]
mod tests {
    use crate::gather::Gather;

    #[test]
    fn a_failure_ends_the_gathering_where_it_ends_collect() {
        for items in [&[][..], &[Ok(1), Ok(2)], &[Err('a'), Ok(2)], &[Ok(1), Err('a'), Err('b'), Ok(4)]] {
            let (mut ours, mut theirs) = (items.iter().copied(), items.iter().copied());
            assert_eq!(ours.by_ref().gather::<Result<Vec<u8>, char>>(), theirs.by_ref().collect());
            assert_eq!(ours.len(), theirs.len());

            let (mut ours, mut theirs) = (items.iter().map(|it| it.ok()), items.iter().map(|it| it.ok()));
            assert_eq!(ours.by_ref().gather::<Option<Vec<u8>>>(), theirs.by_ref().collect());
            assert_eq!(ours.len(), theirs.len());
        }
    }
}
