//! The rows as the searches see them: by column, with each word holding rows of one class that
//! count equally often.

use std::borrow::Cow;
use std::ops::Range;

use super::merge::{Merged, merge};
use super::{Cost, Costs, Problem, Stakes};
use crate::error::{Error, Result};
use crate::logic::{Columns, Domain, Label, Lit, Sample, Var, bits};

/// The most attributes times rows.
const MAX_CELLS: usize = 1 << 32;

/// The rows of one label.
pub struct Stratum {
    pub label: Label,
    pub stakes: Stakes,
    pub words: Range<usize>,
}

pub struct Rows {
    pub columns: Columns,
    pub domain: Domain,
    pub costs: Costs,
    pub max_size: usize,
    /// A search names a class by its place here. The first two labels always have one. So has one
    /// label without rows, since a sure conflict can be cheaper than an abstention.
    pub classes: Vec<Stratum>,
    /// The rows that count. The others are padding.
    pub live: Vec<u64>,
    /// See [`Merged::is_outvoted`].
    pub outvoted: Vec<u64>,
    /// By word: its class.
    pub class_of: Vec<Label>,
    /// By word: each of its rows counts 2 to this power times.
    pub shifts: Vec<u32>,
    /// What every hypothesis pays for the rows that were set aside.
    pub set_aside: Cost,
    /// Whether no cell is masked.
    pub complete: bool,
    /// Whether the target has two values.
    pub is_binary: bool,
}

impl Rows {
    /// The labelled rows, with the first two classes exchanged if `flip`.
    pub fn new(problem: &Problem<'_>, flip: bool) -> Result<Self> {
        let sample = dense(problem.sample)?;
        let (mut by_label, set_aside) = merge(&sample, problem);
        let spare = (2..by_label.len()).find(|&label| by_label[label].is_empty());
        let is_kept = |&at: &usize| at < 2 || !by_label[at].is_empty() || Some(at) == spare;
        let mut labels: Vec<usize> = (0..by_label.len()).filter(is_kept).collect();
        labels.swap(0, flip.into());

        let (mut order, mut classes) = (Vec::new(), Vec::new());
        let (mut live, mut outvoted, mut class_of, mut shifts) = (vec![], vec![], vec![], vec![]);
        for label in labels {
            let (first, merged) = (live.len(), std::mem::take(&mut by_label[label]));
            for (shift, level) in (0..).zip(levels(&merged)) {
                for word in level.chunks(64) {
                    let set = |is_in: fn(&Merged) -> bool| {
                        word.iter().rev().fold(0, |set, row| set << 1 | u64::from(is_in(row)))
                    };
                    live.push(set(|_| true));
                    outvoted.push(set(|row| row.is_outvoted));
                    class_of.push(classes.len() as Label);
                    shifts.push(shift);
                    order.extend(word.iter().map(|merged| merged.row).cycle().take(64));
                }
            }
            let stakes = problem.stakes[label];
            classes.push(Stratum { label: label as Label, stakes, words: first..live.len() });
        }
        check_size(sample.width(), order.len())?;
        let columns = Columns::new(&sample.select(order.iter().copied()));
        check_categories(sample.domain(), &columns, &order)?;
        Ok(Self {
            complete: Var::all(sample.width()).all(|var| bits::is_empty(columns.masked(var))),
            columns,
            domain: sample.domain().clone(),
            costs: problem.costs,
            max_size: problem.max_size,
            is_binary: problem.stakes.len() == 2,
            classes,
            live,
            outvoted,
            class_of,
            shifts,
            set_aside,
        })
    }

    /// What every hypothesis pays for the rows.
    pub fn unavoidable(&self) -> Cost {
        self.set_aside + self.conflicts(&self.outvoted)
    }

    /// All words in three ranges, and whether each is that of `class`.
    pub fn around(&self, class: Label) -> [(Range<usize>, bool); 3] {
        let own = self.classes[usize::from(class)].words.clone();
        [(0..own.start, false), (own.end..self.live.len(), false), (own, true)]
    }

