//! Systems, against bare rules and against a model that shares no code with the product.

mod changes;
mod locks;
mod migration;
mod model;
mod run;
mod scale;
mod steps;
mod timers;
mod verdicts;
