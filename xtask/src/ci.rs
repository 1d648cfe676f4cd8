//! `cargo xtask ci`: the same checks that a change must pass to land.

use std::process::Command;

use crate::{Result, execute, root};

pub(crate) fn run() -> Result<()> {
    execute(&mut Command::new(root().join(".ci/run")))
}
