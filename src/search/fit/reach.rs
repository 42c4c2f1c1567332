//! What a list of rules does to the rows. A rule's class is its place in [`Rows::classes`].

use itertools::Itertools;

use super::Cost;
use super::rows::Rows;
use crate::logic::{Label, Lit};

/// A conjunction in which no literal fixes another, and the class that it gives.
pub type Rule<'a> = (&'a [Lit], Label);

/// The rows of one word, by what some completion meets.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    /// A rule with the row's label.
    pub right: u64,
    /// A rule with another.
    pub wrong: u64,
    /// No rule. It may lack rows that are in both of the others.
    pub passed: u64,
}

impl Reach {
    /// Before the first rule.
    #[inline]
    pub fn start(rows: u64) -> Self {
        Self { right: 0, wrong: 0, passed: rows }
    }

    /// After a rule that holds on the rows `sure`, and may on the rows `unsure`.
    #[inline]
    pub fn then(self, (sure, unsure): (u64, u64), is_right: bool) -> Self {
        let fires = self.passed & (sure | unsure);
        let (right, wrong) = if is_right { (fires, 0) } else { (0, fires) };
        Self { right: self.right | right, wrong: self.wrong | wrong, passed: self.passed & !sure }
    }

    /// After further rules, whose own reach is `rest`.
    #[inline]
    pub fn join(self, rest: Self) -> Self {
        let [right, wrong, passed] = [rest.right, rest.wrong, rest.passed].map(|r| r & self.passed);
        Self { right: self.right | right, wrong: self.wrong | wrong, passed }
    }

    /// After the default.
    #[inline]
    pub fn end(self, is_right: bool) -> Self {
        self.then((u64::MAX, 0), is_right)
    }
}

impl Rows {
    /// The rows of `word` on which `term` is 1, and those on which it is `*`.
    #[inline]
    pub fn term(&self, term: &[Lit], word: usize) -> (u64, u64) {
        let shown = |lit| self.columns.shown(lit)[word];
        let sure = term.iter().fold(u64::MAX, |rows, &lit| rows & shown(lit));
        let unsure = || term.iter().fold(!sure, |rows, &lit| rows & !shown(!lit));
        (sure, if self.complete { 0 } else { unsure() })
    }

    /// The reach of `rules` on `word` if each masked test could go either way, whatever the others do.
    #[inline]
    pub fn kleene(&self, rules: &[Rule<'_>], word: usize) -> Reach {
        rules.iter().fold(Reach::start(self.live[word]), |reach, &(test, class)| {
            reach.then(self.term(test, word), class == self.class_of[word])
        })
    }

    /// The exact reach of `rules` on each word.
    pub fn reach(&self, rules: &[Rule<'_>]) -> impl Iterator<Item = Reach> {
        let (tangled, mut known) = (self.tangled(rules), Vec::new());
        (0..self.live.len()).map(move |word| {
            let rough = self.kleene(rules, word);
            // Only rows on which two tangled tests are masked can have less reach than it seems.
            let (mut once, mut twice) = (0, 0);
            for test in &tangled {
                let unsure = self.term(test, word).1;
                (once, twice) = (once | unsure, twice | once & unsure);
            }
            let Reach { right, wrong, passed } = rough;
            let doubtful = twice & (right & wrong | passed);
            let [right, wrong, passed] = [right, wrong, passed].map(|rows| rows & !doubtful);
            let mut reach = Reach { right, wrong, passed };
            self.follow(rules, word, doubtful, &mut known, &mut reach);
            reach
        })
    }

    /// The tests whose outcomes on a masked row may depend on each other.
    fn tangled<'a>(&self, rules: &[Rule<'a>]) -> Vec<&'a [Lit]> {
        if self.complete {
            return Vec::new();
        }
        // Single literals can each be the first to hold, unless the failure of earlier ones fixes them.
        let mut failed = Vec::new();
        let is_open = |&(test, _): &Rule<'_>| {
            let is_open = matches!(test, &[lit] if self.domain.implied(&failed, lit).is_none());
            failed.extend(test.first().map(|&lit| !lit));
            is_open
        };
        if rules.iter().all(is_open) {
            return Vec::new();
        }
        let column = |lit: &Lit| self.domain.column_of(lit.var()).start;
        let columns = rules.iter().flat_map(|rule| rule.0).map(column).sorted_unstable();
        let shared = columns.tuple_windows().filter(|(a, b)| a == b).map(|(a, _)| a).collect_vec();
        let tests = rules.iter().map(|rule| rule.0);
        tests.filter(|test| test.iter().any(|lit| shared.contains(&column(lit)))).collect()
    }

    /// Adds `rows` of `word` to `reach`, given the literals `known`. A masked cell takes both branches.
    fn follow(
        &self,
        mut rules: &[Rule<'_>],
        word: usize,
        mut rows: u64,
        known: &mut Vec<Lit>,
        reach: &mut Reach,
    ) {
        let depth = known.len();
        while let Some((&(test, class), rest)) = rules.split_first().filter(|_| rows != 0) {
            let value = |lit| self.domain.implied(known, lit);
            let (sure, unsure) = self.term(test, word);
            if rows & (sure | unsure) == 0 || test.iter().any(|&lit| value(lit) == Some(false)) {
                rules = rest;
            } else if let Some(&lit) =
                test.iter().find(|&&lit| rows & !sure != 0 && value(lit).is_none())
            {
                known.push(lit);
                self.follow(rules, word, rows & !self.columns.shown(!lit)[word], known, reach);
                *known.last_mut().expect("it was just pushed") = !lit;
                rows &= !self.columns.shown(lit)[word] & !(reach.right & reach.wrong);
            } else if class == self.class_of[word] {
                reach.right |= std::mem::take(&mut rows);
            } else {
                reach.wrong |= std::mem::take(&mut rows);
            }
        }
        reach.passed |= rows;
        known.truncate(depth);
    }

    /// What the rows of `word` cost, once none passes.
    #[inline]
    pub fn charge(&self, word: usize, Reach { right, wrong, .. }: Reach) -> Cost {
        let stakes = self.classes[usize::from(self.class_of[word])].stakes;
        self.weigh(word, wrong & !right) * stakes.conflict
            + self.weigh(word, wrong & right) * stakes.abstention
    }

    /// The exact cost of `rules` with each class as the default.
    pub fn costs_by_default(&self, rules: &[Rule<'_>]) -> Vec<Cost> {
        let size = rules.iter().map(|(test, _)| test.len()).sum();
        // By class: what its rows cost if it is not the default, and if it is.
        let mut charges = vec![[0; 2]; self.classes.len()];
        for (word, reach) in self.reach(rules).enumerate() {
            let [missed, hit] = &mut charges[usize::from(self.class_of[word])];
            *missed += self.charge(word, reach.end(false));
            *hit += self.charge(word, reach.end(true));
        }
        let all_missed: Cost = charges.iter().map(|[missed, _]| missed).sum();
        let total = self.set_aside + self.costs.size(size) + all_missed;
        charges.iter().map(|[missed, hit]| total - missed + hit).collect()
    }
}
