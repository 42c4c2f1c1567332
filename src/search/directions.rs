//! Clauses on the direction of each attribute, for classes of unate functions.
//!
//! A 1-decision list or a threshold either rises or falls in each attribute. The literal
//! `attribute.lit(true)` says that it rises. To tell a positive row from a negative one, the
//! function must rise where the positive row can be higher, or fall where it can be lower.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::logic::{Assignment, Cnf, Lists, Lit, Row, Sample, Truth, Var};

/// Rows with more 1s than this give clauses too long to prune anything.
const FEW_ONES: usize = 8;

/// Necessary conditions on the directions, over the solver's variables.
pub struct Directions {
    /// By attribute: the solver's literal that says that the function rises in it.
    rises: Vec<Lit>,
    pub encoding: Cnf,
}

impl Directions {
    /// The conditions that take linear time to find. With `monotone_list`, also those that hold
    /// only for lists whose tests are unnegated attributes.
    pub fn new(sample: &Sample, monotone_list: bool) -> Self {
        let short_rows = || sample.labelled().filter(|(_, row, _)| row.ones.len() <= FEW_ONES);
        let zero_label = short_rows()
            .find(|(_, row, _)| support(*row).next().is_none())
            .map(|(.., label)| label);
        let mut clauses = Lists::new();
        for (_, row, label) in short_rows() {
            // The row must differ from the row of 0s, or else some rule is sure to fire on it.
            if zero_label == Some(!label) || (monotone_list && !row.ones.is_empty()) {
                clauses.push(support(row).map(|attribute| attribute.lit(label)));
            }
        }
        if !monotone_list {
            separate_twins(short_rows().map(|(_, row, label)| (row, label)), &mut clauses);
        }
        Self::merge_ties(sample.width(), &clauses)
    }

    /// The solver's literal for the direction literal `direction`.
    pub fn lit(&self, direction: Lit) -> Lit {
        self.rises[direction.var().index()].negate_if(!direction.is_positive())
    }

    /// Whether the function rises in each attribute, according to the solver's `model`.
    pub fn decode(&self, model: &Assignment) -> Assignment {
        self.rises.iter().map(|&lit| model.satisfies(lit)).collect()
    }

    /// Gives one variable to two attributes that the clauses (a, b) and (!a, !b) tie together.
    fn merge_ties(width: usize, clauses: &Lists<Lit>) -> Self {
        // By attribute: the literal of the attribute that it is tied to.
        let mut equal: Vec<Option<Lit>> = vec![None; width];
        let mut spent = vec![false; clauses.len()];
        let mut waiting = FxHashMap::default();
        for (index, clause) in clauses.iter().enumerate() {
            let &[a, b] = clause else { continue };
            if a.var() == b.var()
                || equal[a.var().index()].is_some()
                || equal[b.var().index()].is_some()
            {
                continue;
            }
            if let Some(other) = waiting.remove(&(!a, !b)) {
                equal[a.var().index()] = Some(b.negate_if(a.is_positive()));
                equal[b.var().index()] = Some(a.negate_if(b.is_positive()));
                (spent[index], spent[other]) = (true, true);
            } else {
                waiting.entry((a, b)).or_insert(index);
            }
        }
        let mut directions = Self { rises: Vec::with_capacity(width), encoding: Cnf::default() };
        for (attribute, equal) in Var::all(width).zip(equal) {
            let earlier = equal.filter(|lit| lit.var() < attribute).map(|lit| directions.lit(lit));
            directions
                .rises
                .push(earlier.unwrap_or_else(|| directions.encoding.push_variable().positive()));
        }
        let kept = clauses.iter().zip(spent).filter(|&(_, spent)| !spent);
        let merged = kept
            .map(|(clause, _)| clause.iter().map(|&direction| directions.lit(direction)))
            .collect();
        directions.encoding = Cnf::new(directions.encoding.variables(), merged);
        directions
    }
}

/// The attributes that are not shown as 0, in order.
fn support(row: Row<'_>) -> impl Iterator<Item = Var> {
    row.ones.iter().merge(row.masked.iter())
}

/// Separates each complete row from the first row of the other label that has 0s in the same places.
fn separate_twins<'a>(
    rows: impl Iterator<Item = (Row<'a>, bool)> + Clone,
    clauses: &mut Lists<Lit>,
) {
    let complete = rows.clone().filter(|(row, _)| row.masked.is_empty() && !row.ones.is_empty());
    let mut lonely: rustc_hash::FxHashSet<(Vec<Var>, bool)> =
        complete.map(|(row, label)| (row.ones.iter().collect(), label)).collect();
    let mut key = (Vec::new(), false);
    for (row, label) in rows.filter(|(row, _)| row.masked.len() <= FEW_ONES) {
        key.0.clear();
        key.0.extend(support(row));
        key.1 = !label;
        if lonely.remove(&key) {
            // The twin is all 1s there, so this row can differ from it only by a masked cell that is 0.
            let lower = key.0.iter().filter(|&&attribute| row.get(attribute) == Truth::Star);
            clauses.push(lower.map(|attribute| attribute.lit(!label)));
        }
    }
}
