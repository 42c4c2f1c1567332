//! Parities of few attributes: by trying every small set, or by elimination on random columns.
//!
//! Few rows are complete, but many are complete on a small set of columns. If that set holds the
//! target's attributes, elimination finds it. This is Prange's information-set decoding, with the
//! size of the set bounded by the masking and not by noise.

use itertools::Itertools;
use rand::RngExt;

use crate::error::Result;
use crate::logic::{Columns, Sample, SeededRng, Var, bits, gf2, seeded};
use crate::run::Deadline;

/// Equations beyond the number of unknowns. More would rule out more wrong guesses, but leave room
/// for fewer columns, and a wrong guess costs little.
const SPARE_ROWS: usize = 2;

/// The word operations that guessing may spend for each cell of the sample, and in all.
const WORK_A_CELL: usize = 4000;
const MAX_WORK: usize = 1 << 34;

/// The rows of a word in which the parity of some attributes is shown, and those in which it is wrong.
#[derive(Clone, Copy)]
struct Word {
    shown: u64,
    wrong: u64,
}

impl Word {
    fn start(columns: &Columns, index: usize) -> Self {
        let [negative, positive] = [false, true].map(|label| columns.labelled(label)[index]);
        Self { shown: negative | positive, wrong: positive }
    }

    fn of(columns: &Columns, index: usize, attributes: &[Var]) -> Self {
        attributes.iter().fold(Self::start(columns, index), |word, &attribute| Self {
            shown: word.shown & !columns.masked(attribute)[index],
            wrong: word.wrong ^ columns.shown(attribute.positive())[index],
        })
    }
}

/// The number of rows that the parity gets right, unless it conflicts with one.
fn support(columns: &Columns, attributes: &[Var]) -> Option<usize> {
    let words = (0..columns.words()).map(|index| Word::of(columns, index, attributes));
    words.map(|word| (word.shown & word.wrong == 0).then(|| word.shown.count_ones() as usize)).sum()
}

/// A smallest parity that fits, if one has at most `size` attributes.
pub fn smallest(columns: &Columns, size: usize, deadline: Deadline) -> Result<Option<Vec<Var>>> {
    if support(columns, &[]).is_some() {
        return Ok(Some(Vec::new()));
    }
    let attributes = Var::all(columns.width());
    let firsts =
        attributes.clone().map(|var| (columns.masked(var)[0], columns.shown(var.positive())[0]));
    let firsts = firsts.collect_vec();
    let prefixes = attributes.powerset().take_while(|prefix| prefix.len() < size);
    for (count, mut set) in prefixes.enumerate() {
        if count % 1024 == 1023 {
            deadline.check()?;
        }
        // The first 64 rows rule out nearly every last attribute.
        let first = Word::of(columns, 0, &set);
        let next = set.last().map_or(0, |last| last.number());
        for (last, (masked, ones)) in firsts.iter().enumerate().skip(next) {
            if first.shown & !masked & (first.wrong ^ ones) == 0 {
                set.push(Var::from_index(last));
                if support(columns, &set).is_some() {
                    return Ok(Some(set));
                }
                set.pop();
            }
        }
    }
    Ok(None)
}

/// A parity that fits a dense sample, if random sets of columns lead to one.
///
/// Guessing goes on, for a while, until the parity is right on more rows than chance explains.
pub fn guess(sample: &Sample, columns: &Columns, deadline: Deadline) -> Result<Option<Vec<Var>>> {
    let Some((ones, _)) = sample.words() else { return Ok(None) };
    let (width, stride) = (sample.width(), bits::words_for(sample.width()));
    let mut budget = (sample.len() * width).saturating_mul(WORK_A_CELL).min(MAX_WORK);
    let mut draw = Draw::new(columns);
    let mut best: Option<Vec<Var>> = None;
    let mut equations = Vec::new();
    for attempt in 0_usize.. {
        if attempt % 64 == 0 {
            deadline.check()?;
        }
        let unknowns = draw.next();
        let mask = bits::collect(width, draw.order[..unknowns].iter().map(|var| var.index()));
        // An equation is a row's words on those columns, and one more word with its label.
        equations.clear();
        for row in bits::members(&draw.rows).take(unknowns + 32) {
            equations.extend(ones[row * stride..].iter().zip(&mask).map(|(row, mask)| row & mask));
            equations.push(bits::contains(columns.labelled(true), row).into());
        }
        if let Some(found) = gf2::solve_dense(&mut equations, stride)
            && best.as_ref().is_none_or(|best| found.len() < best.len())
            && let Some(correct) = support(columns, &found)
        {
            let name_length = found.len() * (width.max(1).ilog2() as usize + 1);
            if correct >= name_length.min(width) + 20 || found.len() <= 1 {
                return Ok(Some(found));
            }
            best = Some(found);
        }
        let work = 64 + unknowns * (columns.words() + equations.len());
        if unknowns == width || work > budget {
            break;
        }
        budget -= work;
    }
    Ok(best)
}

/// Random sets of columns, each as large as leaves enough rows that are complete on it.
struct Draw<'a> {
    columns: &'a Columns,
    rng: SeededRng,
    /// The set is a prefix of this.
    order: Vec<Var>,
    rows: Vec<u64>,
    spare: Vec<u64>,
}

impl<'a> Draw<'a> {
    fn new(columns: &'a Columns) -> Self {
        let rows = vec![0; columns.words()];
        let order = Var::all(columns.width()).collect();
        Self { columns, rng: seeded(0, 0), order, spare: rows.clone(), rows }
    }

    /// Draws a set, and returns its size.
    fn next(&mut self) -> usize {
        self.rows.copy_from_slice(self.columns.labelled(false));
        bits::update(&mut self.rows, self.columns.labelled(true), |a, b| a | b);
        let (mut size, mut end) = (0, self.order.len());
        // A column that hides too much is passed over, a few times.
        while size < end && self.order.len() - end < 4 {
            self.order.swap(size, self.rng.random_range(size..end));
            let masked = self.columns.masked(self.order[size]);
            if keep_shown(&self.rows, masked, &mut self.spare, size + 1 + SPARE_ROWS) {
                std::mem::swap(&mut self.rows, &mut self.spare);
                size += 1;
            } else {
                end -= 1;
                self.order.swap(size, end);
            }
        }
        size
    }
}

/// Writes the `rows` that are not `masked` to `kept`, and says whether there are `enough`.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt"))]
fn keep_shown(rows: &[u64], masked: &[u64], kept: &mut [u64], enough: usize) -> bool {
    let mut occupied = 0;
    for ((kept, row), masked) in kept.iter_mut().zip(rows).zip(masked) {
        *kept = row & !masked;
        occupied += usize::from(*kept != 0);
    }
    occupied >= enough || bits::count(kept) >= enough
}
