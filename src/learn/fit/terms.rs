//! Conjunctions and k-term DNF, a literal at a time. A step is twice the number of its literal,
//! plus 1 if it starts a new term.
//!
//! Literals stand in order within a term, and terms in the order of their first literals.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::matrix::{Matrix, Tally};
use super::rows::Rows;
use super::search::{Best, Child, Space, Step, beam};
use super::{CONFLICT, Cost, FitError};
use crate::logic::{DecisionList, Formula, Lit, SeededRng};
use crate::sat::Deadline;

pub struct Terms<'a> {
    rows: &'a Rows,
    matrix: Matrix,
    k: usize,
    /// Terms that every hypothesis starts with, while a guess looks for one more.
    given: Vec<Vec<usize>>,
    /// How many times a negative row counts in that search.
    caution: Cost,
    tallies: [Tally; 2],
}

/// The rows that no finished term is sure to cover and that the open term may cover.
struct Group {
    rows: Vec<u64>,
    /// Whether a finished term is `*` on them.
    doubted: bool,
    /// Whether the open term is.
    masked: bool,
}

/// What the rows cost, by label, as an estimate and at least.
#[derive(Clone, Copy, Default)]
struct Price {
    estimate: Cost,
    least: [Cost; 2],
    /// The least that the positive rows cost after more literals.
    lost: Cost,
}

impl Price {
    fn add(&mut self, other: Self, times: Cost) {
        self.estimate += other.estimate * times;
        self.least[0] += other.least[0] * times;
        self.least[1] += other.least[1] * times;
        self.lost += other.lost * times;
    }
}

impl<'a> Terms<'a> {
    pub fn new(rows: &'a Rows, k: usize, sign: Option<bool>) -> Result<Self, FitError> {
        // The bounds are strongest when the literals that exclude most negative rows come first.
        let mut literals = rows.literals(sign);
        literals.sort_by_cached_key(|&lit| rows.count(rows.columns.shown(lit))[0]);
        let matrix = Matrix::new(rows, &literals, 1)?;
        Ok(Self { rows, matrix, k, given: Vec::new(), caution: 1, tallies: Default::default() })
    }

    fn terms(&self, path: &[Step]) -> Vec<Vec<usize>> {
        let own = path.chunk_by(|_, next| next % 2 == 0);
        let own = own.map(|term| term.iter().map(|step| *step as usize / 2).collect());
        self.given.iter().cloned().chain(own).collect()
    }

    fn literals(&self, term: &[usize]) -> Vec<Lit> {
        term.iter().map(|&test| self.matrix.tests[test][0]).collect()
    }

    /// The rows of `word` on which `term` is 1, and those on which it is `*`.
    fn value(&self, term: &[usize], word: usize) -> (u64, u64) {
        let tests = term.iter().map(|&test| self.matrix.get(test, word));
        let (sure, possible) = tests.fold((u64::MAX, u64::MAX), |(all, may), (sure, unsure)| {
            (all & sure, may & (sure | unsure))
        });
        (sure, possible & !sure)
    }

    /// The price of a row, given whether some term is 1 on it and how many are `*`.
    /// Two or more such terms may cover every completion between them.
    fn price(&self, label: bool, covered: bool, doubts: usize) -> Price {
        let (abstention, spoilt) = (self.rows.costs.abstention, self.rows.costs.spoilt());
        let (estimate, least) = match (covered, doubts, label) {
            (true, _, true) | (false, 0, false) => (0, 0),
            (true, _, false) | (false, 0, true) => (CONFLICT, CONFLICT),
            (false, 1, _) => (abstention, abstention),
            (false, _, true) => (abstention, 0),
            (false, _, false) => (abstention, spoilt),
        };
        let (estimate, least) =
            if label { (estimate, least) } else { (estimate * self.caution, least * self.caution) };
        let least = if label { [0, least] } else { [least, 0] };
        Price { estimate, least, lost: least[1].min(if doubts == 0 { CONFLICT } else { spoilt }) }
    }

