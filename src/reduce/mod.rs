//! Reductions from satisfiability to "some hypothesis of the class fits these rows" (Michael §5).
//!
//! ```
//! use autodidact::logic::{Cnf, Lit};
//! use autodidact::reduce::{self, Reduction};
//!
//! let mut cnf = Cnf::default();
//! cnf.push([1, -2].map(|number| Lit::from_dimacs(number).unwrap()));
//! assert_eq!(reduce::Parity.rows(&cnf)?.to_string(), "1100|1\n0011|1\n*00*|1\n");
//! # Ok::<(), reduce::ReduceError>(())
//! ```

mod parity;
mod read_once;
mod unate;

pub use parity::Parity;
pub use read_once::{MAX_READ_ONCE_ROWS, ReadOnce};
pub use unate::Unate;

use crate::logic::{Assignment, Class, Cnf, Formula, Lit, Sample, Var};

/// The names of the reductions. Each is the name of its class.
pub const NAMES: [&str; 6] = [
    "parity",
    "monotone-decision-list",
    "decision-list",
    "threshold",
    "read-once-dnf",
    "read-once-cnf",
];

/// The rows of a formula, and the maps that carry solutions both ways.
pub trait Reduction: Send + Sync {
    /// The class that has a hypothesis for the rows iff the formula is satisfiable.
    fn class(&self) -> Class;

    /// The observation set O(χ), stored sparsely.
    ///
    /// # Errors
    /// If it would be too large.
    fn rows(&self, cnf: &Cnf) -> Result<Sample, ReduceError>;

    /// The satisfying assignment that a `hypothesis` which fits the rows stands for.
    fn lift(&self, cnf: &Cnf, hypothesis: &Formula) -> Assignment;

    /// The concept and examples that a `model` of the formula gives (Theorem 5.1, condition iii).
    fn witness(&self, cnf: &Cnf, model: &Assignment) -> Witness;

    /// The construction's name for a column, such as `x2-`.
    fn column_name(&self, attribute: Var) -> String {
        let lit = Lit::from_code(attribute.index());
        format!("{}{}", lit.var(), if lit.is_positive() { '+' } else { '-' })
    }
}

/// A concept of the class, and for each row a complete example that it masks.
///
/// Examples are paired with rows by position. Two rows may mask the same example, so the paper's
/// map from examples to rows is a distribution and not a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    /// The concept that labels the examples.
    pub concept: Formula,
    /// The examples, in the order of the rows.
    pub examples: Sample,
}

/// Why there is no reduction, or no rows.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReduceError {
    /// No reduction has this name.
    #[error("unknown reduction {0:?}; the reductions are {names}", names = NAMES.join(", "))]
    Unknown(String),
    /// With k = 1 the read-once classes have polynomial learners.
    #[error("the read-once reductions need k of at least 2")]
    SmallK,
    /// None of the chosen reductions has a bound k.
    #[error("--k applies to the read-once reductions only")]
    UnusedK,
    /// The rows would not fit in memory.
    #[error(
        "{class} on {variables} variables takes more rows than the limit of {MAX_READ_ONCE_ROWS}"
    )]
    TooLarge {
        /// The reduction's class.
        class: Class,
        /// The formula's number of variables.
        variables: usize,
    },
}

/// The reduction with one of the [`NAMES`]. Only the read-once ones use `k`, which defaults to 2.
///
/// # Errors
/// If the name is unknown or `k` is below 2.
pub fn named(name: &str, k: Option<usize>) -> Result<Box<dyn Reduction>, ReduceError> {
    Ok(match name {
        "parity" => Box::new(Parity),
        "monotone-decision-list" => Box::new(Unate::MonotoneDecisionList),
        "decision-list" => Box::new(Unate::DecisionList),
        "threshold" => Box::new(Unate::Threshold),
        "read-once-dnf" => Box::new(ReadOnce::dnf(k.unwrap_or(2))?),
        "read-once-cnf" => Box::new(ReadOnce::cnf(k.unwrap_or(2))?),
        _ => return Err(ReduceError::Unknown(name.to_owned())),
    })
}

/// Confirms that `k`, if it is given, applies to one of the reductions `names`.
///
/// # Errors
/// If it would have no effect.
pub fn check_k<'a>(
    names: impl IntoIterator<Item = &'a str>,
    k: Option<usize>,
) -> Result<(), ReduceError> {
    let used = names.into_iter().any(|name| name.starts_with("read-once"));
    if k.is_some() && !used { Err(ReduceError::UnusedK) } else { Ok(()) }
}

/// The paper's a(l): the columns are x1⁺ x1⁻ x2⁺ …
fn column(lit: Lit) -> Var {
    Var::from_index(lit.code())
}

/// The columns x⁺ and x⁻ of `variable`.
fn pair(variable: Var) -> [Var; 2] {
    [true, false].map(|value| column(variable.lit(value)))
}

/// The columns of the literals of `clause` that `model` makes true.
fn true_columns(clause: &[Lit], model: &Assignment) -> impl Iterator<Item = Var> {
    clause.iter().filter(|&&lit| model.satisfies(lit)).map(|&lit| column(lit))
}
