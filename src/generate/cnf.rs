//! Seeded families of formulas.

use itertools::Itertools;
use rand::seq::{SliceRandom, index};
use rand::{Rng, RngExt};

use crate::logic::{Assignment, Cnf, Lists, Lit, MAX_VARIABLES, Var};
use crate::sat::Encoder;

/// The most literals in a generated formula.
pub const MAX_LITERALS: usize = 1 << 29;

/// Why a family has no formula with the given parameters.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FamilyError {
    /// Clauses cannot have that many distinct variables.
    #[error("a clause takes from 1 to {variables} distinct variables, not {k}")]
    Width {
        /// The width asked for.
        k: usize,
        /// The number of variables.
        variables: usize,
    },
    /// The formula would be past a limit.
    #[error(
        "the formula is past the limit of {MAX_VARIABLES} variables and {MAX_LITERALS} literals"
    )]
    TooLarge,
}

/// Uniform random k-SAT: each clause has `k` distinct variables and fair signs.
///
/// # Errors
/// If `k` is 0 or above `variables`, or the formula is too large.
pub fn random(
    variables: usize,
    clauses: usize,
    k: usize,
    rng: &mut impl Rng,
) -> Result<Cnf, FamilyError> {
    draw(variables, clauses, k, rng, |_| true)
}

/// Random k-SAT drawn from the clauses that a hidden assignment satisfies, so it is satisfiable.
///
/// # Errors
/// As for [`random`].
pub fn planted(
    variables: usize,
    clauses: usize,
    k: usize,
    rng: &mut impl Rng,
) -> Result<Cnf, FamilyError> {
    within_limits(variables, 0)?;
    let hidden: Assignment = (0..variables).map(|_| rng.random::<bool>()).collect();
    draw(variables, clauses, k, rng, |clause| clause.iter().any(|&lit| hidden.satisfies(lit)))
}

/// Each pigeon has a hole and no hole has two: satisfiable iff `pigeons <= holes`.
///
/// Variable `p * holes + h + 1` puts pigeon `p` in hole `h`, both counted from 0.
///
/// # Errors
/// If the formula is too large.
pub fn pigeonhole(pigeons: usize, holes: usize) -> Result<Cnf, FamilyError> {
    let variables = pigeons.saturating_mul(holes);
    within_limits(variables.max(pigeons).max(holes), variables.saturating_mul(pigeons))?;
    let sits = |pigeon: usize, hole: usize| Var::from_index(pigeon * holes + hole).positive();
    let mut cnf = Cnf::new(
        variables,
        (0..pigeons).map(|pigeon| (0..holes).map(move |hole| sits(pigeon, hole))).collect(),
    );
    for hole in 0..holes {
        (0..pigeons)
            .array_combinations()
            .for_each(|[a, b]| cnf.push([!sits(a, hole), !sits(b, hole)]));
    }
    Ok(cnf)
}

/// Two chains that add up the first `length` variables modulo 2, in order and shuffled.
///
/// The first sum must be 1. The second must be 1 if `satisfiable`, and otherwise 0.
///
/// # Errors
/// If `length` is 0 or the formula is too large.
pub fn parity_chains(
    length: usize,
    satisfiable: bool,
    rng: &mut impl Rng,
) -> Result<Cnf, FamilyError> {
    within_limits(length.saturating_mul(3), length.saturating_mul(24))?;
    if length == 0 {
        return Err(FamilyError::Width { k: 1, variables: 0 });
    }
    let mut cnf = Cnf::new(length, Lists::new());
    let mut order = Var::all(length).map(Var::positive).collect_vec();
    for odd in [true, satisfiable] {
        let sum = cnf.xor(order.iter().copied());
        cnf.push([sum.negate_if(!odd)]);
        order.shuffle(rng);
    }
    Ok(cnf)
}

fn draw(
    variables: usize,
    clauses: usize,
    k: usize,
    rng: &mut impl Rng,
    keep: impl Fn(&[Lit]) -> bool,
) -> Result<Cnf, FamilyError> {
    within_limits(variables, clauses.saturating_mul(k))?;
    if !(1..=variables).contains(&k) {
        return Err(FamilyError::Width { k, variables });
    }
    let mut drawn = Lists::new();
    while drawn.len() < clauses {
        let chosen = index::sample(rng, variables, k);
        let clause =
            chosen.iter().map(|index| Var::from_index(index).lit(rng.random())).collect_vec();
        if keep(&clause) {
            drawn.push(clause);
        }
    }
    Ok(Cnf::new(variables, drawn))
}

fn within_limits(variables: usize, literals: usize) -> Result<(), FamilyError> {
    if variables <= MAX_VARIABLES && literals <= MAX_LITERALS {
        Ok(())
    } else {
        Err(FamilyError::TooLarge)
    }
}
