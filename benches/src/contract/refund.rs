//! The refund example: five clauses in two contracts, and a `LOG`.

use super::rules::{Case, Dice, Rules};

policy_core::contract!(file = "../examples/policies/refund.contract");

pub struct Refund;

impl Rules for Refund {
    type Generated = ThisContract;
    const NAME: &str = "refund";
    const SOURCES: &[&str] = &["within_order", "large", "risky", "domestic"];

    #[inline]
    fn by_hand(trigger: Trigger, Facts { refund, customer }: &Facts<'_>) -> u32 {
        let mut violations = 0;
        if refund.cents <= 0 || refund.cents > refund.order_cents {
            violations |= 1;
        }
        if trigger == Trigger::Pay {
            if refund.cents > 5000 {
                violations |= 1 << 1;
            }
            if customer.risk >= 0.8 || customer.risk.is_nan() {
                violations |= 1 << 2;
            }
            if customer.country != "NL" {
                violations |= 1 << 3;
            }
        }
        violations
    }

    fn case(dice: &mut Dice) -> Case<Self> {
        let refund = entities::Refund {
            cents: dice.pick(&[1, 1200, 5000], &[0, 5001, 25_000]),
            order_cents: dice.pick(&[5000, 30_000], &[1199, 1200]),
        };
        let customer = entities::Customer {
            risk: dice.pick(&[0.1, 0.799], &[0.8, 0.95, f64::NAN]),
            country: dice.pick(&["NL"], &["BE", "NLD"]),
        };
        (dice.pick(&[Trigger::Pay], &[Trigger::PayReviewed]), Facts { refund, customer })
    }
}

#[cfg(feature = "cedar")]
impl super::cedar::InCedar for Refund {
    const POLICIES: &str = include_str!("../../data/refund.cedar");

    fn context(Facts { refund, customer }: &Facts<'_>) -> Vec<(&'static str, super::cedar::Fact)> {
        use super::cedar::{float, int, string};
        vec![
            ("cents", int(refund.cents)),
            ("order_cents", int(refund.order_cents)),
            ("risk", float(customer.risk)),
            ("country", string(customer.country)),
        ]
    }
}
