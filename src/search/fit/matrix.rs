//! Every test that a search may add, laid out so that one pass counts the rows of all of them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Cost;
use super::rows::Rows;
use crate::logic::{Domain, Lists, Lit};
use crate::run::Deadline;

pub struct Matrix {
    pub tests: Lists<Lit>,
    places: Vec<Place>,
    /// Word by word, and within a word plane by plane. A plane is a set of rows: first those on
    /// which tests are 1, in the order of the tests, and then those on which they are `*`.
    cells: Vec<u64>,
    planes: usize,
}

/// The planes of a test. The cuts of a number share a mask, and so do the values of a category.
#[derive(Clone, Copy)]
struct Place {
    ones: u32,
    mask: u32,
    /// Whether `ones` belongs to its negation, so that its own rows follow by subtraction.
    is_negated: bool,
}

/// How many rows of a set each plane has.
#[derive(Clone, Default)]
pub struct Tally {
    pub counts: Vec<Cost>,
    /// The size of the set.
    pub total: Cost,
}

/// About the number of terms of 1 to `k` of `literals`. Those that exclude each other make it high.
pub fn count_terms(literals: usize, k: usize) -> usize {
    let choices = (0..k.min(literals)).scan(1usize, |terms, size| {
        *terms = terms.saturating_mul(literals - size) / (size + 1);
        Some(*terms)
    });
    choices.fold(0, usize::saturating_add)
}

impl Matrix {
    /// The terms of 1 to `k` of `literals`, which are in order if `k` > 1, in which none fixes another.
    ///
    /// If `deadline` passes there are no tests, and the search must not start.
    pub fn new(rows: &Rows, literals: &[Lit], k: usize, deadline: Deadline) -> Self {
        let tests = terms(&rows.domain, literals, k, deadline);
        // For each plane of either kind, the test that it is taken from.
        let (mut ones, mut masks, mut places) = (Vec::new(), Vec::new(), Vec::new());
        let mut known = FxHashMap::default();
        for (number, test) in tests.iter().enumerate() {
            let is_negated = matches!((test, ones.last().map(|&last| &tests[last])),
                (&[lit], Some(&[before])) if lit == !before);
            if !is_negated {
                ones.push(number);
            }
            let mut fresh = || {
                masks.push(number);
                masks.len() as u32 - 1
            };
            let mask = match test {
                _ if rows.complete => *known.entry(&[][..]).or_insert_with(fresh),
                &[lit] => *known.entry(rows.columns.masked(lit.var())).or_insert_with(fresh),
                _ => fresh(),
            };
            places.push(Place { ones: ones.len() as u32 - 1, mask, is_negated });
        }
        places.iter_mut().for_each(|place| place.mask += ones.len() as u32);

        let planes = ones.len() + masks.len();
        let mut cells = Vec::with_capacity(planes * rows.live.len());
        for word in 0..rows.live.len() {
            if deadline.passed() {
                return Self { tests: Lists::new(), places: vec![], cells: vec![], planes: 0 };
            }
            cells.extend(ones.iter().map(|&test| rows.term(&tests[test], word).0));
            cells.extend(masks.iter().map(|&test| rows.term(&tests[test], word).1));
        }
        Self { tests, places, cells, planes }
    }

    /// The number of counts in a tally.
    pub fn planes(&self) -> usize {
        self.planes
    }

    /// The plane of the rows on which `test` is 1, or else its negation; and whether it is the negation.
    #[inline]
    pub fn plane(&self, test: usize) -> (usize, bool) {
        (self.places[test].ones as usize, self.places[test].is_negated)
    }

    /// The planes of the rows on which tests are 1, in runs that share a plane of masked rows.
    pub fn runs(&self) -> Vec<(Range<usize>, usize)> {
        let run = |run: &[Place]| {
            (run[0].ones as usize..run[run.len() - 1].ones as usize + 1, run[0].mask as usize)
        };
        self.places.chunk_by(|a, b| a.mask == b.mask).map(run).collect()
    }

    /// The rows of `word` on which `test` is 1, and those on which it is `*`.
    #[inline]
    pub fn get(&self, test: usize, word: usize) -> (u64, u64) {
        let Place { ones, mask, is_negated } = self.places[test];
        let [ones, mask] = [ones, mask].map(|at| self.cells[word * self.planes + at as usize]);
        (if is_negated { !ones & !mask } else { ones }, mask)
    }

    /// From numbers by plane and their `total`: those of the rows where `test` is 1, and where it is `*`.
    #[inline]
    pub fn read<N>(&self, test: usize, counts: &[N], total: N) -> (N, N)
    where
        N: Copy + std::ops::Sub<Output = N>,
    {
        let Place { ones, mask, is_negated } = self.places[test];
        let [ones, mask] = [ones, mask].map(|at| counts[at as usize]);
        (if is_negated { total - ones - mask } else { ones }, mask)
    }

    /// Counts the rows of `class` in `set`, for the tests from `first` on.
    pub fn tally(&self, rows: &Rows, set: &[u64], class: usize, first: usize, tally: &mut Tally) {
        tally.counts.clear();
        tally.counts.resize(self.planes, 0);
        let first = self.places.get(first).map_or(self.planes, |place| place.ones as usize);
        count(self, rows, set, class, first, tally);
    }
}

fn terms(domain: &Domain, literals: &[Lit], k: usize, deadline: Deadline) -> Lists<Lit> {
    let mut tests: Lists<Lit> = literals.iter().map(|&lit| [lit]).collect();
    let mut next = 0;
    while next < tests.len() && tests[next].len() < k && !deadline.passed() {
        let term = tests[next].to_vec();
        let later = &literals[literals.partition_point(|lit| Some(lit) <= term.last())..];
        for &lit in later.iter().filter(|&&lit| extends(domain, &term, lit)) {
            tests.push(term.iter().copied().chain([lit]));
        }
        next += 1;
    }
    tests
}

/// Whether `term` leaves `lit` open, and `lit` each of its literals.
pub fn extends(domain: &Domain, term: &[Lit], lit: Lit) -> bool {
    domain.implied(term, lit).is_none()
        && term.iter().all(|&earlier| domain.implied(&[lit], earlier).is_none())
}

#[multiversion::multiversion(targets("x86_64+avx2+popcnt", "x86_64+popcnt"))]
fn count(matrix: &Matrix, rows: &Rows, set: &[u64], class: usize, first: usize, tally: &mut Tally) {
    let (planes, counts) = (matrix.planes, &mut tally.counts[first..]);
    tally.total = 0;
    for word in rows.classes[class].words.clone().filter(|&word| set[word] != 0) {
        let (members, shift) = (set[word], rows.shifts[word]);
        tally.total += rows.weigh(word, members);
        for (count, cell) in counts.iter_mut().zip(&matrix.cells[word * planes + first..]) {
            *count += Cost::from((cell & members).count_ones()) << shift;
        }
    }
}
