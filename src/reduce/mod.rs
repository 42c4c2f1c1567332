//! Reductions from satisfiability to "some hypothesis of the class fits these rows" (Michael §5).

mod parity;
mod read_once;
mod unate;

pub(crate) use parity::Parity;
pub(crate) use read_once::ReadOnce;
pub(crate) use unate::Unate;

use crate::class::Class;
use crate::error::{Error, Result, ensure};
use crate::logic::{Assignment, Cnf, Formula, Lit, Sample, Var};
use crate::run::Deadline;

/// The names of the reductions. Each is the name of its class.
pub(crate) const NAMES: [&str; 6] = [
    "parity",
    "monotone-decision-list",
    "decision-list",
    "threshold",
    "read-once-dnf",
    "read-once-cnf",
];

/// The rows of a formula, and the maps that carry solutions both ways.
pub trait SatReduction: Send + Sync {
    /// The class that has a hypothesis for the rows iff the formula is satisfiable.
    fn class(&self) -> Class;

    /// The observation set O(χ), stored sparsely.
    ///
    /// # Errors
    /// If it would be too large.
    fn rows(&self, cnf: &Cnf) -> Result<Sample>;

    /// The same, for a reduction whose rows can take far longer than reading the formula.
    ///
    /// # Errors
    /// Also if `deadline` passes.
    fn rows_until(&self, cnf: &Cnf, _deadline: Deadline) -> Result<Sample> {
        self.rows(cnf)
    }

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

/// The reduction to the class `name`. Only the read-once ones use `k`, which defaults to 2.
///
/// # Errors
/// If the name is unknown or `k` is below 2.
pub fn named(name: &str, k: Option<usize>) -> Result<Box<dyn SatReduction>> {
    Ok(match name {
        "parity" => Box::new(Parity),
        "monotone-decision-list" => Box::new(Unate::MonotoneDecisionList),
        "decision-list" => Box::new(Unate::DecisionList),
        "threshold" => Box::new(Unate::Threshold),
        "read-once-dnf" => Box::new(ReadOnce::dnf(k.unwrap_or(2))?),
        "read-once-cnf" => Box::new(ReadOnce::cnf(k.unwrap_or(2))?),
        _ => return Err(Error::unknown("reduction", name, NAMES)),
    })
}

/// Confirms that `k`, if it is given, applies to one of the reductions `names`.
///
/// # Errors
/// If it would have no effect.
pub(crate) fn check_k<'a>(
    names: impl IntoIterator<Item = &'a str>,
    k: Option<usize>,
) -> Result<()> {
    let used = names.into_iter().any(|name| name.starts_with("read-once"));
    ensure!(k.is_none() || used, "the option `k` applies to the read-once reductions only");
    Ok(())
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
