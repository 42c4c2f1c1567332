//! Gaussian elimination over GF(2) on the complete rows of a sample.
//!
//! An equation keeps only its non-zero words, so dense rows cost a word operation for 64 attributes
//! and the rows of a reduction cost the same however many columns there are.

use itertools::{EitherOrBoth, Itertools};

use crate::logic::{Attributes, Lists, Sample, Var, bits};
use crate::sat::{Deadline, SatError};

/// The exclusive or of some attributes' choices and a constant.
#[derive(Clone, Debug, Default)]
pub struct Sum {
    /// Index and content of each non-zero word of the set of attributes, in order.
    words: Vec<(usize, u64)>,
    pub constant: bool,
}

impl Sum {
    pub fn new(attributes: Attributes<'_>, constant: bool) -> Self {
        let words = match attributes {
            Attributes::Bits(words) => {
                words.iter().copied().enumerate().filter(|&(_, word)| word != 0).collect()
            }
            Attributes::List(list) => {
                let groups = list.chunk_by(|a, b| a.index() / 64 == b.index() / 64);
                groups
                    .map(|group| {
                        (group[0].index() / 64, group.iter().map(|a| 1 << (a.index() % 64)).sum())
                    })
                    .collect()
            }
        };
        Self { words, constant }
    }

    pub fn attributes(&self) -> impl Iterator<Item = Var> + '_ {
        self.words.iter().flat_map(|(index, word)| {
            bits::members(std::slice::from_ref(word))
                .map(move |bit| Var::from_index(index * 64 + bit))
        })
    }

    fn highest(&self) -> Option<usize> {
        self.words.last().map(|&(index, word)| index * 64 + word.ilog2() as usize)
    }

    fn add(&mut self, other: &Self, scratch: &mut Vec<(usize, u64)>) {
        let merged =
            self.words.iter().merge_join_by(&other.words, |a, b| a.0.cmp(&b.0)).map(|pair| {
                match pair {
                    EitherOrBoth::Both(a, b) => (a.0, a.1 ^ b.1),
                    EitherOrBoth::Left(only) | EitherOrBoth::Right(only) => *only,
                }
            });
        scratch.clear();
        scratch.extend(merged.filter(|&(_, word)| word != 0));
        std::mem::swap(&mut self.words, scratch);
        self.constant ^= other.constant;
    }
}

/// What the complete rows say about a parity.
pub enum Elimination {
    /// The parities that fit them are the solutions of this system.
    Solved(System),
    /// These rows add up to the row `0…0|1`, which no parity fits.
    Contradiction(Vec<usize>),
}

/// Equations `sum = 0`. Each has its highest attribute as pivot, and no pivot is in another.
pub struct System {
    equations: Vec<Sum>,
    equation_of: Vec<Option<u32>>,
}

impl System {
    /// Whether no equation determines `attribute`.
    pub fn is_free(&self, attribute: Var) -> bool {
        self.equation_of[attribute.index()].is_none()
    }

    /// `sum` in terms of the free attributes.
    pub fn reduce(&self, sum: &Sum) -> Sum {
        self.substitute(sum, None)
    }

    fn substitute(&self, sum: &Sum, except: Option<usize>) -> Sum {
        let (mut reduced, mut scratch) = (sum.clone(), Vec::new());
        for attribute in
            sum.attributes().map(Var::index).filter(|&attribute| Some(attribute) != except)
        {
            if let Some(equation) = self.equation_of[attribute] {
                reduced.add(&self.equations[equation as usize], &mut scratch);
            }
        }
        reduced
    }

    /// The solution, as a set of attributes, that chooses the free attributes in `chosen`.
    pub fn solution(&self, chosen: impl IntoIterator<Item = Var>) -> Vec<u64> {
        let mut set = bits::collect(self.equation_of.len(), chosen.into_iter().map(Var::index));
        for equation in &self.equations {
            let common = equation
                .words
                .iter()
                .fold(0, |common, &(index, word)| common ^ (word & set[index]));
            if let Some(pivot) =
                equation.highest().filter(|_| (common.count_ones() % 2 == 1) != equation.constant)
            {
                bits::insert(&mut set, pivot);
            }
        }
        set
    }
}

/// Eliminates the labelled rows of `sample` that have no masked cell.
pub fn eliminate(sample: &Sample, deadline: Deadline) -> Result<Elimination, SatError> {
    let mut system = System { equations: Vec::new(), equation_of: vec![None; sample.width()] };
    // Each equation is the sum of one row and some earlier equations.
    let (mut rows, mut parents) = (Vec::new(), Lists::new());
    let mut scratch = Vec::new();
    for (count, (index, row, label)) in
        sample.labelled().filter(|(_, row, _)| row.masked.is_empty()).enumerate()
    {
        if count.is_multiple_of(256) {
            deadline.check()?;
        }
        let mut sum = Sum::new(row.ones, label);
        while let Some(equation) = sum.highest().and_then(|pivot| system.equation_of[pivot]) {
            sum.add(&system.equations[equation as usize], &mut scratch);
            parents.push_item(equation as usize);
        }
        if sum.highest().is_none() && !sum.constant {
            parents.truncate(rows.len());
            continue;
        }
        rows.push(index);
        parents.close();
        let Some(pivot) = sum.highest() else {
            return Ok(Elimination::Contradiction(ancestors(&rows, &parents)));
        };
        system.equation_of[pivot] = Some(system.equations.len() as u32);
        system.equations.push(sum);
    }
    for pivot in 0..sample.width() {
        if let Some(equation) = system.equation_of[pivot].map(|equation| equation as usize) {
            system.equations[equation] =
                system.substitute(&system.equations[equation], Some(pivot));
        }
    }
    Ok(Elimination::Solved(system))
}

/// The rows whose sum is the last equation.
fn ancestors(rows: &[usize], parents: &Lists<usize>) -> Vec<usize> {
    let mut used = vec![false; rows.len()];
    used[rows.len() - 1] = true;
    for equation in (0..rows.len()).rev() {
        if used[equation] {
            parents[equation].iter().for_each(|&parent| used[parent] ^= true);
        }
    }
    rows.iter().zip(used).filter_map(|(&row, used)| used.then_some(row)).collect()
}

/// Checks a contradiction without the eliminator: an even number of 1s a column, an odd one of labels.
pub fn is_contradiction(sample: &Sample, rows: &[usize]) -> bool {
    let mut odd = vec![false; sample.width()];
    let mut odd_labels = false;
    for (_, row, label) in
        sample.select(rows.iter().copied()).labelled().filter(|(_, row, _)| row.masked.is_empty())
    {
        row.ones.iter().for_each(|attribute| odd[attribute.index()] ^= true);
        odd_labels ^= label;
    }
    odd_labels && !odd.contains(&true)
}
