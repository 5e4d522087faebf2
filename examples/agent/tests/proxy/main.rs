//! The real programs, between the SDK's client and the shop.

mod approvals;
mod clock;
mod crashes;
mod session;
mod tools;
mod upgrade;
