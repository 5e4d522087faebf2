policy_core::contract!(
    r#"CONTRACT Claim {
         CONTEXT { ENTITIES { count: int } }
         TRIGGER { grant }
         PROHIBITION {
             FORBID grant WHEN count == "many"
         }
     }"#
);

fn main() {}
