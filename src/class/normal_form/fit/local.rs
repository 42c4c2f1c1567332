//! Guessing a DNF: drop some terms at random, and add the best term again and again.
//!
//! A beam over whole formulas would stop at each new term, which is wrong on many rows until it is finished.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Terms;
use crate::logic::{Formula, Hypothesis, SeededRng};
use crate::run::Deadline;
use crate::search::fit::Cost;
use crate::search::fit::bound::{Best, Child, Space, Step, beam};

/// How many times a negative row may count. Caution finds the narrow terms that greed passes over.
const CAUTIONS: [Cost; 5] = [1, 2, 4, 16, 64];

impl Terms<'_> {
    /// Offers `best` a DNF in each of `rounds`. Returns the number of nodes.
    pub(super) fn search_locally(
        &mut self,
        rounds: usize,
        best: &mut Best,
        rng: &mut SeededRng,
    ) -> usize {
        let (mut current, mut cost, mut work, deadline) = (Vec::new(), Cost::MAX, 0, best.deadline);
        for round in (0..rounds).take_while(|_| !deadline.passed()) {
            let mut terms = current.clone();
            terms.shuffle(rng);
            terms.truncate(rng.random_range(0..terms.len().max(1)));
            let caution = CAUTIONS.choose(rng).filter(|_| round > 0).map_or(1, |&caution| caution);
            work += self.complete(&mut terms, caution, 1 << rng.random_range(1..6), deadline);
            let found = self.priced(&terms);
            if found.1 <= cost {
                (current, cost) = (terms, found.1);
            }
            best.offer(found);
        }
        work
    }

    /// Adds a good term to `terms`, if a beam of `width` finds one. Returns the number of nodes.
    fn add_term(
        &mut self,
        terms: &mut Vec<Vec<usize>>,
        caution: Cost,
        width: usize,
        deadline: Deadline,
    ) -> usize {
        let k = std::mem::replace(&mut self.k, terms.len() + 1);
        (self.given, self.caution) = (terms.clone(), caution);
        let mut search = OneMore { terms: self, offers: Vec::new(), found: None };
        let mut best = Best::new((Formula::constant(false).into(), Cost::MAX), deadline);
        let work = beam(&mut search, width, 2, &mut best);
        if let Some((_, path)) = search.found {
            *terms = self.terms(&path);
        }
        (self.k, self.given, self.caution) = (k, Vec::new(), 1);
        work
    }

    /// Adds terms while that pays, and then tries to replace or drop each. Returns the number of nodes.
    fn complete(
        &mut self,
        terms: &mut Vec<Vec<usize>>,
        caution: Cost,
        width: usize,
        deadline: Deadline,
    ) -> usize {
        let (mut cost, mut work) = (self.priced(terms).1, 0);
        let mut improves = |this: &Self, terms: &mut Vec<Vec<usize>>, changed: Vec<Vec<usize>>| {
            let new_cost = this.priced(&changed).1;
            (new_cost < cost).then(|| (*terms, cost) = (changed, new_cost)).is_some()
        };
        while terms.len() < self.k && !deadline.passed() {
            let mut longer = terms.clone();
            work += self.add_term(&mut longer, caution, width, deadline);
            if !improves(self, terms, longer) {
                break;
            }
        }
        for at in (0..terms.len()).rev().take_while(|_| !deadline.passed()) {
            let mut others = terms.clone();
            others.remove(at);
            let mut replaced = others.clone();
            work += self.add_term(&mut replaced, 1, width, deadline);
            improves(self, terms, others);
            improves(self, terms, replaced);
        }
        work
    }
}

/// The search for one more term, which goes by the estimates since those count caution in.
struct OneMore<'s, 'a> {
    terms: &'s mut Terms<'a>,
    offers: Vec<Child>,
    found: Option<(Cost, Vec<Step>)>,
}

impl Space for OneMore<'_, '_> {
    fn expand(&mut self, path: &[Step], limit: Cost, ordered: bool, children: &mut Vec<Child>) {
        self.terms.expand(path, limit, ordered, children);
        self.offers.clone_from(children);
    }

    fn hypothesis(&mut self, path: &[Step]) -> (Hypothesis, Cost) {
        let offer = self.offers.iter().find(|child| Some(&child.step) == path.last());
        let cost = offer.map_or(Cost::MAX, |child| child.estimate);
        if self.found.as_ref().is_none_or(|(least, _)| cost < *least) {
            self.found = Some((cost, path.to_vec()));
        }
        (Formula::constant(false).into(), cost)
    }
}