    /// Lists the literals from `first` on that can be added to `open`, which follows `finished`.
    fn extend(
        &mut self,
        finished: &[Vec<usize>],
        open: &[usize],
        first: usize,
        limit: Cost,
        ordered: bool,
        children: &mut Vec<Child>,
    ) {
        let (rows, costs, words) = (self.rows, self.rows.costs, self.rows.live.len());
        let kinds = [(false, false), (false, true), (true, false), (true, true)];
        let mut groups =
            kinds.map(|(doubted, masked)| Group { rows: vec![0; words], doubted, masked });
        // The other rows: covered, or else by how many finished terms are `*` on them.
        let mut rest = [(); 3].map(|()| vec![0; words]);
        for (word, &live) in rows.live.iter().enumerate() {
            let values = finished.iter().map(|term| self.value(term, word));
            let (covered, doubted) =
                values.fold((0, 0), |(a, b), (sure, unsure)| (a | sure, b | unsure));
            let (sure, unsure) = self.value(open, word);
            let left = [live & !covered & !doubted, live & !covered & doubted];
            for group in &mut groups {
                group.rows[word] =
                    left[usize::from(group.doubted)] & if group.masked { unsure } else { sure };
            }
            [rest[0][word], rest[1][word]] = left.map(|left| left & !(sure | unsure));
            rest[2][word] = live & covered;
        }
        let doubts = |doubted: bool| usize::from(doubted) * finished.len();
        let size = finished.iter().map(Vec::len).sum::<usize>() + open.len() + 1;
        let paid = rows.unavoidable + costs.total(0, 0, size);
        // The negative rows that finished terms have spoilt stay so, whatever follows.
        let (mut fixed, mut kept) = (Price::default(), 0);
        let spoilt = costs.spoilt() * self.caution;
        for (set, (covered, doubted)) in
            rest.iter().zip([(false, false), (false, true), (true, false)])
        {
            let counts = rows.count(set).map(|count| count as Cost);
            (0..2).for_each(|label| {
                fixed.add(self.price(label == 1, covered, doubts(doubted)), counts[label])
            });
            kept += counts[0]
                * if covered { CONFLICT * self.caution } else { spoilt * Cost::from(doubted) };
        }
        let tests = self.matrix.tests.len();
        let mut prices = vec![fixed; tests - first];
        // By literal: the least cost of the negative rows that it leaves to the open term.
        let mut owed = vec![0; tests - first];
        let mut gains = vec![0; tests - first];
        for group in groups.iter().filter(|group| group.rows.iter().any(|&word| word != 0)) {
            self.matrix.tally(rows, &group.rows, first, &mut self.tallies);
            let (counts, before) =
                (rows.count(&group.rows).map(|count| count as Cost), doubts(group.doubted));
            let floor = spoilt * Cost::from(group.doubted);
            kept += counts[0] * floor;
            for label in [false, true] {
                let (failed, masked) =
                    (self.price(label, false, before), self.price(label, false, before + 1));
                let held = if group.masked { masked } else { self.price(label, true, 0) };
                let Tally { sure, unsure } = &self.tallies[usize::from(label)];
                let (masked_debt, held_debt) = (
                    spoilt - floor,
                    if group.masked { spoilt } else { CONFLICT * self.caution } - floor,
                );
                for (at, (&sure, &unsure)) in sure[first..].iter().zip(&unsure[first..]).enumerate()
                {
                    let excluded = counts[usize::from(label)] - sure - unsure;
                    prices[at].add(held, sure);
                    prices[at].add(masked, unsure);
                    prices[at].add(failed, excluded);
                    if !label {
                        owed[at] += sure * held_debt + unsure * masked_debt;
                        gains[at] += excluded * held_debt + unsure * (held_debt - masked_debt);
                    }
                }
            }
        }
        let is_last = finished.len() + 1 == self.k;
        // Where abstentions cost no more than conflicts and terms cannot conspire, the gain is all that a literal saves.
        let gain_is_all = costs.abstention <= CONFLICT && (self.k == 1 || rows.complete);
        let known = self.literals(open);
        let mut later_gain = if ordered { 0 } else { gains.iter().copied().max().unwrap_or(0) };
        for (at, price) in prices.iter().enumerate().rev() {
            let (gain, lit) = (later_gain, self.matrix.tests[first + at][0]);
            later_gain = later_gain.max(gains[at]);
            // Each further literal has its price, and saves no more than it would now.
            let mend = |owed: Cost| match gain {
                gain if gain <= costs.literal => owed,
                gain => owed / gain * costs.literal + (owed % gain).min(costs.literal),
            };
            let longer = costs.literal + mend(owed[at].saturating_sub(gain));
            let future = if is_last {
                longer + price.lost
            } else {
                (longer + price.lost).min(costs.literal + mend(owed[at]))
            };
            let (least, bound) = (paid + price.least[0] + price.least[1], paid + kept + future);
            let is_idle = gain_is_all && gains[at] <= costs.literal && !open.is_empty();
            if least.min(bound) < limit && !is_idle && rows.implied(&known, lit).is_none() {
                let step = (2 * (first + at) + usize::from(open.is_empty())) as Step;
                children.push(Child { step, estimate: paid + price.estimate, least, bound });
            }
        }
    }

