//! Every test that a search may add, laid out so that one pass counts the rows of all of them.

use super::rows::Rows;
use crate::error::{Error, Result};
use crate::logic::{Lists, Lit};
use crate::run::Deadline;

/// The most tests times rows. A test is a literal, or in a decision list a term of up to k.
pub const MAX_TEST_CELLS: usize = 1 << 32;

/// Fewer rows than this count as this many, since a test takes room of its own.
const MIN_ROWS: usize = 1024;

pub fn too_large() -> Error {
    let what =
        "there are too many possible tests times rows (lower the option `k`, or leave columns out)"
            .into();
    Error::Limit { what, limit: MAX_TEST_CELLS }
}

pub struct Matrix {
    pub tests: Lists<Lit>,
    /// Word by word, and within a word test by test: the rows on which the test is 1.
    sure: Vec<u64>,
    /// The same for `*`. It is empty if no cell is masked.
    unsure: Vec<u64>,
}

/// By test: on how many rows of a set it is 1, and on how many `*`.
#[derive(Clone, Default)]
pub struct Tally {
    pub sure: Vec<u64>,
    pub unsure: Vec<u64>,
}

impl Matrix {
    /// The terms of 1 to `k` of `literals` in which none fixes another.
    ///
    /// If `deadline` passes there are no tests, and the search must not start.
    pub fn new(rows: &Rows, literals: &[Lit], k: usize, deadline: Deadline) -> Result<Self> {
        let most = MAX_TEST_CELLS / rows.columns.rows().max(MIN_ROWS);
        // Counting first refuses a hopeless k at once. Literals that exclude each other make it a little high.
        let choices = (0..k.min(literals.len())).scan(1usize, |terms, size| {
            *terms = terms.saturating_mul(literals.len() - size) / (size + 1);
            Some(*terms)
        });
        if choices.fold(0, usize::saturating_add) > most {
            return Err(too_large());
        }
        let mut tests: Lists<Lit> = literals.iter().map(|&lit| [lit]).collect();
        let mut next = 0;
        while next < tests.len() && tests[next].len() < k && !deadline.passed() {
            let term = tests[next].to_vec();
            let later = &literals[literals.partition_point(|lit| Some(lit) <= term.last())..];
            for &lit in later.iter().filter(|&&lit| rows.domain.implied(&term, lit).is_none()) {
                if term.iter().all(|&earlier| rows.domain.implied(&[lit], earlier).is_none()) {
                    tests.push(term.iter().copied().chain([lit]));
                }
            }
            next += 1;
        }

        let (mut sure, mut unsure) =
            (Vec::with_capacity(tests.len() * rows.live.len()), Vec::new());
        for word in 0..rows.live.len() {
            if deadline.passed() {
                return Ok(Self { tests: Lists::new(), sure: Vec::new(), unsure: Vec::new() });
            }
            for test in tests.iter() {
                let shown = |lit| rows.columns.shown(lit)[word];
                let holds = test.iter().fold(u64::MAX, |rows, &lit| rows & shown(lit));
                sure.push(holds);
                if !rows.complete {
                    unsure.push(test.iter().fold(!holds, |rows, &lit| rows & !shown(!lit)));
                }
            }
        }
        Ok(Self { tests, sure, unsure })
    }

    /// The rows of `word` on which `test` is 1, and those on which it is `*`.
    #[inline]
    pub fn get(&self, test: usize, word: usize) -> (u64, u64) {
        let at = word * self.tests.len() + test;
        (self.sure[at], self.unsure.get(at).copied().unwrap_or(0))
    }

    /// Counts the negative and the positive rows of `set`, for the tests from `first` on.
    pub fn tally(&self, rows: &Rows, set: &[u64], first: usize, tallies: &mut [Tally; 2]) {
        for Tally { sure, unsure } in tallies.iter_mut() {
            for counts in [sure, unsure] {
                counts.clear();
                counts.resize(self.tests.len(), 0);
            }
        }
        count(self, rows, set, first, tallies);
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+popcnt", "x86_64+popcnt"))]
fn count(matrix: &Matrix, rows: &Rows, set: &[u64], first: usize, tallies: &mut [Tally; 2]) {
    let tests = matrix.tests.len();
    for (word, &members) in set.iter().enumerate().filter(|&(_, &members)| members != 0) {
        let Tally { sure, unsure } = &mut tallies[usize::from(rows.label(word))];
        for (counts, cells) in [(sure, &matrix.sure), (unsure, &matrix.unsure)] {
            let cells = cells.get(word * tests + first..(word + 1) * tests).unwrap_or_default();
            for (count, cell) in counts[first..].iter_mut().zip(cells) {
                *count += u64::from((cell & members).count_ones());
            }
        }
    }
}
