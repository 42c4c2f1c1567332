//! Seeded families of formulas, written clause by clause.

use itertools::Itertools;
use rand::seq::{SliceRandom, index};
use rand::{Rng, RngExt};

use crate::error::{Error, Result, ensure};
use crate::logic::{Assignment, Cnf, Lists, Lit, MAX_VARIABLES, Var};
use crate::sat::Encoder;

/// The most literals in a generated formula.
const MAX_LITERALS: usize = 1 << 29;

/// A family of formulas, with its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipe {
    /// Random k-SAT: each clause has `k` distinct variables and fair signs.
    Random {
        /// The number of variables.
        variables: usize,
        /// The number of clauses.
        clauses: usize,
        /// The number of literals in a clause.
        k: usize,
        /// Whether clauses are drawn only from those that a hidden assignment satisfies.
        planted: bool,
    },
    /// Each pigeon has a hole and no hole has two: satisfiable iff `pigeons <= holes`.
    ///
    /// Variable `p * holes + h + 1` puts pigeon `p` in hole `h`, both counted from 0.
    Pigeonhole {
        /// The number of pigeons.
        pigeons: usize,
        /// The number of holes.
        holes: usize,
    },
    /// Two chains that add up the same variables modulo 2, in order and shuffled. The first sum must be 1.
    ParityChains {
        /// The number of variables in each sum.
        length: usize,
        /// Whether the second sum must be 1 too, and not 0.
        satisfiable: bool,
    },
}

/// Hands each clause on, until that fails.
struct Outflow<F> {
    variables: usize,
    take: F,
    result: Result<()>,
}

impl<F: FnMut(&[Lit]) -> Result<()>> Encoder for Outflow<F> {
    fn fresh(&mut self) -> Lit {
        self.variables += 1;
        Var::from_index(self.variables - 1).positive()
    }

    fn add(&mut self, clause: &[Lit]) {
        if self.result.is_ok() {
            self.result = (self.take)(clause);
        }
    }
}

impl Recipe {
    /// The whole formula.
    ///
    /// # Errors
    /// If it is past a limit, or clauses cannot have `k` distinct variables.
    pub fn formula(self, rng: &mut impl Rng) -> Result<Cnf> {
        let mut cnf = Cnf::new(self.size()?.0, Lists::new());
        self.write(rng, |clause| {
            cnf.add(clause);
            Ok(())
        })?;
        Ok(cnf)
    }

    /// The numbers of variables and of clauses.
    pub(crate) fn size(self) -> Result<(usize, usize)> {
        let (variables, literals) = match self {
            Self::Random { variables, clauses, k, .. } => (variables, clauses.saturating_mul(k)),
            Self::Pigeonhole { pigeons, holes } => {
                let places = pigeons.saturating_mul(holes);
                (places.max(pigeons).max(holes), places.saturating_mul(pigeons))
            }
            Self::ParityChains { length, .. } => {
                (length.saturating_mul(3), length.saturating_mul(24))
            }
        };
        Error::past(
            variables,
            MAX_VARIABLES,
            format_args!("the formula has {variables} variables"),
        )?;
        Error::past(literals, MAX_LITERALS, format_args!("the formula has {literals} literals"))?;
        Ok(match self {
            Self::Random { clauses, k, .. } => {
                ensure!(
                    (1..=variables).contains(&k),
                    "a clause takes from 1 to {variables} distinct variables, not {k}"
                );
                (variables, clauses)
            }
            Self::Pigeonhole { pigeons, holes } => {
                (pigeons * holes, pigeons + holes * pigeons * pigeons.saturating_sub(1) / 2)
            }
            Self::ParityChains { length, .. } => {
                ensure!(length > 0, "a chain takes at least 1 variable");
                (3 * length - 2, 8 * length - 6)
            }
        })
    }

    /// Gives each clause to `take`, in memory that does not grow with their number.
    pub(crate) fn write(
        self,
        rng: &mut impl Rng,
        mut take: impl FnMut(&[Lit]) -> Result<()>,
    ) -> Result<()> {
        self.size()?;
        match self {
            Self::Random { variables, mut clauses, k, planted } => {
                let hidden: Option<Assignment> =
                    planted.then(|| (0..variables).map(|_| rng.random::<bool>()).collect());
                while clauses > 0 {
                    let chosen = index::sample(rng, variables, k);
                    let clause = chosen
                        .iter()
                        .map(|index| Var::from_index(index).lit(rng.random()))
                        .collect_vec();
                    if hidden
                        .as_ref()
                        .is_none_or(|hidden| clause.iter().any(|&lit| hidden.satisfies(lit)))
                    {
                        take(&clause)?;
                        clauses -= 1;
                    }
                }
                Ok(())
            }
            Self::Pigeonhole { pigeons, holes } => {
                let sits =
                    |pigeon: usize, hole: usize| Var::from_index(pigeon * holes + hole).positive();
                (0..pigeons).try_for_each(|pigeon| {
                    take(&(0..holes).map(|hole| sits(pigeon, hole)).collect_vec())
                })?;
                (0..holes).try_for_each(|hole| {
                    (0..pigeons)
                        .array_combinations()
                        .try_for_each(|[a, b]| take(&[!sits(a, hole), !sits(b, hole)]))
                })
            }
            Self::ParityChains { length, satisfiable } => {
                let mut outflow = Outflow { variables: length, take, result: Ok(()) };
                let mut order = Var::all(length).map(Var::positive).collect_vec();
                for odd in [true, satisfiable] {
                    let sum = outflow.xor(order.iter().copied());
                    outflow.add(&[sum.negate_if(!odd)]);
                    if outflow.result.is_err() {
                        break;
                    }
                    order.shuffle(rng);
                }
                outflow.result
            }
        }
    }
}
