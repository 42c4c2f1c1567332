//! The revised simplex method for: maximise Σλ subject to Aλ ≤ c and λ ≥ 0, with entries 0 and ±1.
//!
//! This is the dual of "minimise c·u subject to uA ≥ 1 and u ≥ 0", so the prices are weights and an
//! unbounded ray proves that there are none (Farkas). One routine runs on floats, to find either
//! quickly, and on integers, with Edmonds' fraction-free pivots, to be sure.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use crate::error::Result;
use crate::run::Deadline;

/// The arithmetic of a tableau, whose entries are numerators over one positive denominator.
pub trait Number: Signed + Clone + PartialOrd + From<i32> {
    /// Whether results can be trusted. Rounding can also make the method go round in circles.
    const IS_EXACT: bool;

    /// The comparison with 0, up to rounding.
    fn sign(&self) -> Ordering;

    /// Adds `value` times `sign`, which is 0 or ±1.
    fn add_signed(&mut self, value: &Self, sign: i8);

    /// May rescale the pivot row. Returns the next denominator.
    fn normalise(row: &mut [Self], pivot: &Self) -> Self;

    /// Subtracts `factor` times the pivot row, and goes from the denominator `old` to `new`.
    fn eliminate(row: &mut [Self], pivot_row: &[Self], factor: &Self, old: &Self, new: &Self);

    /// The integer nearest to `self / denominator`, if it has 64 bits.
    fn nearest(self, denominator: Self) -> Option<i64>;
}

impl Number for f64 {
    const IS_EXACT: bool = false;

    fn sign(&self) -> Ordering {
        if self.abs() < 1e-7 { Ordering::Equal } else { self.total_cmp(&0.0) }
    }

    fn add_signed(&mut self, value: &Self, sign: i8) {
        *self += value * f64::from(sign);
    }

    fn normalise(row: &mut [Self], pivot: &Self) -> Self {
        row.iter_mut().for_each(|entry| *entry /= pivot);
        1.0
    }

    fn eliminate(row: &mut [Self], pivot_row: &[Self], factor: &Self, _: &Self, _: &Self) {
        if *factor != 0.0 {
            row.iter_mut().zip(pivot_row).for_each(|(entry, other)| *entry -= factor * other);
        }
    }

    fn nearest(self, denominator: Self) -> Option<i64> {
        (self / denominator).round().to_i64()
    }
}

impl Number for BigInt {
    const IS_EXACT: bool = true;

    fn sign(&self) -> Ordering {
        self.cmp(&Self::ZERO)
    }

    fn add_signed(&mut self, value: &Self, sign: i8) {
        match sign {
            1 => *self += value,
            -1 => *self -= value,
            _ => {}
        }
    }

    fn normalise(_: &mut [Self], pivot: &Self) -> Self {
        pivot.clone()
    }

    fn eliminate(row: &mut [Self], pivot_row: &[Self], factor: &Self, old: &Self, new: &Self) {
        if *factor != Self::ZERO || old != new {
            for (entry, other) in row.iter_mut().zip(pivot_row) {
                *entry = (&*entry * new - factor * other) / old;
            }
        }
    }

    fn nearest(self, denominator: Self) -> Option<i64> {
        BigRational::new(self, denominator).round().numer().to_i64()
    }
}

pub enum End<N> {
    Optimal,
    /// Positive multipliers, by column, under which the columns sum to at most 0 in every constraint.
    Unbounded(Vec<(usize, N)>),
    /// Rounding kept the method from ending.
    Stalled,
}

/// The inverse of the basis. Variables are numbered with the slacks first and then the columns.
pub struct Tableau<N> {
    /// Each row ends with its basic variable's value. The last row has the prices.
    rows: Vec<Vec<N>>,
    basis: Vec<usize>,
    denominator: N,
}

impl<N: Number> Tableau<N> {
    /// The tableau at λ = 0 for the constraints with the bounds `costs`.
    pub fn new(costs: &[i32]) -> Self {
        let size = costs.len();
        let mut rows = vec![vec![N::zero(); size + 1]; size + 1];
        for (index, &cost) in costs.iter().enumerate() {
            (rows[index][index], rows[index][size]) = (N::one(), cost.into());
        }
        Self { rows, basis: (0..size).collect(), denominator: N::one() }
    }

    /// The price of a constraint times `halves` / 2, rounded.
    pub fn price(&self, constraint: usize, halves: i32) -> Option<i64> {
        let numerator = self.prices()[constraint].clone() * halves.into();
        numerator.nearest(self.denominator.clone() * 2.into())
    }

    /// Whether the prices break the inequality of `column`.
    pub fn is_improved_by(&self, column: &[i8]) -> bool {
        self.reduced_cost(column).sign().is_lt()
    }

    fn prices(&self) -> &[N] {
        &self.rows[self.basis.len()][..self.basis.len()]
    }

    fn reduced_cost(&self, column: &[i8]) -> N {
        dot(self.prices(), column) - self.denominator.clone()
    }

