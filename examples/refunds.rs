//! Pays small refunds at once, and sends the others to review.

policy_core::policy!(file = "examples/policies/refund.policy", contract = "examples/policies/refund.contract");

fn main() -> Result<(), policy_core::Refusal<ThisPolicy>> {
    for (cents, risk, country) in [(1_200, 0.1, "NL"), (1_200, 0.1, "BE"), (25_000, 0.1, "NL"), (900, f64::NAN, "NL")] {
        let facts = Facts {
            refund: entities::Refund { cents, order_cents: 30_000 },
            customer: entities::Customer { risk, country },
        };
        let mut refund = Machine::new();
        let decision = refund.decide(Event::Settle, &facts);
        if !decision.is_handled() {
            refund.step(Event::Escalate, &facts)?;
        }
        let tags: Vec<&str> = decision.violations().filter_map(|violation| violation.source).collect();
        println!("{cents} cents, risk {risk}, {country}: {} {tags:?}", refund.state());
    }
    Ok(())
}
