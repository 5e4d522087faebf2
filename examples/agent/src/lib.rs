//! What the proxy and the staff's command share: the gate, and the folder that keeps its state.

pub mod record;
pub mod store;

/// The items that the policy compiles to.
pub mod gate {
    // The first release did not note changes of address, so the new rule about them begins with none.
    policy_core::policy!(file = "support.policy", migrate("v1.lock", rule moved => start));
}
