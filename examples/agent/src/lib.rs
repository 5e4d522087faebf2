//! What the proxy and the staff's command share: the gate, and the folder that keeps its state.

pub mod record;
pub mod store;

/// The items that the policy compiles to.
pub mod gate {
    policy_core::policy!(file = "support.policy");
}
