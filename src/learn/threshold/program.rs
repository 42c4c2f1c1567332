//! The linear program for weights of given signs, with rows and columns brought in as they are needed.
//!
//! A literal stands for a weight of its sign on its attribute. That sign fixes the best completion
//! of a masked cell (Theorem 4.3), so each row is one linear inequality.

use itertools::Itertools;
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::simplex::{End, Number, Tableau};
use crate::learn::LearnError;
use crate::logic::{Lit, Row, Sample, Threshold, Var};
use crate::sat::Deadline;

/// The most weights in one program, whose tableau is quadratic in them.
const MAX_WEIGHTS: usize = 4096;

/// The constraints before the literals': the two signs of the bias.
const BIASES: usize = 2;

pub enum Verdict {
    /// It separates the rows, in exact arithmetic. It is their fit if no masked attribute had both signs.
    Separated(Threshold),
    /// No weights separate these `rows`, as they are completed, without one of the `helpers`.
    Blocked { rows: Vec<usize>, helpers: Vec<Lit> },
}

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
    ) -> Result<Option<Threshold>, LearnError> {
        Ok(match self.run::<f64>(sample, permitted)? {
            Some(Verdict::Separated(function)) => Some(function),
            _ => None,
        })
    }

    /// Decides exactly whether weights on `permitted` literals separate the rows.
    pub fn decide(
        &mut self,
        sample: &Sample,
        permitted: &dyn Fn(Lit) -> bool,
    ) -> Result<Verdict, LearnError> {
        match self.run::<f64>(sample, permitted)? {
            Some(Verdict::Blocked { rows, .. }) => self.rows = rows,
            Some(separated) => return Ok(separated),
            None => {}
        }
        self.run::<BigInt>(sample, permitted)?.ok_or(LearnError::WIDE_WEIGHT)
    }

    /// `None` if rounding, or the range of a weight, gets in the way.
    fn run<N: Number>(
        &mut self,
        sample: &Sample,
        permitted: &dyn Fn(Lit) -> bool,
    ) -> Result<Option<Verdict>, LearnError> {
        self.literals.retain(|&lit| permitted(lit));
        loop {
            if self.literals.len() > MAX_WEIGHTS {
                return Err(LearnError::TooLarge { what: "non-zero weights", limit: MAX_WEIGHTS });
            }
            // The least total weight is a small hypothesis. Uneven costs avoid ties, which stall.
            let costs = (0..self.literals.len() as i32).map(|i| 10_000 + i * 7919 % 101);
            let mut tableau = Tableau::<N>::new(&[1, 2].into_iter().chain(costs).collect_vec());
            let ray = match self.optimise(&mut tableau, sample)? {
                End::Optimal => return Ok(self.round(&tableau, sample).map(Verdict::Separated)),
                End::Stalled => return Ok(None),
                End::Unbounded(ray) => ray,
            };
            let ray = ray.into_iter().map(|(column, step)| (self.rows[column], step)).collect_vec();
            let helpers = helpers(sample, &ray);
            let rows = ray.into_iter().map(|(row, _)| row).collect_vec();
            let fresh =
                helpers.iter().filter(|&&lit| permitted(lit) && !self.literals.contains(&lit));
            let fresh = fresh.sorted_by_key(|lit| (self.rank[lit.code()], **lit));
            let fresh = fresh.take(2 + self.literals.len() / 3).copied().collect_vec();
            if fresh.is_empty() {
                let is_proof = !helpers.iter().any(|&lit| permitted(lit));
                assert!(!N::IS_EXACT || is_proof, "the simplex method's ray breaks a constraint");
                return Ok(Some(Verdict::Blocked { rows, helpers }));
            }
            self.literals.extend(fresh);
        }
    }

    /// Optimises over all rows, looking at one only when the rows so far are satisfied.
    fn optimise<N: Number>(
        &mut self,
        tableau: &mut Tableau<N>,
        sample: &Sample,
    ) -> Result<End<N>, LearnError> {
        let batch = 8 + self.literals.len();
        // Old rows slow every pivot down, and come back if they matter.
        self.rows.drain(..self.rows.len().saturating_sub(6 * batch));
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

/// What a unit of weight on `lit` adds to the sum of the completion of `row` that favours `label`.
#[inline]
fn input(row: Row<'_>, lit: Lit, label: bool) -> i8 {
    let filled = row.masked.contains(lit.var()) & (lit.is_positive() == label);
    i8::from(row.ones.contains(lit.var()) | filled) * if lit.is_positive() { 1 } else { -1 }
}

/// The literals whose weight raises the `ray`'s mixture of positive rows above that of negative rows.
///
/// The two mixtures have the same mass, so any function that separates the rows has one of them.
fn helpers<N: Number>(sample: &Sample, ray: &[(usize, N)]) -> Vec<Lit> {
    let mut gains: FxHashMap<Lit, N> = FxHashMap::default();
    let mut balance = N::zero();
    for (index, multiplier) in ray {
        let (row, label) = (sample.row(*index), sample.labels()[*index].known() == Some(true));
        let side = if label { 1 } else { -1 };
        balance.add_signed(multiplier, side);
        for attribute in row.ones.iter().chain(row.masked.iter()) {
            for lit in [attribute.lit(true), attribute.lit(false)] {
                let gain = gains.entry(lit).or_insert_with(N::zero);
                gain.add_signed(multiplier, side * input(row, lit, label));
            }
        }
    }
    let is_proof = balance.is_zero() && ray.iter().all(|(_, step)| step.is_positive());
    assert!(!N::IS_EXACT || (is_proof && !ray.is_empty()), "the simplex method's ray is no proof");
    gains.into_iter().filter(|(_, gain)| gain.sign().is_gt()).map(|(lit, _)| lit).sorted().collect()
}

/// The function with these weights on literals, if some threshold separates the rows.
pub fn separate(sample: &Sample, weights: &[(Lit, i64)]) -> Option<Threshold> {
    let used = weights.iter().copied().filter(|&(_, weight)| weight > 0).collect_vec();
    // By attribute: what a 1 adds to the sum, and what a masked cell adds for each label.
    let mut adds = vec![(0, [0; 2]); sample.width()];
    for &(lit, weight) in &used {
        let signed = i128::from(if lit.is_positive() { weight } else { -weight });
        let (one, masked) = &mut adds[lit.var().index()];
        *one += signed;
        masked[usize::from(lit.is_positive())] += signed;
    }
    let (mut highest_negative, mut lowest_positive) = (None, None::<i128>);
    for (_, row, label) in sample.labelled() {
        let sum: i128 = if sample.words().is_some() {
            used.iter().map(|&(lit, w)| i128::from(w) * i128::from(input(row, lit, label))).sum()
        } else {
            let masked = |attribute: Var| adds[attribute.index()].1[usize::from(label)];
            row.ones
                .iter()
                .map(|one| adds[one.index()].0)
                .chain(row.masked.iter().map(masked))
                .sum()
        };
        if label {
            lowest_positive = Some(lowest_positive.map_or(sum, |lowest| lowest.min(sum)));
        } else {
            highest_negative = highest_negative.max(Some(sum));
        }
        if lowest_positive.is_some() && highest_negative >= lowest_positive {
            return None;
        }
    }
    let threshold = match (highest_negative, lowest_positive) {
        (Some(low), Some(high)) => (low + 1 + high).div_euclid(2),
        (Some(low), None) => low + 1,
        (None, high) => high.unwrap_or(1),
    };
    let weights = adds.iter().map(|&(weight, _)| weight.try_into().ok()).collect::<Option<_>>()?;
    Some(Threshold { weights, threshold: threshold.try_into().ok()? })
}
