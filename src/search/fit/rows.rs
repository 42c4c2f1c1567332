//! The rows as the searches see them: by column, with each word holding rows of one label.

use rustc_hash::FxHashMap;

use super::matrix::{MAX_TEST_CELLS, too_large};
use super::{CONFLICT, Cost, Costs};
use crate::error::{Error, Result};
use crate::logic::{Columns, DecisionList, Domain, Lit, Sample, Var, bits};

pub struct Rows {
    pub columns: Columns,
    pub domain: Domain,
    pub costs: Costs,
    /// The rows that count. The others pad the positive ones to a whole number of words.
    pub live: Vec<u64>,
    /// The words before this one hold the positive rows.
    pub positive_words: usize,
    /// What every hypothesis pays for the rows that were set aside.
    pub unavoidable: Cost,
    /// Whether no cell is masked.
    pub complete: bool,
}

impl Rows {
    /// The labelled rows of `sample`, with the labels exchanged if `flip`.
    pub fn new(sample: &Sample, costs: Costs, flip: bool) -> Result<Self> {
        if sample.width().saturating_mul(sample.len()) > MAX_TEST_CELLS {
            return Err(too_large());
        }
        let mut copy = Sample::dense(sample.domain().clone());
        let sample = if sample.words().is_some() {
            sample
        } else {
            sample.iter().for_each(|(row, label)| {
                copy.push_cells(row.ones.iter(), row.masked.iter(), label)
            });
            &copy
        };
        let (by_label, pairs) = without_pairs(sample, costs);
        let (positives, negatives) = (&by_label[usize::from(!flip)], &by_label[usize::from(flip)]);
        let positive_words = bits::words_for(positives.len());
        let mut order: Vec<usize> =
            positives.iter().copied().cycle().take(64 * positive_words).collect();
        order.extend(negatives);
        let columns = Columns::new(&sample.select(order.iter().copied()));
        for category in sample.domain().categories() {
            let masked = |attribute| columns.masked(Var::from_index(attribute));
            if let Some(other) =
                category.clone().find(|&other| masked(other) != masked(category.start))
            {
                let differs = |&at: &usize| {
                    bits::contains(masked(other), at) != bits::contains(masked(category.start), at)
                };
                let row = (0..order.len()).find(differs).map_or(0, |at| order[at] + 1);
                return Err(Error::Invalid(format!(
                    "row {row} masks only part of a categorical column"
                )));
            }
        }
        Ok(Self {
            complete: Var::all(sample.width())
                .all(|attribute| bits::is_empty(columns.masked(attribute))),
            columns,
            domain: sample.domain().clone(),
            costs,
            live: [bits::full(positives.len()), bits::full(negatives.len())].concat(),
            positive_words,
            unavoidable: pairs as Cost * CONFLICT,
        })
    }

    /// The label of the rows in `word`.
    #[inline]
    pub fn label(&self, word: usize) -> bool {
        word < self.positive_words
    }

    /// The number of negative and of positive rows in `set`.
    pub fn count(&self, set: &[u64]) -> [usize; 2] {
        let (positives, negatives) = set.split_at(self.positive_words);
        [bits::count(negatives), bits::count(positives)]
    }

    /// The literals that are not constant, of one sign if it is given.
    pub fn literals(&self, sign: Option<bool>) -> Vec<Lit> {
        let varies = |lit: &Lit| {
            self.domain.category_of(lit.var()).is_none_or(|category| category.len() > 1)
        };
        let all = (0..2 * self.domain.width()).map(Lit::from_code);
        all.filter(varies).filter(|lit| sign.is_none_or(|sign| lit.is_positive() == sign)).collect()
    }

    /// The exact cost of `list`.
    pub fn cost(&self, list: &DecisionList) -> Cost {
        let rules: Vec<(&[Lit], bool)> = list.rules().chain([(&[][..], list.default)]).collect();
        let (mut conflicts, mut abstentions) = (0, 0);
        for (word, reached) in self.reach(&rules).enumerate() {
            conflicts +=
                (self.live[word] & !reached[usize::from(self.label(word))]).count_ones() as usize;
            abstentions += (reached[0] & reached[1]).count_ones() as usize;
        }
        let size = rules.iter().map(|(test, _)| test.len()).sum();
        self.unavoidable + self.costs.total(conflicts, abstentions, size)
    }

    /// For each word, the rows with a completion that `rules` call 0, that they call 1, and that
    /// passes them all. The third set may lack rows that are in both of the others.
    pub fn reach(&self, rules: &[(&[Lit], bool)]) -> impl Iterator<Item = [u64; 3]> {
        let mut known = Vec::new();
        self.live.iter().enumerate().map(move |(word, &live)| {
            let mut reached = [0; 3];
            self.follow(rules, word, live, &mut known, &mut reached);
            reached
        })
    }

    /// Adds `rows` of `word` to `reached`, given the literals `known`. A masked cell takes both branches.
    fn follow(
        &self,
        mut rules: &[(&[Lit], bool)],
        word: usize,
        mut rows: u64,
        known: &mut Vec<Lit>,
        reached: &mut [u64; 3],
    ) {
        let depth = known.len();
        while let Some((&(test, decision), rest)) = rules.split_first().filter(|_| rows != 0) {
            let value = |lit| self.domain.implied(known, lit);
            if test.iter().any(|&lit| value(lit) == Some(false)) {
                rules = rest;
            } else if let Some(&lit) = test.iter().find(|&&lit| value(lit).is_none()) {
                known.push(lit);
                self.follow(rules, word, rows & !self.columns.shown(!lit)[word], known, reached);
                *known.last_mut().expect("it was just pushed") = !lit;
                rows &= !self.columns.shown(lit)[word] & !(reached[0] & reached[1]);
            } else {
                reached[usize::from(decision)] |= std::mem::take(&mut rows);
            }
        }
        reached[2] |= rows;
        known.truncate(depth);
    }
}

/// The negative and the positive rows, without pairs that cost every hypothesis one conflict, and
/// the number of those pairs.
///
/// Of two equal rows with opposite labels one is wrong, or else both are abstentions. This is the
/// equivalent-points bound of rule-list search, applied once and for all.
fn without_pairs(sample: &Sample, costs: Costs) -> ([Vec<usize>; 2], usize) {
    let (ones, masked) = sample.words().expect("the sample is dense");
    let stride = bits::words_for(sample.width());
    let (mut by_label, mut pairs) = ([Vec::new(), Vec::new()], 0);
    // For each observation: how many more of its rows are positive than negative.
    let mut surplus: FxHashMap<(&[u64], &[u64]), isize> = FxHashMap::default();
    let key = |row: usize| (&ones[row * stride..][..stride], &masked[row * stride..][..stride]);
    let sign = |label| if label { 1 } else { -1 };
    for (row, _, label) in sample.labelled() {
        *surplus.entry(key(row)).or_default() += sign(label);
    }
    let all_differ = surplus.len() == sample.labelled().count();
    for (row, cells, label) in sample.labelled() {
        if !all_differ && (2 * costs.abstention == CONFLICT || cells.masked.is_empty()) {
            let left = surplus.entry(key(row)).or_default();
            if left.signum() != sign(label) {
                pairs += usize::from(label);
                continue;
            }
            *left -= sign(label);
        }
        by_label[usize::from(label)].push(row);
    }
    (by_label, pairs)
}
