//! Tests that need settings which the public types keep fixed.

mod exhaustive;
mod lightgbm;
mod parts;
mod shapley;
