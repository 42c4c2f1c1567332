//! Guessing a list by simulated annealing.
//!
//! A move takes rules out and puts the best ones in, so that it can change much at once. A beam that
//! only appends rules would never put an exception before a broad rule, or one rule in place of many.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draft::{Draft, borrowed, size};
use super::offers::{Offers, Rest, Slot};
use crate::logic::{ClassRule, Label, Lit, SeededRng};
use crate::search::fit::bound::Best;
use crate::search::fit::matrix::Matrix;
use crate::search::fit::rows::Rows;
use crate::search::fit::{CONFLICT, Cost};

pub struct Annealer<'a> {
    rows: &'a Rows,
    offers: Offers<'a>,
    is_monotone: bool,
}

/// What the moves of one run share.
struct Run<'r, 'b> {
    k: usize,
    best: &'r mut Best<'b>,
    rng: &'r mut SeededRng,
}

impl<'a> Annealer<'a> {
    /// `singles` has a test for each literal.
    pub fn new(rows: &'a Rows, singles: &'a Matrix, is_monotone: bool) -> Self {
        Self { rows, offers: Offers::new(rows, singles), is_monotone }
    }

    /// The number of passes over the rows since the last call.
    pub fn take_passes(&mut self) -> usize {
        std::mem::take(&mut self.offers.passes)
    }

    /// The best list with tests of up to `k` literals that `moves` moves from `start` come by.
    pub fn run(
        &mut self,
        start: Draft,
        k: usize,
        moves: usize,
        best: &mut Best,
        rng: &mut SeededRng,
    ) -> Draft {
        let (mut current, mut found) = (start.clone(), start);
        let mut run = Run { k, best, rng };
        let heat = 0.5 * self.rows.costs.literal.max(CONFLICT) as f32;
        for left in (0..moves).rev() {
            if run.best.tick().is_err() {
                break;
            }
            let rules = self.propose(&current, &mut run);
            if rules == current.rules {
                continue;
            }
            let next = Draft::new(self.rows, rules).pruned(self.rows);
            let temperature = heat * left as f32 / moves as f32;
            let allowance = temperature * -run.rng.random::<f32>().max(f32::EPSILON).ln();
            if size(&next.rules) <= self.rows.max_size
                && next.cost <= current.cost + allowance as Cost
            {
                current = next;
                if (current.cost, size(&current.rules)) < (found.cost, size(&found.rules)) {
                    found = current.clone();
                }
            }
        }
        found
    }

    fn propose(&mut self, current: &Draft, run: &mut Run<'_, '_>) -> Vec<ClassRule> {
        let (mut rules, mut default) = (current.rules.clone(), current.default);
        // The last rule and the default can change places, which offers other moves.
        if let Some(ClassRule { test, then }) = rules.last_mut()
            && let [lit] = &mut test[..]
            && !self.is_monotone
            && run.rng.random_ratio(1, 4)
        {
            *lit = !*lit;
            std::mem::swap(then, &mut default);
        }
        let len = rules.len();
        let (at, place) = (run.rng.random_range(0..len.max(1)), run.rng.random_range(0..=len));
        let mut kind = run.rng.random::<f32>() * (1.0 + 6.0 + 4.0 + 5.0 + 2.0 + 2.0 + 1.0);
        let mut is = |weight: f32| {
            kind -= weight;
            kind < 0.0
        };
        if len == 0 || is(1.0) {
            rules.truncate(at);
            self.peel(&mut rules, run);
        } else if is(6.0) {
            self.insert(&mut rules, default, place, None, 1.0, run);
        } else if is(4.0) {
            let rule = rules.remove(at);
            rules.insert(place.min(len - 1), rule);
        } else if is(5.0) {
            let old = rules.remove(at);
            let place = if run.rng.random_ratio(2, 3) { at } else { place.min(len - 1) };
            self.insert(&mut rules, default, place, Some(old), 1.0, run);
        } else if is(2.0) {
            let end = run.rng.random_range(at..len.min(at + 4));
            rules.drain(at..=end);
            self.refill(&mut rules, default, at, end - at + 1, run);
        } else if is(2.0) {
            // A rule too bold to pay, and then exceptions to it.
            let caution = run.rng.random_range(0.1..0.7);
            self.insert(&mut rules, default, place, None, caution, run);
            for _ in 0..2 {
                let place = if run.rng.random() { place } else { run.rng.random_range(0..=place) };
                self.insert(&mut rules, default, place, None, 1.0, run);
            }
        } else {
            // One negated test may do the work of many rules about one column.
            let column = |rule: &ClassRule| self.rows.domain.column_of(rule.test[0].var());
            let (dropped, class) = (column(&rules[at]), rules[at].then);
            let is_kept = |rule: &ClassRule| rule.then != class || column(rule) != dropped;
            let place = rules[..at].iter().filter(|rule| is_kept(rule)).count();
            rules.retain(is_kept);
            self.refill(&mut rules, default, place, 2, run);
        }
        rules
    }

