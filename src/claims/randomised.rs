//! Theorem 5.1's algorithm: a learner of a hard class decides satisfiability, with one-sided error.

use itertools::Itertools;
use rand::{Rng, RngExt};

use crate::error::Result;
use crate::eval;
use crate::learn::bounds::Guarantee;
use crate::logic::{Assignment, Cnf, Formula, Observation, Sample};
use crate::reduce::SatReduction;
use crate::run::Deadline;

/// What a learner may ask for: rows drawn uniformly from the reduction's observations.
pub struct Observations<'a, R> {
    rows: &'a Sample,
    rng: &'a mut R,
}

impl<R: Rng> Observations<'_, R> {
    /// The number of attributes.
    pub fn width(&self) -> usize {
        self.rows.width()
    }

    /// What the learner must achieve: δ = 1/3, and an ε that is below the probability of one row.
    pub fn guarantee(&self) -> Guarantee {
        let epsilon = 0.5 / self.rows.len().max(1) as f64;
        Guarantee::new(epsilon, 1.0 / 3.0, 0.0).expect("both are in range")
    }

    /// `count` fresh rows, or none if the reduction has none.
    pub fn draw(&mut self, count: usize) -> Sample {
        let count = if self.rows.is_empty() { 0 } else { count };
        self.rows.select((0..count).map(|_| self.rng.random_range(0..self.rows.len())))
    }
}

/// A model of `cnf`, if `learner` returns a hypothesis of the class that fits all the reduction's rows.
///
/// Whatever the learner does, an unsatisfiable formula gives `None`. If it meets its
/// [`guarantee`](Observations::guarantee), a satisfiable one gives a model with probability at least 2/3.
///
/// ```
/// use autodidact::learn;
/// use autodidact::logic::{Cnf, Lit, seeded};
/// use autodidact::sat::{Deadline, Oracle};
///
/// let parity = autodidact::reduce::named("parity", None)?;
/// let mut cnf = Cnf::default();
/// cnf.push(Lit::from_dimacs(-1));
/// let (mut rng, oracle) = (seeded(0, 0), Oracle::embedded(Deadline::NEVER));
/// let model = autodidact::claims::randomised::solve(&cnf, &*parity, &mut rng, |mut rows| {
///     let enough = rows.guarantee().sample_size(parity.class(), rows.width());
///     Ok(learn::any(parity.class(), &rows.draw(enough as usize), &oracle)?.hypothesis())
/// })?;
/// assert_eq!(model.map(|model| model.0), Some(vec![false]));
/// # Ok::<(), autodidact::Error>(())
/// ```
///
/// # Errors
/// The learner's error, or if the reduction has too many rows.
pub fn solve<R: Rng>(
    cnf: &Cnf,
    reduction: &dyn SatReduction,
    rng: &mut R,
    learner: impl FnOnce(Observations<'_, R>) -> Result<Option<Formula>>,
) -> Result<Option<Assignment>> {
    let rows = reduction.rows(cnf)?;
    let key = |&index: &usize| (Observation::from(rows.row(index)), rows.labels()[index]);
    let rows = rows.select((0..rows.len()).unique_by(key));
    let proper = |h: &Formula| reduction.class().contains(h) && h.width() <= rows.width();
    let Some(hypothesis) = learner(Observations { rows: &rows, rng })?.filter(proper) else {
        return Ok(None);
    };
    let values = eval::values(&hypothesis, &rows, Deadline::NEVER)?;
    let fits = eval::Score::of(&values, rows.labels()).conflicts == 0;
    Ok(fits.then(|| reduction.lift(cnf, &hypothesis)))
}
