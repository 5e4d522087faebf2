policy_core::contract!("CONTRACT A { TRIGGER { go } CONTEXT { } }");

fn main() {}
