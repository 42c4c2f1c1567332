//! `autodidact gen`.

use std::io::Write;

use autodidact::generate::cnf;
use autodidact::logic::seeded;

use super::{Common, Exit, gen_sample, output};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  autodidact gen cnf random --variables 50 --seed 7 | autodidact verify -"
)]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    /// Write a DIMACS formula, with the command that makes it in a comment
    #[command(subcommand, after_help = "Example:\n  autodidact gen cnf pigeonhole --holes 5")]
    Cnf(Family),
    Sample(Box<gen_sample::Args>),
}

#[derive(clap::Subcommand)]
enum Family {
    /// Uniform random k-SAT
    #[command(
        after_help = "Example:\n  autodidact gen cnf random --variables 100 --clauses 430 --seed 1"
    )]
    Random(KSat),
    /// Random k-SAT that a hidden assignment satisfies
    #[command(after_help = "Example:\n  autodidact gen cnf planted --variables 100 --clauses 600")]
    Planted(KSat),
    /// Pigeons in holes: unsatisfiable when there are more pigeons
    #[command(after_help = "Example:\n  autodidact gen cnf pigeonhole --holes 6")]
    Pigeonhole {
        /// The number of holes
        #[arg(long, value_name = "N")]
        holes: usize,
        /// The number of pigeons [default: one more than the holes]
        #[arg(long, value_name = "N")]
        pigeons: Option<usize>,
    },
    /// Two chains that add up the same variables in different orders: unsatisfiable by default
    #[command(after_help = "Example:\n  autodidact gen cnf parity --variables 16")]
    Parity {
        /// The number of variables that each chain adds up
        #[arg(long, short = 'n', alias = "n", value_name = "N")]
        variables: usize,
        /// Ask both chains for the same sum
        #[arg(long)]
        satisfiable: bool,
    },
}

#[derive(clap::Args)]
struct KSat {
    /// The number of variables
    #[arg(long, short = 'n', alias = "n", value_name = "N")]
    variables: usize,
    /// The number of clauses [default: 4.26 a variable, where random 3-SAT is hardest]
    #[arg(long, short = 'm', alias = "m", value_name = "M")]
    clauses: Option<usize>,
    /// The number of literals in a clause
    #[arg(long, value_name = "K", default_value_t = 3)]
    k: usize,
}

impl KSat {
    fn clauses(&self) -> usize {
        self.clauses.unwrap_or((self.variables as f64 * 4.26).round() as usize)
    }

    fn arguments(&self) -> String {
        format!("--variables {} --clauses {} --k {}", self.variables, self.clauses(), self.k)
    }
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    let family = match args.what {
        What::Cnf(family) => family,
        What::Sample(args) => return gen_sample::run(*args, common),
    };
    anyhow::ensure!(!common.json, "gen cnf writes DIMACS and has no --json");
    let (seed, rng) = (common.seed, &mut seeded(common.seed, 0));
    let (formula, command) = match family {
        Family::Random(size) => (
            cnf::random(size.variables, size.clauses(), size.k, rng)?,
            format!("random {} --seed {seed}", size.arguments()),
        ),
        Family::Planted(size) => (
            cnf::planted(size.variables, size.clauses(), size.k, rng)?,
            format!("planted {} --seed {seed}", size.arguments()),
        ),
        Family::Pigeonhole { holes, pigeons } => {
            let pigeons = pigeons.unwrap_or(holes.saturating_add(1));
            (
                cnf::pigeonhole(pigeons, holes)?,
                format!("pigeonhole --holes {holes} --pigeons {pigeons}"),
            )
        }
        Family::Parity { variables, satisfiable } => {
            let flag = if satisfiable { " --satisfiable" } else { "" };
            (
                cnf::parity_chains(variables, satisfiable, rng)?,
                format!("parity --variables {variables}{flag} --seed {seed}"),
            )
        }
    };
    let mut out = output::stdout();
    write!(out, "c autodidact gen cnf {command}\n{formula}")?;
    out.flush()?;
    Ok(Exit::Answered)
}