    fn priced(&self, terms: &[Vec<usize>]) -> (Formula, Cost) {
        let mut terms: Vec<Vec<Lit>> = terms.iter().map(|term| self.literals(term)).collect();
        terms.iter_mut().for_each(|term| term.sort_unstable());
        let cost = self
            .rows
            .cost(&DecisionList::new(terms.iter().map(|term| (term.iter().copied(), true)), false));
        (Formula::dnf(terms), cost)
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
        let mut best = Best { hypothesis: Formula::constant(false), cost: Cost::MAX, deadline };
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

impl Space for Terms<'_> {
    fn expand(&mut self, path: &[Step], limit: Cost, ordered: bool, children: &mut Vec<Child>) {
        let terms = self.terms(path);
        let open = terms.last().filter(|_| !path.is_empty());
        let from = |test: Option<usize>| test.filter(|_| ordered).unwrap_or(0);
        if let Some(open) = open {
            let first = from(open.last().map(|last| last + 1));
            self.extend(&terms[..terms.len() - 1], open, first, limit, ordered, children);
        }
        if terms.len() < self.k {
            self.extend(&terms, &[], from(open.map(|open| open[0])), limit, ordered, children);
        }
    }

    fn hypothesis(&mut self, path: &[Step]) -> (Formula, Cost) {
        let found = self.priced(&self.terms(path));
        // The empty path stands for both constants.
        let truth = path.is_empty().then(|| self.priced(&[Vec::new()]));
        truth.filter(|truth| truth.1 < found.1).unwrap_or(found)
    }

    /// Local search: a beam would stop at each new term, which is wrong on many rows until it is finished.
    fn guess(&mut self, effort: usize, best: &mut Best, rng: &mut SeededRng) -> usize {
        if self.k == 1 {
            return beam(self, effort, 1, best) + beam(self, effort, 4, best);
        }
        let (mut current, mut cost, mut work) = (Vec::new(), Cost::MAX, 0);
        for round in (0..2 * effort).take_while({
            let deadline = best.deadline;
            move |_| !deadline.passed()
        }) {
            let mut terms = current.clone();
            terms.shuffle(rng);
            terms.truncate(rng.random_range(0..terms.len().max(1)));
            let caution = if round == 0 {
                1
            } else {
                *[1, 2, 4, 16, 64].choose(rng).expect("there are choices")
            };
            work += self.complete(&mut terms, caution, 1 << rng.random_range(1..6), best.deadline);
            let found = self.priced(&terms);
            if found.1 <= cost {
                (current, cost) = (terms, found.1);
            }
            best.offer(found);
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

    fn hypothesis(&mut self, path: &[Step]) -> (Formula, Cost) {
        let offer = self.offers.iter().find(|child| Some(&child.step) == path.last());
        let cost = offer.map_or(Cost::MAX, |child| child.estimate);
        if self.found.as_ref().is_none_or(|(least, _)| cost < *least) {
            self.found = Some((cost, path.to_vec()));
        }
        (Formula::constant(false), cost)
    }
}
