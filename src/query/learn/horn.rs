//! Angluin, Frazier and Pitt's learner of Horn formulas.
//!
//! It keeps a list of negative examples, each the body of some clauses. Their heads are the
//! attributes that all positive examples above the body share, so that refining a body never
//! brings back a clause that a positive example has refuted.

use super::{missing, propose};
use crate::logic::{Assignment, Formula, Lists, Var, bits, point_text};
use crate::query::{Dialogue, OracleKind, QueryError, Relation};

/// Learns a Horn formula of m clauses from O(mn) `equ` and O(m²n) `mem` queries.
///
/// # Errors
/// If an oracle is missing, the answers fit no Horn formula, or the dialogue fails.
pub fn horn(dialogue: &mut Dialogue) -> Result<Formula, QueryError> {
    let needed = [OracleKind::Membership, OracleKind::Strong(Relation::Equivalence)];
    if !needed.iter().all(|&oracle| dialogue.oracles().contains(oracle)) {
        return Err(missing("mem,equ", dialogue));
    }
    let mut basis = Basis { n: dialogue.attributes(), rules: Vec::new(), positives: Vec::new() };
    loop {
        let hypothesis = basis.formula()?;
        let Some(point) = propose(dialogue, Relation::Equivalence, &hypothesis)? else {
            return Ok(hypothesis);
        };
        let ones = bits::collect(basis.n, (0..basis.n).filter(|&index| point.0[index]));
        if hypothesis.holds(|attribute| point[attribute]) {
            basis.add_negative(ones, dialogue)?;
        } else {
            basis.add_positive(ones);
        }
    }
}

struct Rule {
    body: Vec<u64>,
    /// The meet of the positive examples above the body. While there is none, the head is false.
    closure: Option<Vec<u64>>,
}

impl Rule {
    fn admit(&mut self, positive: &[u64]) {
        if self.body.iter().zip(positive).all(|(body, ones)| body & !ones == 0) {
            let closure = self.closure.get_or_insert_with(|| positive.to_vec());
            bits::update(closure, positive, |a, b| a & b);
        }
    }
}

struct Basis {
    n: usize,
    rules: Vec<Rule>,
    positives: Vec<Vec<u64>>,
}

impl Basis {
    fn point(&self, ones: &[u64]) -> Assignment {
        (0..self.n).map(|index| bits::contains(ones, index)).collect()
    }

    fn add_positive(&mut self, ones: Vec<u64>) {
        self.rules.iter_mut().for_each(|rule| rule.admit(&ones));
        self.positives.push(ones);
    }

    /// Shrinks the first body whose meet with the example is still negative, or else adds a rule.
    fn add_negative(&mut self, ones: Vec<u64>, dialogue: &mut Dialogue) -> Result<(), QueryError> {
        for index in 0..self.rules.len() {
            let mut meet = ones.clone();
            bits::update(&mut meet, &self.rules[index].body, |a, b| a & b);
            if meet != self.rules[index].body && !dialogue.member(&self.point(&meet))? {
                self.rules[index] = self.rule(meet);
                return Ok(());
            }
        }
        self.rules.push(self.rule(ones));
        Ok(())
    }

    fn rule(&self, body: Vec<u64>) -> Rule {
        let mut rule = Rule { body, closure: None };
        self.positives.iter().for_each(|positive| rule.admit(positive));
        rule
    }

    fn formula(&self) -> Result<Formula, QueryError> {
        let mut clauses = Lists::new();
        for Rule { body, closure } in &self.rules {
            let premise = || bits::members(body).map(|index| Var::from_index(index).lit(false));
            match closure {
                None => clauses.push(premise()),
                Some(closure) if closure == body => {
                    return Err(QueryError::OutsideClass(format!(
                        "it is 0 at {}, the bitwise and of points where it is 1, so it is not Horn",
                        point_text(&self.point(body))
                    )));
                }
                Some(closure) => {
                    for head in bits::members(closure).filter(|&head| !bits::contains(body, head)) {
                        clauses.push(premise().chain([Var::from_index(head).positive()]));
                    }
                }
            }
        }
        Ok(Formula::Cnf { clauses })
    }
}
