mod reported_once {
    policy_core::policy!("test(a)", derive(Hash, serde::Serialize, serde::Deserialize));
}

mod denied {
    policy_core::policy!("test(a)", derive(serde::Deserialize), deny(derived_serde));
}

mod contract {
    policy_core::contract!("CONTRACT C { TRIGGER { pay } }", derive(serde::Serialize));
}

mod allowed {
    policy_core::contract!("CONTRACT C { TRIGGER { pay } }", derive(serde::Serialize), allow(derived_serde));
}

fn main() {}
