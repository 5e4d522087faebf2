policy_core::contract!(
    "CONTRACT Claim {
         CONTEXT { ENTITIES { count: int } }
         TRIGGER { grant }
         PROHIBITION {
             FORBID grant WHEN count > 9223372036854775808
         }
     }"
);

fn main() {}
