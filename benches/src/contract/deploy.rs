//! A release gate: nine clauses on ten facts.

use super::rules::{Case, Dice, Rules};

policy_core::contract!(file = "data/deploy.contract");

pub struct Deploy;

impl Rules for Deploy {
    type Generated = ThisContract;
    const NAME: &str = "deploy";
    const SOURCES: &[&str] = &["approved", "branch", "covered", "signed", "tests", "freeze", "unwell", "empty"];

    #[inline]
    fn by_hand(trigger: Trigger, Facts { change, fleet }: &Facts<'_>) -> u32 {
        let mut violations = 0;
        if trigger == Trigger::RollBack {
            if change.approvals < 1 {
                violations |= 1;
            }
            if fleet.healthy == 0 {
                violations |= 1 << 7;
            }
            return violations;
        }
        if change.approvals < 2 && !fleet.emergency {
            violations |= 1;
        }
        if change.branch != "main" && change.branch != "hotfix" {
            violations |= 1 << 1;
        }
        if change.coverage < 0.75 || change.coverage.is_nan() {
            violations |= 1 << 2;
        }
        if !change.signed {
            violations |= 1 << 3;
        }
        if change.failed_tests > 0 {
            violations |= 1 << 4;
        }
        if fleet.frozen && !fleet.emergency {
            violations |= 1 << 5;
        }
        if fleet.error_rate > 0.05 || fleet.error_rate.is_nan() || fleet.healthy < fleet.needed {
            violations |= 1 << 6;
        }
        violations
    }

    fn case(dice: &mut Dice) -> Case<Self> {
        let change = entities::Change {
            approvals: dice.pick(&[2, 3], &[0, 1]),
            failed_tests: dice.pick(&[0], &[1, 12]),
            coverage: dice.pick(&[0.75, 0.9], &[0.749, f64::NAN]),
            branch: dice.pick(&["main"], &["hotfix", "next", "feature"]),
            signed: dice.pick(&[true], &[false]),
        };
        let fleet = entities::Fleet {
            error_rate: dice.pick(&[0.001, 0.05], &[0.051, f64::NAN]),
            healthy: dice.pick(&[8, 20], &[0, 7]),
            needed: dice.pick(&[4, 8], &[21]),
            frozen: dice.pick(&[false], &[true]),
            emergency: dice.pick(&[false], &[true]),
        };
        (dice.pick(&[Trigger::Deploy], &[Trigger::RollBack]), Facts { change, fleet })
    }
}

#[cfg(feature = "cedar")]
impl super::cedar::InCedar for Deploy {
    const POLICIES: &str = include_str!("../../data/deploy.cedar");

    fn context(Facts { change, fleet }: &Facts<'_>) -> Vec<(&'static str, super::cedar::Fact)> {
        use super::cedar::{flag, float, int, string};
        vec![
            ("approvals", int(change.approvals)),
            ("failed_tests", int(change.failed_tests)),
            ("coverage", float(change.coverage)),
            ("branch", string(change.branch)),
            ("signed", flag(change.signed)),
            ("error_rate", float(fleet.error_rate)),
            ("healthy", int(fleet.healthy)),
            ("needed", int(fleet.needed)),
            ("frozen", flag(fleet.frozen)),
            ("emergency", flag(fleet.emergency)),
        ]
    }
}
