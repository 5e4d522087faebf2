//! Canonical manifests, through the public API.

mod emit;
mod input;
mod round_trip;
mod verify;
