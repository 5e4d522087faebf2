policy_core::policy!(
    "test(key)
     #[cfg(debug_assertions)]
     | test(debug_unlock)"
);

fn main() {}
