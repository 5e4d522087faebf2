//! Gates: rules with arguments, keys, windows and budgets.

mod calls;
mod few_values;
mod room;
mod rules;
mod snapshots;
mod upgrades;

use std::time::Duration;

pub mod shop {
    policy_core::policy! {
        events look_up(order: text(24)), approve(order: text(24)), new_day
        events refund(order: text(24), user: text(16), cents: 0..=1000000, reason: [damaged, late, other])
        events fetch(trusted: bool), send_mail
        host approve, new_day
        system {
            rule looked per order { test(refund) only after test(look_up) within 1h }
            rule large per order "Ask a person to approve this refund." {
                test(refund where cents > 10000) requires test(approve) within 15min
            }
            rule budget per user { at most 50000 cents of test(refund) until test(new_day) }
            rule rate { at most 60 test(send_mail) within 1min }
            rule taint { never test(send_mail) after test(fetch where not trusted) }
        }
        assert per order never test(refund where cents > 20000) before test(approve)
    }

    pub fn refund<'a>(order: &'a str, user: &'a str, cents: u32) -> Call<'a> {
        Call::Refund { order, user, cents, reason: ReasonValue::Late }
    }
}

const TICK: Duration = Duration::from_micros(1);

fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}
