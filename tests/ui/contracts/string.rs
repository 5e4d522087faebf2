policy_core::contract!(
    r#"CONTRACT Claim {
         CONTEXT { ENTITIES { region: string } }
         TRIGGER { grant }
         PROHIBITION {
             FORBID grant WHEN region == "eu
         }
     }"#
);

fn main() {}
