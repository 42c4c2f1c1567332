//! The teacher of Theorem 1's lower bound, who commits to no target.

use super::Teacher;
use crate::logic::{Formula, TruthTable, bits, number_of};
use crate::query::choose::count_ones;
use crate::query::{Answer, ConceptClass, Query, QueryError, Relation};
use crate::run::Deadline;

/// Gives the answer that keeps the most concepts of a class alive.
#[derive(Clone, Debug)]
pub struct Adversary<'a> {
    class: &'a ConceptClass,
    alive: Vec<u64>,
}

impl<'a> Adversary<'a> {
    /// The adversary for whom every concept of `class` is still possible.
    pub fn new(class: &'a ConceptClass) -> Self {
        Self { class, alive: class.all() }
    }

    /// The set of concepts that fit all answers so far. It is never empty.
    pub fn alive(&self) -> &[u64] {
        &self.alive
    }

    fn compare(&mut self, relation: Relation, weak: bool, hypothesis: &[u64]) -> Answer<usize> {
        let mut no = Answer::No;
        if !weak {
            let (total, ones) = (bits::count(&self.alive), count_ones(self.class, &self.alive));
            let left = |&point: &usize| {
                let value = relation.violating_value(bits::contains(hypothesis, point));
                value.map_or(0, |value| if value { ones[point] } else { total - ones[point] })
            };
            no = Answer::Counterexample((0..ones.len()).rev().max_by_key(left).unwrap_or(0));
        }
        let after = |answer| self.class.consistent_with(&self.alive, relation, hypothesis, answer);
        self.keep_more(after(Answer::Yes), no, after(no))
    }

    fn keep_more(&mut self, yes: Vec<u64>, no: Answer<usize>, after_no: Vec<u64>) -> Answer<usize> {
        let says_yes = bits::count(&yes) > bits::count(&after_no);
        self.alive = if says_yes { yes } else { after_no };
        if says_yes { Answer::Yes } else { no }
    }
}

impl Teacher for Adversary<'_> {
    fn attributes(&self) -> usize {
        self.class.attributes()
    }

    fn answer(&mut self, query: &Query, _: Deadline) -> Result<Answer, QueryError> {
        let answer = match query {
            Query::Membership(point) => {
                let having = |value| self.class.having(&self.alive, number_of(point), value);
                self.keep_more(having(true), Answer::No, having(false))
            }
            Query::Compare { relation, weak, hypothesis } => {
                let table = TruthTable::of(hypothesis, self.attributes());
                self.compare(*relation, *weak, table.ones())
            }
        };
        Ok(answer.map(|&point| self.class.point(point)))
    }

    /// The last concept alive, so that a learner who stops while there are two is caught.
    fn target(&self) -> Option<Formula> {
        bits::members(&self.alive).last().map(|concept| self.class.formula(concept))
    }
}
