policy_core::contract!(
    "CONTRACT Claim {
         CONTEXT { ENTITIES { count: int } }
         TRIGGER { grant }
         PROHIBITION {
             FORBID grant WHEN count
         }
     }"
);

fn main() {}
