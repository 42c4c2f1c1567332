//! The exact reach of a list, where masked tests depend on each other through a shared column.

use itertools::{Itertools, izip};

use super::reach::{Reach, Rule, Shown};
use super::rows::Rows;
use crate::logic::Lit;

impl Rows {
    /// The exact reach of `rules`.
    pub fn reach(&self, rules: &[Rule<'_>]) -> Reach {
        self.reach_within(rules, usize::MAX).expect("there is no limit")
    }

    /// The same, unless some word of rows takes more than `branches` branches.
    pub fn reach_within(&self, rules: &[Rule<'_>], branches: usize) -> Option<Reach> {
        let (mut reach, tangled) = (self.kleene(rules), self.tangled(rules));
        if tangled.len() < 2 {
            return Some(reach);
        }
        // Only rows on which two tangled tests are masked can have less reach than it seems.
        let mut masked = vec![(0, 0); self.live.len()];
        for Shown { holds, fails } in tangled.into_iter().map(|test| self.shown(test)) {
            for ((once, twice), holds, fails) in izip!(&mut masked, &*holds, &*fails) {
                *twice |= *once & !holds & !fails;
                *once |= !holds & !fails;
            }
        }
        let (Reach { right, wrong, passed }, mut known) = (&mut reach, Vec::new());
        for (word, (_, twice), right, wrong, passed) in izip!(0.., masked, right, wrong, passed) {
            let doubtful = twice & (*right & *wrong | *passed);
            let most = [*wrong, *right, *passed];
            let met = most.map(|rows| rows & !doubtful);
            let mut walk = Walk { rows: self, word, known: &mut known, met, most, branches };
            walk.follow(rules, doubtful)?;
            [*wrong, *right, *passed] = walk.met;
        }
        Some(reach)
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
}

/// A search through the completions of one word of rows.
struct Walk<'a> {
    rows: &'a Rows,
    word: usize,
    /// The literals of this branch.
    known: &'a mut Vec<Lit>,
    /// The rows that have met a wrong rule, a right one, and none.
    met: [u64; 3],
    /// Those that may.
    most: [u64; 3],
    branches: usize,
}

impl Walk<'_> {
    /// Adds the rows `open` to `met`. A masked cell takes both branches.
    fn follow(&mut self, mut rules: &[Rule<'_>], mut open: u64) -> Option<()> {
        let (rows, word, depth) = (self.rows, self.word, self.known.len());
        self.branches = self.branches.checked_sub(1)?;
        while let Some((&(test, class), rest)) = rules.split_first().filter(|_| open != 0) {
            let value = |lit| rows.domain.implied(self.known, lit);
            let shown = |lit| rows.columns.shown(lit)[word];
            let may_hold = test.iter().fold(open, |open, &lit| open & !shown(!lit));
            let is_open = |&&lit: &&Lit| open & !shown(lit) != 0 && value(lit).is_none();
            if may_hold == 0 || test.iter().any(|&lit| value(lit) == Some(false)) {
                rules = rest;
            } else if let Some(&lit) = test.iter().find(is_open) {
                // The rows on which the test fails anyway need no branch.
                self.known.push(lit);
                self.follow(rules, may_hold)?;
                self.known.pop();
                open &= !self.done();
                if open & !may_hold != 0 {
                    self.follow(rest, open & !may_hold)?;
                }
                self.known.push(!lit);
                open &= may_hold & !shown(lit);
            } else {
                self.met[usize::from(class == rows.class_of[word])] |= std::mem::take(&mut open);
            }
        }
        self.met[2] |= open;
        self.known.truncate(depth);
        Some(())
    }

    /// The rows about which there is nothing more to learn.
    fn done(&self) -> u64 {
        let missing = izip!(self.met, self.most).fold(0, |all, (met, most)| all | most & !met);
        !missing | self.met[0] & self.met[1]
    }
}
