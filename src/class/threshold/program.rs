//! The linear program for weights of given signs, with rows and columns brought in as they are needed.
//!
//! A literal stands for a weight of its sign on its attribute. That sign fixes the best completion
//! of a masked cell (Theorem 4.3), so each row is one linear inequality.

use itertools::Itertools;
use num_bigint::BigInt;

use super::evidence::{Ray, Verdict, blocked, helpers, input, separate};
use super::simplex::{End, Number, Tableau, kernel};
use crate::error::{Result, Undecided};
use crate::logic::{Lit, Sample, Threshold};
use crate::run::Deadline;

/// The most weights in one program, whose tableau is quadratic in them.
const MAX_WEIGHTS: usize = 4096;

/// The constraints before the literals': the two signs of the bias.
const BIASES: usize = 2;

/// Weights, or a ray that no permitted literal helps. `None` if rounding or overflow gets in the way.
type Run<N> = Option<Result<Threshold, Ray<N>>>;

/// What one solution passes on to the next.
pub struct Program {
    /// By literal code: literals with a lower rank are tried first.
    rank: Vec<usize>,
    /// The literals and rows that have mattered so far.
    literals: Vec<Lit>,
    rows: Vec<usize>,
    /// Where the search for broken rows goes on.
    cursor: usize,
    deadline: Deadline,
}

impl Program {
    /// `ranked` has the likelier literal of the attributes that are worth trying first.
    pub fn new(width: usize, ranked: &[Lit], deadline: Deadline) -> Self {
        let mut rank = vec![2 * width; 2 * width];
        for (position, &lit) in ranked.iter().enumerate() {
            (rank[lit.code()], rank[(!lit).code()]) = (position, width + position);
        }
        Self { rank, literals: Vec::new(), rows: Vec::new(), cursor: 0, deadline }
    }

    /// Weights on `permitted` literals, if floating point finds some.
    pub fn guess(
        &mut self,
        sample: &Sample,
        permitted: &dyn Fn(Lit) -> bool,
    ) -> Result<Option<Threshold>> {
        Ok(self.run::<f64>(sample, permitted)?.and_then(Result::ok))
    }

    /// Decides exactly whether weights on `permitted` literals separate the rows.
    pub fn decide(&mut self, sample: &Sample, permitted: &dyn Fn(Lit) -> bool) -> Result<Verdict> {
        match self.run::<f64>(sample, permitted)? {
            Some(Ok(function)) => return Ok(Verdict::Separated(function)),
            Some(Err(ray)) => {
                let exact = self.sharpen(sample, &ray)?;
                if let Some(verdict) = exact.and_then(|ray| blocked(sample, &ray, permitted)) {
                    return Ok(verdict);
                }
                self.rows = ray.into_iter().map(|(row, _)| row).collect();
            }
            None => {}
        }
        Ok(match self.run::<BigInt>(sample, permitted)?.ok_or(crate::search::WIDE_WEIGHT)? {
            Ok(function) => Verdict::Separated(function),
            Err(ray) => blocked(sample, &ray, permitted).expect("an exact ray is a proof"),
        })
    }

    /// The integer multipliers that meet the constraints which `ray` meets with equality.
    fn sharpen(&self, sample: &Sample, ray: &Ray<f64>) -> Result<Option<Ray<BigInt>>> {
        let column = |&(row, _): &(usize, f64)| {
            let mut column = Vec::new();
            self.write_column(sample, row, &mut column);
            column
        };
        let columns = ray.iter().map(column).collect_vec();
        let tight = |constraint: usize| {
            let entries = columns.iter().map(|column| column[constraint]);
            let sum: f64 = entries.clone().zip(ray).map(|(a, (_, step))| f64::from(a) * step).sum();
            // The two signs of a weight give one equation.
            let sign = entries.clone().find(|&entry| entry != 0)?;
            sum.sign().is_eq().then(|| entries.map(|entry| entry * sign).collect_vec())
        };
        let equations = (0..BIASES + self.literals.len()).filter_map(tight).unique().collect_vec();
        let multipliers = kernel(&equations, ray.len(), self.deadline)?;
        Ok(multipliers.map(|steps| ray.iter().map(|&(row, _)| row).zip(steps).collect()))
    }

