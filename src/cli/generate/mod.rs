//! `autodidact gen`.

mod sample;

use std::io;
use std::io::Write;

use super::output;
use crate::cli::common::{Common, Exit};
use crate::cli::target;
use crate::error::Result;
use crate::generate::cnf::Recipe;
use crate::logic::seeded;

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
    Sample(Box<sample::Args>),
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
    fn recipe(self, planted: bool) -> Recipe {
        let Self { variables, clauses, k } = self;
        Recipe::Random {
            variables,
            clauses: clauses.unwrap_or((variables as f64 * 4.26).round() as usize),
            k,
            planted,
        }
    }
}

/// The arguments that make the same formula again.
fn arguments(recipe: Recipe, seed: u64) -> String {
    match recipe {
        Recipe::Random { variables, clauses, k, planted } => format!(
            "{} --variables {variables} --clauses {clauses} --k {k} --seed {seed}",
            if planted { "planted" } else { "random" }
        ),
        Recipe::Pigeonhole { pigeons, holes } => {
            format!("pigeonhole --holes {holes} --pigeons {pigeons}")
        }
        Recipe::ParityChains { length, satisfiable } => format!(
            "parity --variables {length}{} --seed {seed}",
            if satisfiable { " --satisfiable" } else { "" }
        ),
    }
}

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    let family = match args.what {
        What::Cnf(family) => family,
        What::Sample(args) => return sample::run(*args, common),
    };
    let recipe = match family {
        Family::Random(size) => size.recipe(false),
        Family::Planted(size) => size.recipe(true),
        Family::Pigeonhole { holes, pigeons } => {
            Recipe::Pigeonhole { pigeons: pigeons.unwrap_or(holes.saturating_add(1)), holes }
        }
        Family::Parity { variables, satisfiable } => {
            Recipe::ParityChains { length: variables, satisfiable }
        }
    };
    let ((variables, clauses), rng) = (recipe.size()?, &mut seeded(common.seed, 0));
    let command = format!("autodidact gen cnf {}", arguments(recipe, common.seed));
    output::printed(target::write(None, common.deadline(), |out| {
        let mut line = Vec::new();
        if !common.json {
            writeln!(out, "c {command}\np cnf {variables} {clauses}")?;
            return recipe.write(rng, |clause| {
                line.clear();
                clause.iter().try_for_each(|lit| write!(line, "{} ", lit.to_dimacs()))?;
                line.extend(b"0\n");
                Ok(out.write_all(&line)?)
            });
        }
        write!(out, r#"{{"type":"cnf","command":"{command}","variables":{variables},"clauses":["#)?;
        recipe.write(rng, |clause| {
            line = if line.is_empty() { Vec::new() } else { b",".to_vec() };
            serde_json::to_writer(&mut line, clause).map_err(io::Error::from)?;
            Ok(out.write_all(&line)?)
        })?;
        Ok(writeln!(out, "]}}")?)
    }))
}
