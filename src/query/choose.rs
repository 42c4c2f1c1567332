//! The best query for a set of candidates: the one whose worst answer leaves the fewest.
//!
//! A counterexample leaves exactly the candidates with one value at one point, so one count a
//! point prices every counterexample of every hypothesis. A hypothesis that allows a costly one is
//! dismissed by a few word operations, and only the rest have their "yes" counted.

use std::cmp::Reverse;

use itertools::Itertools;

use super::class::keep;
use super::{ConceptClass, OracleKind, Oracles, Query, QueryError, Relation};
use crate::logic::bits;
use crate::run::Deadline;

/// A query, and the most candidates that an answer to it leaves.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub query: Query<usize, usize>,
    pub worst: usize,
}

/// The best query for two or more `candidates`; of equals, the first.
///
/// With `supposed`, only the answers that this candidate can give count.
pub fn best(
    class: &ConceptClass,
    oracles: Oracles,
    candidates: &[u64],
    supposed: Option<usize>,
    deadline: Deadline,
) -> Result<Choice, QueryError> {
    deadline.check()?;
    let total = bits::count(candidates);
    let mut search = Chooser { class, candidates, supposed, total, worst: total, query: None };
    let uses_points = oracles != OracleKind::Weak(Relation::Equivalence).into();
    let ones = if uses_points { count_ones(class, candidates) } else { Vec::new() };
    if oracles.contains(OracleKind::Membership) {
        search.points(&ones);
    }
    for (relation, weak) in oracles.relations() {
        if (relation, weak) == (Relation::Equivalence, true) {
            search.guess();
        } else {
            search.hypotheses(relation, weak, &ones, deadline)?;
        }
    }
    let choice = search.query.map(|query| Choice { query, worst: search.worst });
    choice.ok_or_else(|| class.inseparable(oracles, candidates))
}

/// For each point, the number of `candidates` that are 1 there.
pub fn count_ones(class: &ConceptClass, candidates: &[u64]) -> Vec<usize> {
    let start = candidates.iter().position(|&word| word != 0).unwrap_or(0);
    let count = |point| bits::count_common(&candidates[start..], &class.column(point)[start..]);
    (0..class.points()).map(count).collect()
}

/// A possible counterexample: where a hypothesis has `hypothesis`, `left` candidates have `target`.
struct Exposure {
    point: usize,
    hypothesis: bool,
    target: bool,
    left: usize,
}

struct Chooser<'a> {
    class: &'a ConceptClass,
    candidates: &'a [u64],
    supposed: Option<usize>,
    total: usize,
    /// What `query` leaves, or `total` while there is none.
    worst: usize,
    query: Option<Query<usize, usize>>,
}

impl Chooser<'_> {
    fn offer(&mut self, query: Query<usize, usize>, worst: usize) {
        if worst < self.worst {
            (self.query, self.worst) = (Some(query), worst);
        }
    }

    fn may_have(&self, point: usize, value: bool) -> bool {
        self.supposed.is_none_or(|concept| self.class.value(concept, point) == value)
    }

    fn points(&mut self, ones: &[usize]) {
        for (point, &ones) in ones.iter().enumerate() {
            let left = |value, count| if self.may_have(point, value) { count } else { 0 };
            let worst = left(true, ones).max(left(false, self.total - ones));
            self.offer(Query::Membership(point), worst);
        }
    }

    /// Weak equivalence tests one candidate, and any is as good as another.
    fn guess(&mut self) {
        if let Some(hypothesis) = self.supposed.or(bits::members(self.candidates).next()) {
            let query = Query::Compare { relation: Relation::Equivalence, weak: true, hypothesis };
            self.offer(query, if self.supposed.is_some() { 1 } else { self.total - 1 });
        }
    }

    fn hypotheses(
        &mut self,
        relation: Relation,
        weak: bool,
        ones: &[usize],
        deadline: Deadline,
    ) -> Result<(), QueryError> {
        let exposures = (ones.iter().enumerate().cartesian_product(relation.violations()))
            .map(|((point, &ones), &(hypothesis, target))| {
                let left = if target { ones } else { self.total - ones };
                Exposure { point, hypothesis, target, left }
            })
            .filter(|exposure| exposure.left > 0)
            .sorted_by_key(|exposure| Reverse(exposure.left))
            .collect_vec();
        // The points at which a hypothesis that is 0, or 1, does no better than the best so far.
        let mut costly = [(); 2].map(|()| bits::empty(self.class.points()));
        let mut unmarked = exposures.iter().peekable();
        let mut scratch = Vec::new();
        for hypothesis in 0..self.class.len() {
            while let Some(exposure) = unmarked.next_if(|exposure| exposure.left >= self.worst) {
                if self.may_have(exposure.point, exposure.target) {
                    bits::insert(&mut costly[usize::from(exposure.hypothesis)], exposure.point);
                }
            }
            let table = self.class.ones(hypothesis);
            if itertools::izip!(table, &costly[0], &costly[1]).any(|(h, z, o)| !h & z | h & o != 0)
            {
                continue;
            }
            deadline.check()?;
            let exposed =
                exposures.iter().filter(|e| bits::contains(table, e.point) == e.hypothesis);
            let worst = self.worst_answer(exposed, weak, &mut scratch);
            self.offer(Query::Compare { relation, weak, hypothesis }, worst);
            if self.worst == 1 {
                break;
            }
        }
        Ok(())
    }

    /// What the worst answer leaves, or any number from `self.worst` up if it is that bad.
    ///
    /// `exposed` are the hypothesis's counterexamples, costliest first.
    fn worst_answer<'e>(
        &self,
        exposed: impl Iterator<Item = &'e Exposure> + Clone,
        weak: bool,
        yes: &mut Vec<u64>,
    ) -> usize {
        let costliest = exposed.clone().find(|e| self.may_have(e.point, e.target)).map(|e| e.left);
        let may_say_yes = self.supposed.is_none() || costliest.is_none();
        let after_no = |after_yes| match costliest {
            Some(_) if weak => self.total - after_yes,
            other => other.unwrap_or(0),
        };
        self.candidates.clone_into(yes);
        let mut after_yes = self.total;
        for exposure in exposed {
            // "Yes" only shrinks from here on, and "no" only grows.
            let no = after_no(after_yes);
            if no >= self.worst || !weak && (after_yes <= no || !may_say_yes) {
                return no;
            }
            let column = self.class.column(exposure.point);
            bits::update(yes, column, |set, ones| set & keep(ones, !exposure.target));
            after_yes = bits::count(yes);
        }
        after_no(after_yes).max(if may_say_yes { after_yes } else { 0 })
    }
}
