policy_core::contract!(
    "CONTRACT Claim {
         CONTEXT { ENTITIES { count: int } }
         TRIGGER { CANNOT_MERGE }
         PROHIBITION {
             FORBID CANNOT_MERGE WHEN count > 1
         }
     }"
);

fn main() {}
