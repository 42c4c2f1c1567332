//! What evaluation costs, by method and mask rate.

use std::time::Instant;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::query::Query;
use super::{Evaluator, Method, Stages};
use crate::error::{Error, Result};
use crate::logic::{Assignment, Domain, Formula, Observation, Sample, SeededRng, Truth, Var};
use crate::run::{Deadline, Stored};
use crate::sat::Incremental;

/// The most rows times attributes in one measurement.
pub const MAX_CELLS: usize = 1 << 32;

/// The solver loop costs the same for every row, so it is timed on no more than this many.
const SOLVER_ROWS: usize = 256;

/// The number of examples that rows are made from.
const EXAMPLES: usize = 64;

/// One method on one formula at one mask rate: a line of `bench --json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]

pub struct Measurement {
    /// The name of the formula.
    pub file: String,
    /// The width of the rows.
    pub variables: usize,
    /// The number of literals in the formula.
    pub size: usize,
    /// The probability that a cell is masked.
    pub mask_rate: f64,
    /// The method.
    pub method: Method,
    /// The number of rows that were timed.
    pub rows: usize,
    /// The time on one thread, with the evaluator's set-up and without parsing.
    pub seconds_per_row: f64,
    /// What settled the rows.
    pub stages: Stages,
    /// The rows on which the method gave `*`.
    pub stars: usize,
    /// Those of them whose value is 0 or 1. Only Kleene evaluation may have any.
    pub false_stars: usize,
    /// The rows on which it contradicts [`Method::Auto`]. Any is a fault.
    pub disagreements: usize,
    /// The rows that ran out of time.
    pub out_of_time: usize,
}

impl Stored for Measurement {
    const NAME: &str = "a result of bench";
    const VERSION: u32 = 1;
    const KIND: Option<&str> = Some("bench");
}

/// A formula with the examples that its rows are made from.
pub struct Workload<'a> {
    formula: &'a Formula,
    domain: Domain,
    rows: usize,
    examples: Vec<Observation>,
}

impl<'a> Workload<'a> {
    /// Draws examples of `width` attributes for samples of `rows` rows.
    ///
    /// A CNF is false on nearly every uniform example, which one clause shows, so its examples are
    /// models if it has any. Those of other formulas are uniform.
    ///
    /// # Errors
    /// Past [`MAX_CELLS`], or if `deadline` passes.
    pub fn new(
        formula: &'a Formula,
        width: usize,
        rows: usize,
        rng: &mut SeededRng,
        deadline: Deadline,
    ) -> Result<Self> {
        let cells = rows.max(EXAMPLES).saturating_mul(width.max(64));
        Error::past(
            cells,
            MAX_CELLS,
            format_args!("{rows} rows of {width} attributes take {cells} cells"),
        )?;
        let (domain, hidden) = (Domain::boolean(width), Observation::hidden(width));
        let is_cnf = matches!(formula, Formula::Cnf { .. });
        let mut query = is_cnf.then(|| Query::new(formula, &domain, Incremental::new));
        let mut examples = Vec::new();
        for _ in 0..EXAMPLES {
            let mut example: Assignment = (0..width).map(|_| rng.random()).collect();
            if let Some(query) = &mut query {
                query.approach(&mut example, hidden.row(), deadline)?;
            }
            examples.push(Observation::from(&example));
        }
        drop(query);
        Ok(Self { formula, domain, rows, examples })
    }

    /// Examples with each cell masked at `mask_rate`. Half have one cell flipped and shown.
    ///
    /// # Panics
    /// Unless `mask_rate` is from 0 to 1.
    pub fn sample(&self, mask_rate: f64, rng: &mut SeededRng) -> Sample {
        let (width, mut sample) = (self.domain.width(), Sample::dense(self.domain.clone()));
        let (mut ones, mut masked) = (Vec::new(), Vec::new());
        for _ in 0..self.rows {
            let example = self.examples[rng.random_range(0..EXAMPLES)].row();
            let flipped = rng.random_range(0..=2 * width);
            for cell in Var::all(width) {
                let is_flipped = cell.index() == flipped;
                if !is_flipped && rng.random_bool(mask_rate) {
                    masked.push(cell);
                } else if example.ones.contains(cell) != is_flipped {
                    ones.push(cell);
                }
            }
            sample.push_cells(ones.drain(..), masked.drain(..), Truth::Star);
        }
        sample
    }

    /// Times each method on one [`sample`](Self::sample), whose rows are the items of `deadline`.
    pub fn measure(
        &self,
        file: &str,
        mask_rate: f64,
        rng: &mut SeededRng,
        deadline: Deadline,
    ) -> [Measurement; 3] {
        let sample = self.sample(mask_rate, rng);
        let few = sample.select(0..sample.len().min(SOLVER_ROWS));
        let mut exact = None;
        Method::ALL.map(|method| {
            let rows = if method == Method::Solver { &few } else { &sample };
            let start = Instant::now();
            let mut evaluator = Evaluator::new(self.formula, &self.domain, method);
            let values = evaluator.values(rows, deadline);
            let seconds = start.elapsed().as_secs_f64();
            let pairs = values.iter().zip(exact.get_or_insert_with(|| values.clone()));
            let differing = pairs.filter_map(|(value, exact)| value.zip(*exact));
            let (stars, others): (Vec<_>, Vec<_>) = differing
                .filter(|(value, exact)| value != exact)
                .partition(|&(value, _)| method == Method::Kleene && value == Truth::Star);
            let count = |wanted| values.iter().filter(|&&value| value == wanted).count();
            Measurement {
                file: file.to_owned(),
                variables: self.domain.width(),
                size: self.formula.size(),
                mask_rate,
                method,
                rows: rows.len(),
                seconds_per_row: seconds / rows.len().max(1) as f64,
                stages: evaluator.stages(),
                stars: count(Some(Truth::Star)),
                false_stars: stars.len(),
                disagreements: others.len(),
                out_of_time: count(None),
            }
        })
    }
}

impl Stages {
    /// Each stage's name and its share of the questions, from the cheapest stage to the dearest.
    pub fn shares(self) -> [(&'static str, f64); 5] {
        let counts = [
            ("direct", self.direct),
            ("propagation", self.propagation),
            ("models", self.models),
            ("search", self.search),
            ("solver", self.solver),
        ];
        let total: f64 = counts.iter().map(|&(_, count)| count as f64).sum();
        counts.map(|(name, count)| (name, count as f64 / total.max(1.0)))
    }
}

impl Measurement {
    /// The share of the rows on which the method says `*` and the value is 0 or 1.
    pub fn false_star_rate(&self) -> f64 {
        self.false_stars as f64 / self.rows.max(1) as f64
    }
}
