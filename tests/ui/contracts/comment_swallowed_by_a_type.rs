policy_core::contract!(
    "CONTRACT Claim {
         CONTEXT { ENTITIES { count: int // items
         } }
         TRIGGER { grant }
         PROHIBITION {
             FORBID grant WHEN count > 1
         }
     }"
);

fn main() {}
