policy_core::contract!(
    "CONTRACT Claim {
         CONTEXT { ENTITIES { count: int } }
         TRIGGER { grant }
         PROHIBITION {
             FORBID grant WHEN NOT count > 1
         }
     }"
);

fn main() {}