    /// Goes on from the present basis. `columns` must start with those of earlier calls.
    pub fn optimise(&mut self, columns: &[Vec<i8>], deadline: Deadline) -> Result<End<N>> {
        let size = self.basis.len();
        let mut is_stuck = false;
        for pivots in 0_usize.. {
            if !N::IS_EXACT && pivots > 200 * size {
                break;
            }
            deadline.check()?;
            let costs = self.prices().iter().cloned();
            let costs = costs.chain(columns.iter().map(|column| self.reduced_cost(column)));
            let mut gains = costs.enumerate().filter(|(_, cost)| cost.sign().is_lt());
            // Bland's rule after a step of length 0 rules out cycles.
            let steepest = |a: (usize, N), b: (usize, N)| if b.1 < a.1 { b } else { a };
            let entering = if is_stuck { gains.next() } else { gains.reduce(steepest) };
            let Some((entering, cost)) = entering else { return Ok(End::Optimal) };
            let entry = |row: &Vec<N>| match entering.checked_sub(size) {
                Some(column) => dot(row, &columns[column]),
                None => row[entering].clone(),
            };
            let direction: Vec<N> = self.rows[..size].iter().map(entry).chain([cost]).collect();
            let Some(leaving) = self.tightest(&direction) else {
                let basic = self.basis.iter().copied().zip(direction.into_iter().map(N::neg));
                let ray = basic.chain([(entering, self.denominator.clone())]);
                let ray = ray.filter(|(variable, step)| *variable >= size && step.sign().is_gt());
                return Ok(End::Unbounded(
                    ray.map(|(column, step)| (column - size, step)).collect(),
                ));
            };
            is_stuck = self.rows[leaving][size].sign().is_eq();
            self.pivot(leaving, &direction);
            self.basis[leaving] = entering;
        }
        Ok(End::Stalled)
    }

    /// The ratio test.
    fn tightest(&self, direction: &[N]) -> Option<usize> {
        let size = self.basis.len();
        let key = |row: usize, other: usize| {
            (self.rows[row][size].clone() * direction[other].clone(), self.basis[row])
        };
        let bounding = (0..size).filter(|&row| direction[row].sign().is_gt());
        bounding.reduce(|a, b| if key(b, a) < key(a, b) { b } else { a })
    }

    fn pivot(&mut self, leaving: usize, direction: &[N]) {
        let mut pivot_row = std::mem::take(&mut self.rows[leaving]);
        let denominator = N::normalise(&mut pivot_row, &direction[leaving]);
        for (row, factor) in self.rows.iter_mut().zip(direction) {
            N::eliminate(row, &pivot_row, factor, &self.denominator, &denominator);
        }
        self.rows[leaving] = pivot_row;
        self.denominator = denominator;
    }
}

/// An integer vector that is orthogonal to `equations`, if they leave one dimension of `unknowns`.
///
/// Bareiss's elimination costs a small part of what the simplex method would on integers.
pub fn kernel(
    equations: &[Vec<i8>],
    unknowns: usize,
    deadline: Deadline,
) -> Result<Option<Vec<BigInt>>> {
    let widen = |row: &Vec<i8>| row.iter().map(|&entry| BigInt::from(entry)).collect::<Vec<_>>();
    let mut pending: Vec<_> = equations.iter().map(widen).collect();
    let (mut triangle, mut minor) = (Vec::new(), BigInt::from(1));
    for unknown in 0..unknowns.saturating_sub(1) {
        deadline.check()?;
        let Some(position) = pending.iter().position(|row| row[unknown] != BigInt::ZERO) else {
            return Ok(None);
        };
        let pivot_row = pending.swap_remove(position);
        let (pivot, later) = (&pivot_row[unknown], unknown + 1);
        for row in &mut pending {
            let factor = std::mem::take(&mut row[unknown]);
            BigInt::eliminate(&mut row[later..], &pivot_row[later..], &factor, &minor, pivot);
        }
        minor = pivot.clone();
        triangle.push(pivot_row);
    }
    // With the determinant as the last entry, Cramer's rule makes every division exact.
    let mut vector = vec![minor.abs(); unknowns];
    for (unknown, row) in triangle.iter().enumerate().rev() {
        let later: BigInt = row.iter().zip(&vector).skip(unknown + 1).map(|(a, b)| a * b).sum();
        vector[unknown] = -later / &row[unknown];
    }
    Ok(Some(vector))
}

fn dot<N: Number>(values: &[N], column: &[i8]) -> N {
    // Separate sums, so that floats need not wait for each other.
    let mut sums: [N; 8] = std::array::from_fn(|_| N::zero());
    let (chunks, rest) = column.as_chunks::<8>();
    for (values, signs) in values.as_chunks::<8>().0.iter().zip(chunks) {
        (0..8).for_each(|lane| sums[lane].add_signed(&values[lane], signs[lane]));
    }
    let rest = values[8 * chunks.len()..].iter().zip(rest);
    rest.for_each(|(value, &sign)| sums[0].add_signed(value, sign));
    sums.into_iter().fold(N::zero(), |total, sum| total + sum)
}
