//! The paper's definitions, computed as they are written, for small classes.
//!
//! It shares no logic with the learners and the searches, which are tested against it, and it uses
//! none of the theorems, which are checked with it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Answer, ConceptClass, Fraction, Oracles, Query, Relation};

/// Table 1: the set c\[σ\] of the answers that `concept` may give to `query`.
pub fn answers(
    class: &ConceptClass,
    query: Query<usize, usize>,
    concept: usize,
) -> Vec<Answer<usize>> {
    let (relation, weak, hypothesis) = match query {
        Query::Membership(point) => return vec![class.value(concept, point).into()],
        Query::Compare { relation, weak, hypothesis } => (relation, weak, hypothesis),
    };
    let refutes = |&point: &usize| {
        let (h, c) = (class.value(hypothesis, point), class.value(concept, point));
        match relation {
            Relation::Equivalence => h != c,
            Relation::Superset => c && !h,
            Relation::Subset => h && !c,
            Relation::Disjointness => h && c,
            Relation::Exhaustiveness => !h && !c,
        }
    };
    let points = (0..class.points()).filter(refutes).map(Answer::Counterexample).collect_vec();
    if weak || points.is_empty() { vec![points.is_empty().into()] } else { points }
}

/// The two ways to read Definition 4, which says when queries tell a concept c from a rival h.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpretation {
    /// Whatever c answers, h is ruled out: c\[σ\] ∩ h\[σ\] = ∅ for some query.
    Prose,
    /// c\[σ\] ≠ h\[σ\] for some query.
    Formula,
}

/// A class with all its queries. A set of concepts is a word with a bit for each.
#[derive(Clone, Debug)]
pub struct Reference {
    concepts: usize,
    /// Each query, and for each possible answer the concepts that may give it.
    queries: Vec<(Query<usize, usize>, Vec<u64>)>,
}

impl Reference {
    /// Lists the queries to `oracles` about `class`.
    ///
    /// # Panics
    /// If the class has 64 concepts or more.
    pub fn new(class: &ConceptClass, oracles: Oracles) -> Self {
        assert!(class.len() < 64, "the reference is for small classes");
        let split = |query| {
            let mut givers = FxHashMap::<_, u64>::default();
            for concept in 0..class.len() {
                for answer in answers(class, query, concept) {
                    *givers.entry(answer).or_default() |= 1 << concept;
                }
            }
            (query, givers.into_values().collect())
        };
        let queries = oracles.iter().flat_map(|oracle| class.queries(oracle)).map(split).collect();
        Self { concepts: class.len(), queries }
    }

    /// The set of all concepts.
    pub fn all(&self) -> u64 {
        (1 << self.concepts) - 1
    }

    /// The queries, whose positions here are their numbers.
    pub fn queries(&self) -> Vec<Query<usize, usize>> {
        self.queries.iter().map(|(query, _)| *query).collect()
    }

    /// The most of `set` that an answer to query number `query` leaves.
    pub fn worst(&self, query: usize, set: u64) -> usize {
        let left = self.queries[query].1.iter().map(|givers| (givers & set).count_ones());
        left.max().unwrap_or(0) as usize
    }

    /// Definition 3: the greatest δ for which some query is δ-good for `set`, which is not empty.
    pub fn goodness_of(&self, set: u64) -> Fraction {
        let total = set.count_ones() as usize;
        let worst = (0..self.queries.len()).map(|query| self.worst(query, set)).min();
        Fraction::new(total - worst.unwrap_or(total), total)
    }

    /// The least goodness of any two or more concepts.
    pub fn goodness(&self) -> Option<Fraction> {
        (1..=self.all()).filter(|set| set.count_ones() > 1).map(|set| self.goodness_of(set)).min()
    }

    /// The queries that the best learner needs in the worst case, if any number suffices.
    pub fn optimal(&self) -> Option<usize> {
        self.minimax(self.all(), self.all(), &mut FxHashMap::default())
    }

    /// The same when the target is `concept`, and the learner has only to rule out the others.
    pub fn verification(&self, concept: usize) -> Option<usize> {
        self.minimax(self.all(), 1 << concept, &mut FxHashMap::default())
    }

    /// The value of `set` when the teacher gives only answers that one of `targets` may give.
    fn minimax(
        &self,
        set: u64,
        targets: u64,
        memo: &mut FxHashMap<u64, Option<usize>>,
    ) -> Option<usize> {
        if set.count_ones() < 2 {
            return Some(0);
        }
        if let Some(&value) = memo.get(&set) {
            return value;
        }
        let after = |(_, answers): &(_, Vec<u64>)| {
            let mut left =
                answers.iter().map(|givers| givers & set).filter(|left| left & targets != 0);
            left.try_fold(0, |most, left| {
                Some(most.max(1 + (left != set).then(|| self.minimax(left, targets, memo))??))
            })
        };
        let value = self.queries.iter().filter_map(after).min();
        memo.insert(set, value);
        value
    }

    /// Definition 4: whether the queries with these numbers specify `concept`.
    pub fn specifies(&self, queries: &[usize], concept: usize, reading: Interpretation) -> bool {
        let tells_apart = |query: usize, rival: usize| {
            let givers = self.queries[query].1.iter();
            let mut given = givers.map(|givers| (givers >> concept & 1, givers >> rival & 1));
            match reading {
                Interpretation::Prose => given.all(|both| both != (1, 1)),
                Interpretation::Formula => given.any(|(own, rivals)| own != rivals),
            }
        };
        (0..self.concepts)
            .all(|h| h == concept || queries.iter().any(|&query| tells_apart(query, h)))
    }

    /// The numbers of the fewest queries that specify `concept`, if any do.
    pub fn least_specifying(&self, concept: usize, reading: Interpretation) -> Option<Vec<usize>> {
        let numbers = (0..self.queries.len()).collect_vec();
        let specify = |queries: &Vec<usize>| self.specifies(queries, concept, reading);
        specify(&numbers).then(|| numbers.iter().copied().powerset().find(specify))?
    }
}
