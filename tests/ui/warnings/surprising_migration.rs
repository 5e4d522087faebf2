policy_core::policy!(
    "chart { start open  from open on login act(admit)  from open on fail, wait }",
    migrate("lockout.lock"),
);

fn main() {}
