policy_core::contract!(
    "CONTRACT Claim {
         CONTEXT { ENTITIES { count: int } }
         TRIGGER { grant }
         PROHIBITION {
             FORBID grnat WHEN count > 1
         }
     }"
);

fn main() {}
