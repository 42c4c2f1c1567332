//! `autodidact learn`.

use super::{Common, Exit};

/// learn
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Common) -> anyhow::Result<Exit> {
    anyhow::bail!("this command is not built yet")
}
