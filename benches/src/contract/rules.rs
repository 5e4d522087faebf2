//! One set of rules, in each form that is measured.

use policy_core::Contract;

pub type Trigger<R> = <<R as Rules>::Generated as Contract>::Trigger;
pub type Facts<R> = <<R as Rules>::Generated as Contract>::Facts<'static>;
pub type Case<R> = (Trigger<R>, Facts<R>);

pub trait Rules: 'static {
    type Generated: Contract;
    const NAME: &str;
    /// The tag of each bit of [`Rules::by_hand`].
    const SOURCES: &[&str];

    /// An `if` chain that sets a bit for each violation, and fails closed on a NaN.
    fn by_hand(trigger: Trigger<Self>, facts: &Facts<Self>) -> u32;

    fn case(dice: &mut Dice) -> Case<Self>;
}

/// Draws facts.
pub struct Dice {
    pub random: fastrand::Rng,
    /// The share of facts that are drawn from the values that may break a clause.
    pub odd_share: f64,
}

impl Dice {
    pub fn pick<T: Copy>(&mut self, usual: &[T], odd: &[T]) -> T {
        let values = if self.random.f64() < self.odd_share { odd } else { usual };
        values[self.random.usize(..values.len())]
    }
}