    /// Inserts `count` rules, each next to the others from `place` on.
    fn refill(
        &mut self,
        rules: &mut Vec<ClassRule>,
        default: Label,
        place: usize,
        count: usize,
        run: &mut Run<'_, '_>,
    ) {
        let before = rules.len();
        for _ in 0..count {
            let place = place + run.rng.random_range(0..=rules.len() - before);
            self.insert(rules, default, place, None, 1.0, run);
        }
    }

    /// Inserts a good rule at `place`. One that replaces an `old` rule keeps part of its test.
    fn insert(
        &mut self,
        rules: &mut Vec<ClassRule>,
        default: Label,
        place: usize,
        old: Option<ClassRule>,
        caution: f32,
        run: &mut Run<'_, '_>,
    ) {
        let mut term = old.map(|old| old.test).unwrap_or_default();
        let is_longer = term.len() < run.k && run.rng.random();
        let banned = (!term.is_empty() && !is_longer)
            .then(|| term.swap_remove(run.rng.random_range(0..term.len())));
        if !term.is_empty() && banned.is_some() && run.rng.random_ratio(1, 8) {
            // The shorter test may be enough.
            let all = borrowed(rules);
            let slot = Slot {
                before: &all[..place],
                rest: Rest::Rules(&all[place..], default),
                term: &term[1..],
                caution,
            };
            if let Some(offer) = self.offers.best(slot, |lit| lit == term[0]) {
                rules.insert(place, ClassRule { test: term, then: offer.class });
            }
            return;
        }
        let all = borrowed(rules);
        let (before, after) = all.split_at(place);
        let slot = Slot { before, rest: Rest::Rules(after, default), term: &term, caution };
        if let Some((rule, _)) = self.grow(slot, banned, run) {
            rules.insert(place, rule);
        }
    }

    /// Appends rules that each do better on their rows than the rest of a list is likely to.
    fn peel(&mut self, rules: &mut Vec<ClassRule>, run: &mut Run<'_, '_>) {
        let rows = self.rows;
        let hope = run.rng.random_range(0.1..1.0);
        let mut cheapest = (Cost::MAX, rules.len());
        let first = rules.len();
        while size(rules) < rows.max_size && rules.len() < cheapest.1.max(first) + 4 {
            let before = borrowed(rules);
            let passed: Vec<u64> =
                (0..rows.live.len()).map(|word| rows.kleene(&before, word).passed).collect();
            let classes = rows.classes.iter().enumerate();
            let most = classes.map(|(at, class)| rows.count(&passed, at) * class.stakes.conflict);
            let share =
                1.0 - most.max().unwrap_or(0) as f32 / rows.conflicts(&passed).max(1) as f32;
            let slot = Slot {
                before: &before,
                rest: Rest::Unknown(hope * share),
                term: &[],
                caution: 1.0,
            };
            let Some((rule, _)) = self.grow(slot, None, run) else { break };
            rules.push(rule);
            let cost = rows.costs_by_default(&borrowed(rules)).into_iter().min().unwrap_or(0);
            cheapest = cheapest.min((cost, rules.len()));
        }
        rules.truncate(cheapest.1);
    }

    /// A good rule for `slot` that has its term and more, but not `banned`; and what it changes.
    fn grow(
        &mut self,
        slot: Slot<'_>,
        banned: Option<Lit>,
        run: &mut Run<'_, '_>,
    ) -> Option<(ClassRule, f32)> {
        let (rows, mut term) = (self.rows, slot.term.to_vec());
        let mut found: Option<(ClassRule, f32)> = None;
        // Now and then half of the columns are left out, so that the same place gets other rules.
        let salt = if run.rng.random::<f32>() < 0.3 { run.rng.random::<u64>() } else { 0 };
        let column = |lit: Lit| rows.domain.column_of(lit.var()).start as u64 + 1;
        let allowed = |lit| Some(lit) != banned && column(lit).wrapping_mul(salt) >> 63 == 0;
        let longest = run.k.min(rows.domain.width() * 2).max(term.len() + 1);
        let length = if run.rng.random() {
            longest.min(term.len() + 2)
        } else {
            run.rng.random_range(term.len() + 1..=longest)
        };
        while term.len() < length && run.best.tick().is_ok() {
            // The literals to come will mend much of the harm.
            let is_last = term.len() + 1 == length;
            let boldness = if is_last { 1.0 } else { *[0.1, 0.25, 0.5, 1.0].choose(run.rng)? };
            let slot = Slot { term: &term, caution: slot.caution * boldness, ..slot };
            let Some(offer) = self.offers.best(slot, allowed) else { break };
            term.push(offer.lit);
            let change = offer.change + rows.costs.size(term.len()) as f32;
            let is_fair = boldness == 1.0;
            if found.as_ref().is_none_or(|found| change < found.1) {
                let change = if is_fair { change } else { f32::MAX };
                found = Some((ClassRule { test: term.clone(), then: offer.class }, change));
            } else {
                break;
            }
        }
        found
    }
}
