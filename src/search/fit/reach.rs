//! What a list of rules does to the rows. A rule's class is its place in [`Rows::classes`].

use std::borrow::Cow;

use itertools::izip;

use super::Cost;
use super::rows::Rows;
use crate::logic::{Label, Lit, bits};

/// A conjunction in which no literal fixes another, and the class that it gives.
pub type Rule<'a> = (&'a [Lit], Label);

/// The rows on which a test is 1, and those on which it is 0.
pub struct Shown<'a> {
    pub holds: Cow<'a, [u64]>,
    pub fails: Cow<'a, [u64]>,
}

/// The rows, by what some completion meets.
#[derive(Clone)]
pub struct Reach {
    /// A rule with the row's label.
    pub right: Vec<u64>,
    /// A rule with another.
    pub wrong: Vec<u64>,
    /// No rule. It may lack rows that are in both of the others.
    pub passed: Vec<u64>,
}

impl Reach {
    /// Adds a rule after the others, as if its test could go either way wherever it is masked.
    pub fn append(&mut self, rows: &Rows, test: &Shown<'_>, class: Label) {
        for (words, is_right) in rows.around(class) {
            let met = if is_right { &mut self.right } else { &mut self.wrong };
            let (passed, fails) = (&self.passed[words.clone()], &test.fails[words.clone()]);
            izip!(&mut met[words], passed, fails)
                .for_each(|(met, passed, fails)| *met |= passed & !fails);
        }
        bits::update(&mut self.passed, &test.holds, |passed, holds| passed & !holds);
    }

    /// The same, before the others.
    pub fn prepend(&mut self, rows: &Rows, test: &Shown<'_>, class: Label) {
        for set in [&mut self.right, &mut self.wrong, &mut self.passed] {
            bits::update(set, &test.holds, |set, holds| set & !holds);
        }
        for (words, is_right) in rows.around(class) {
            let met = if is_right { &mut self.right } else { &mut self.wrong };
            let (live, fails) = (&rows.live[words.clone()], &test.fails[words.clone()]);
            izip!(&mut met[words], live, fails)
                .for_each(|(met, live, fails)| *met |= live & !fails);
        }
    }

    /// With `class` as the default.
    pub fn end(mut self, rows: &Rows, class: Label) -> Self {
        self.append(rows, &rows.shown(&[]), class);
        self
    }

    /// With further rules, whose own reach is `rest`.
    pub fn join(mut self, rest: &Self) -> Self {
        for (met, more) in [(&mut self.right, &rest.right), (&mut self.wrong, &rest.wrong)] {
            izip!(met, &self.passed, more).for_each(|(met, passed, more)| *met |= passed & more);
        }
        bits::update(&mut self.passed, &rest.passed, |a, b| a & b);
        self
    }

    /// What the rows cost, once none passes.
    pub fn cost(&self, rows: &Rows) -> Cost {
        let mut cost = 0;
        charge(rows, self, &mut |[missed, _]| cost += missed);
        cost
    }
}

/// Tells `visit` what the rows of each class cost if another class is the default, and if it is.
#[multiversion::multiversion(targets("x86_64+popcnt"))]
fn charge(rows: &Rows, reach: &Reach, visit: &mut dyn FnMut([Cost; 2])) {
    for stratum in &rows.classes {
        let sets =
            [&reach.right, &reach.wrong, &reach.passed].map(|set| &set[stratum.words.clone()]);
        let (mut conflicts, mut abstentions) = ([0; 2], [0; 2]);
        for (right, wrong, passed, shift) in
            izip!(sets[0], sets[1], sets[2], &rows.shifts[stratum.words.clone()])
        {
            let weigh = |members: u64| Cost::from(members.count_ones()) << shift;
            for (at, (right, wrong)) in
                [(*right, wrong | passed), (right | passed, *wrong)].into_iter().enumerate()
            {
                conflicts[at] += weigh(wrong & !right);
                abstentions[at] += if rows.complete { 0 } else { weigh(wrong & right) };
            }
        }
        let stakes = stratum.stakes;
        visit(
            [0, 1].map(|at| conflicts[at] * stakes.conflict + abstentions[at] * stakes.abstention),
        );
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

    /// The same for all words.
    pub fn shown(&self, term: &[Lit]) -> Shown<'_> {
        let Some((&first, others)) = term.split_first() else {
            return Shown { holds: (&self.live).into(), fails: vec![0; self.live.len()].into() };
        };
        let [mut holds, mut fails] = [first, !first].map(|lit| Cow::from(self.columns.shown(lit)));
        for &lit in others {
            bits::update(holds.to_mut(), self.columns.shown(lit), |a, b| a & b);
            bits::update(fails.to_mut(), self.columns.shown(!lit), |a, b| a | b);
        }
        Shown { holds, fails }
    }

    /// The reach of `rules` if each masked test could go either way, whatever the others do.
    pub fn kleene(&self, rules: &[Rule<'_>]) -> Reach {
        let none = vec![0; self.live.len()];
        let mut reach = Reach { right: none.clone(), wrong: none, passed: self.live.clone() };
        rules.iter().for_each(|&(test, class)| reach.append(self, &self.shown(test), class));
        reach
    }

    /// The cost of `rules`, which have this `reach`, with each class as the default.
    pub fn costs_by_default(&self, rules: &[Rule<'_>], reach: &Reach) -> Vec<Cost> {
        let size = rules.iter().map(|(test, _)| test.len()).sum();
        let mut charges = Vec::with_capacity(self.classes.len());
        charge(self, reach, &mut |charge| charges.push(charge));
        let all_missed: Cost = charges.iter().map(|[missed, _]| missed).sum();
        let total = self.set_aside + self.costs.size(size) + all_missed;
        charges.iter().map(|[missed, hit]| total - missed + hit).collect()
    }
}
