policy_core::contract!(
    "CONTRACT Claim {
         CONTEXT { ENTITIES { count: int } }
         TRIGGER { grant }
         PROHIBITION {
             FORBID grant WHEN count + 1 > 2
         }
     }"
);

fn main() {}
