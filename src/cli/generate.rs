//! `autodidact gen`.

use super::{Common, Exit, gen_sample};

/// Write a seeded formula or sample
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    Sample(gen_sample::Args),
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    match args.what {
        What::Sample(args) => gen_sample::run(args, common),
    }
}
