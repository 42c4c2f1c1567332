//! Every useful query of a class, as the sets of concepts that its answers leave.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Budget, SPENT};
use crate::error::Undecided;
use crate::logic::{Lists, bits};
use crate::query::{Answer, ConceptClass, OracleKind, Oracles, Query};

/// The most words in all sets, and the most answers in all queries.
const MAX_ENTRIES: usize = 1 << 22;

/// The queries that eliminate a concept whatever the answer, with one of each kind that split alike.
///
/// Queries share their sets: all counterexamples at one point leave one of two.
pub struct Moves {
    pub stride: usize,
    pub queries: Vec<Query<usize, usize>>,
    /// For each query, the numbers of its answers' sets.
    pub answers: Lists<u32>,
    sets: Vec<u64>,
}

impl Moves {
    pub fn new(
        class: &ConceptClass,
        oracles: Oracles,
        budget: &mut Budget,
    ) -> Result<Self, Undecided> {
        let (all, stride) = (class.all(), bits::words_for(class.len()));
        let compares = oracles.relations().next().is_some();
        let longest = class.points().max(if compares { class.len() } else { 0 });
        if longest * stride > MAX_ENTRIES || compares && class.points() * class.len() > MAX_ENTRIES
        {
            return Err(SPENT);
        }
        let mut pool = Pool::default();
        let at: Vec<[Option<u32>; 2]> = (0..class.points())
            .map(|point| [false, true].map(|value| pool.number(class.having(&all, point, value))))
            .collect();
        let everything = pool.number(all.clone());
        let strongest = oracles.relations().filter_map(|(relation, _)| oracles.deciding(relation));
        let asked =
            oracles.iter().filter(|&oracle| oracle == OracleKind::Membership).chain(strongest);
        let (mut queries, mut answers, mut seen) = (Vec::new(), Lists::new(), FxHashSet::default());
        for query in asked.flat_map(|oracle| class.queries(oracle)) {
            let sets = match query {
                Query::Membership(point) => at[point].to_vec(),
                Query::Compare { relation, weak, hypothesis } => {
                    budget.charge(class.len() * (4 + class.points() / 64) + 8 * class.points())?;
                    let yes = class.consistent(&all, query, Answer::Yes);
                    let mut sets = if weak {
                        vec![
                            pool.number(all.iter().zip(&yes).map(|(all, yes)| all ^ yes).collect()),
                        ]
                    } else {
                        let value =
                            |point| relation.violating_value(class.value(hypothesis, point));
                        (0..class.points())
                            .map(|point| at[point][usize::from(value(point)?)])
                            .collect()
                    };
                    sets.push(pool.number(yes));
                    sets
                }
            };
            if !sets.contains(&everything) {
                let sets = sets.into_iter().flatten().sorted_unstable().dedup().collect_vec();
                if seen.insert(sets.clone()) {
                    queries.push(query);
                    answers.push(sets);
                }
            }
        }
        Ok(Self { stride, queries, answers, sets: pool.words })
    }

    #[inline]
    pub fn set(&self, number: u32) -> &[u64] {
        &self.sets[number as usize * self.stride..][..self.stride]
    }

    pub fn sets(&self) -> impl Iterator<Item = &[u64]> {
        self.sets.chunks_exact(self.stride)
    }

    /// The work of one pass over all sets and all answers.
    pub fn work(&self) -> usize {
        self.sets.len() + self.answers.items().len() + 8 * self.queries.len()
    }

    /// The concepts that survive query `index` under some answer that `concept` can give.
    pub fn confusable(&self, index: usize, concept: usize) -> Vec<u64> {
        let mut union = vec![0; self.stride];
        for set in self.answers[index].iter().map(|&number| self.set(number)) {
            if bits::contains(set, concept) {
                bits::update(&mut union, set, |a, b| a | b);
            }
        }
        union
    }

    /// The work of [`confusable`](Self::confusable) for query `index`.
    pub fn work_of(&self, index: usize) -> usize {
        16 + self.answers[index].len() * self.stride
    }
}

/// Sets end to end, each stored once.
#[derive(Default)]
struct Pool {
    words: Vec<u64>,
    numbers: FxHashMap<Vec<u64>, u32>,
}

impl Pool {
    /// The number of `set`, unless it is empty and so no answer's.
    fn number(&mut self, set: Vec<u64>) -> Option<u32> {
        let next = self.numbers.len() as u32;
        (!bits::is_empty(&set)).then(|| {
            *self.numbers.entry(set).or_insert_with_key(|set| {
                self.words.extend(set);
                next
            })
        })
    }
}