    fn run<N: Number>(
        &mut self,
        sample: &Sample,
        permitted: &dyn Fn(Lit) -> bool,
    ) -> Result<Run<N>> {
        self.literals.retain(|&lit| permitted(lit));
        loop {
            if self.literals.len() > MAX_WEIGHTS {
                return Err(
                    Undecided::TooLarge { what: "non-zero weights", limit: MAX_WEIGHTS }.into()
                );
            }
            // The least total weight is a small hypothesis. Uneven costs avoid ties, which stall.
            let costs = (0..self.literals.len() as i32).map(|i| 10_000 + i * 7919 % 101);
            let mut tableau = Tableau::<N>::new(&[1, 2].into_iter().chain(costs).collect_vec());
            let ray = match self.optimise(&mut tableau, sample)? {
                End::Optimal => return Ok(self.round(&tableau, sample).map(Ok)),
                End::Stalled => return Ok(None),
                End::Unbounded(ray) => ray,
            };
            let ray = ray.into_iter().map(|(column, step)| (self.rows[column], step)).collect_vec();
            let helpers = helpers(sample, &ray);
            let fresh =
                helpers.iter().filter(|&&lit| permitted(lit) && !self.literals.contains(&lit));
            let fresh = fresh.sorted_by_key(|lit| (self.rank[lit.code()], **lit));
            let fresh = fresh.take(2 + self.literals.len() / 3).copied().collect_vec();
            if fresh.is_empty() {
                return Ok(Some(Err(ray)));
            }
            self.literals.extend(fresh);
        }
    }

    /// Optimises over all rows, looking at one only when the rows so far are satisfied.
    fn optimise<N: Number>(&mut self, tableau: &mut Tableau<N>, sample: &Sample) -> Result<End<N>> {
        let batch = 8 + self.literals.len();
        // Old rows slow every pivot down, and come back if they matter.
        self.rows.drain(..self.rows.len().saturating_sub(3 * batch));
        let mut column = Vec::new();
        let mut columns = Vec::new();
        for &row in &self.rows {
            self.write_column(sample, row, &mut column);
            columns.push(column.clone());
        }
        loop {
            match tableau.optimise(&columns, self.deadline)? {
                End::Optimal => {}
                end => return Ok(end),
            }
            let before = columns.len();
            for row in (self.cursor..sample.len()).chain(0..self.cursor) {
                if self.write_column(sample, row, &mut column) && tableau.is_improved_by(&column) {
                    columns.push(column.clone());
                    self.rows.push(row);
                    self.cursor = row;
                    if columns.len() == before + batch {
                        break;
                    }
                }
            }
            if columns.len() == before {
                return Ok(End::Optimal);
            }
        }
    }

    /// Writes how much each unit of weight helps the row at `index`, if it has a label.
    fn write_column(&self, sample: &Sample, index: usize, column: &mut Vec<i8>) -> bool {
        let Some(label) = sample.labels()[index].known() else { return false };
        let (row, side) = (sample.row(index), if label { 1 } else { -1 });
        column.clear();
        column.extend([side, -side]);
        column.extend(self.literals.iter().map(|&lit| side * input(row, lit, label)));
        true
    }

    /// The smallest multiple of the prices that still separates the rows once it is rounded.
    fn round<N: Number>(&self, tableau: &Tableau<N>, sample: &Sample) -> Option<Threshold> {
        // The labels are 2 apart, and rounding moves a sum by at most half a unit a weight.
        let enough = 2 * self.literals.len() as i32 + 2;
        let scales = std::iter::successors(Some(1), |&s| (s <= enough).then_some(s + 1 + s / 4));
        scales.into_iter().find_map(|halves| {
            let prices = (BIASES..).zip(&self.literals);
            let weights = prices.map(|(index, &lit)| Some((lit, tableau.price(index, halves)?)));
            separate(sample, &weights.collect::<Option<Vec<_>>>()?)
        })
    }
}
