//! A provisioning policy deciding a run of events, as a service would for its audit log.

policy_core::policy!(file = "examples/policies/access.policy");

fn main() {
    println!("{CERTIFICATE}");
    for assertion in CERTIFICATE.assertions {
        println!("proved: {assertion}");
    }
    let mut machine = Machine::new();
    for name in ["submit", "approve", "approve", "submit", "escalate", "reject"] {
        let decision = machine.decide_name(name);
        println!("{name:<9} {} -> {}  {:<8} {}", decision.before, decision.after, decision.verdict, decision.reason);
    }
}
