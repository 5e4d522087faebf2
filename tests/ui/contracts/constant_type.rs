policy_core::contract!(
    "CONTRACT Claim {
         CONTEXT { ENTITIES { count: int } CONSTANTS { cap: int == 1.5 } }
         TRIGGER { grant }
         PROHIBITION {
             FORBID grant WHEN count > 1
         }
     }"
);

fn main() {}