    /// The number of rows that `members` of `word` stand for.
    #[inline]
    pub fn weigh(&self, word: usize, members: u64) -> Cost {
        Cost::from(members.count_ones()) << self.shifts[word]
    }

    /// The number of rows of `class` in `set`.
    pub fn count(&self, set: &[u64], class: usize) -> Cost {
        let words = self.classes[class].words.clone();
        weigh_all(&set[words.clone()], &self.shifts[words])
    }

    /// What the rows of `set` cost as conflicts.
    pub fn conflicts(&self, set: &[u64]) -> Cost {
        self.price(set, |stakes| stakes.conflict)
    }

    /// What the rows of `set` cost at the price `each`.
    pub fn price(&self, set: &[u64], each: impl Fn(Stakes) -> Cost) -> Cost {
        let classes = self.classes.iter().enumerate();
        classes.map(|(class, stratum)| self.count(set, class) * each(stratum.stakes)).sum()
    }

    /// The literals that are not constant, of one sign if it is given.
    pub fn literals(&self, sign: Option<bool>) -> Vec<Lit> {
        let all = (0..2 * self.domain.width()).map(Lit::from_code);
        let varying = all.filter(|&lit| self.domain.implied(&[], lit).is_none());
        varying.filter(|lit| sign.is_none_or(|sign| lit.is_positive() == sign)).collect()
    }
}

#[multiversion::multiversion(targets("x86_64+popcnt"))]
fn weigh_all(set: &[u64], shifts: &[u32]) -> Cost {
    set.iter().zip(shifts).map(|(members, shift)| Cost::from(members.count_ones()) << shift).sum()
}

/// The rows that count once, twice, four times and so on: a row stands at each binary digit of its
/// count. The last level takes what is left by repeating rows, where that saves words.
fn levels(merged: &[Merged]) -> Vec<Vec<Merged>> {
    let times = |row: &Merged, level: usize, top: usize| {
        if level == top { row.count >> level } else { row.count >> level & 1 }
    };
    let words = |level, top| bits::words_for(merged.iter().map(|row| times(row, level, top)).sum());
    let digits = merged.iter().map(|row| row.count.ilog2() as usize).max().unwrap_or(0);
    let lower: Vec<usize> = (0..digits).map(|level| words(level, digits)).collect();
    let total = |&top: &usize| lower[..top].iter().sum::<usize>() + words(top, top);
    let top = (0..=digits).min_by_key(total).unwrap_or(0);
    let level = |level| {
        merged.iter().flat_map(|row| std::iter::repeat_n(*row, times(row, level, top))).collect()
    };
    (0..=top).map(level).collect()
}

fn dense(sample: &Sample) -> Result<Cow<'_, Sample>> {
    check_size(sample.width(), sample.len())?;
    if sample.words().is_some() {
        return Ok(Cow::Borrowed(sample));
    }
    let mut copy = Sample::dense(sample.domain().clone());
    sample
        .iter()
        .for_each(|(row, label)| copy.push_cells(row.ones.iter(), row.masked.iter(), label));
    Ok(Cow::Owned(copy))
}

fn check_size(width: usize, rows: usize) -> Result<()> {
    // An attribute takes room of its own, however few the rows.
    (width.saturating_mul(rows.max(1024)) <= MAX_CELLS).ok_or_else(|| Error::Limit {
        what: "there are too many attributes times rows (leave columns out)".into(),
        limit: MAX_CELLS,
    })
}

fn check_categories(domain: &Domain, columns: &Columns, order: &[usize]) -> Result<()> {
    let masked = |attribute| columns.masked(Var::from_index(attribute));
    for category in domain.categories() {
        let first = masked(category.start);
        if let Some(other) = category.clone().map(masked).find(|&other| other != first) {
            let differs = |&at: &usize| bits::contains(other, at) != bits::contains(first, at);
            let row = (0..order.len()).filter(differs).map(|at| order[at] + 1).min().unwrap_or(0);
            return Err(Error::Invalid(format!(
                "row {row} masks only part of a categorical column"
            )));
        }
    }
    Ok(())
}
