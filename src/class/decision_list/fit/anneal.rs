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
use crate::search::fit::rows::Rows;
use crate::search::fit::{CONFLICT, Cost};

/// The first temperature, in prices of a literal.
const HEAT: f32 = 0.4;

/// How many rules in a row may gain nothing before a new tail ends.
const PATIENCE: usize = 4;

/// How much the harm of a test may count while more literals are to come, which will mend some of it.
const CAUTIONS: [f32; 4] = [0.1, 0.25, 0.5, 1.0];

#[derive(Clone, Copy)]
enum Move {
    Insert,
    /// Changes, adds or drops a literal of a rule.
    Amend,
    Shift,
    /// Replaces a few neighbouring rules.
    Patch,
    /// Inserts a rule too bold to pay, and then exceptions to it.
    Dare,
    /// Replaces the rules about one column that give one class, since one negated test may do their work.
    Gather,
    /// Replaces a rule and all that follow it.
    Regrow,
}

/// Each move, and how often it is tried.
const MOVES: [(Move, u32); 7] = [
    (Move::Insert, 7),
    (Move::Amend, 9),
    (Move::Shift, 5),
    (Move::Patch, 2),
    (Move::Dare, 1),
    (Move::Gather, 1),
    (Move::Regrow, 1),
];

/// One run, among the lists with tests of up to `k` literals.
pub struct Annealer<'r, 'a, 'b> {
    pub rows: &'a Rows,
    pub offers: &'r mut Offers<'a>,
    pub k: usize,
    pub is_monotone: bool,
    pub best: &'r mut Best<'b>,
    pub rng: &'r mut SeededRng,
}

impl Annealer<'_, '_, '_> {
    /// The best list that `moves` moves from `start` come by.
    pub fn run(mut self, start: Draft, moves: usize) -> Draft {
        let (rows, mut current, mut found) = (self.rows, start.clone(), start);
        let heat = HEAT * rows.costs.literal.max(CONFLICT) as f32;
        for left in (0..moves).rev() {
            if self.best.tick().is_err() {
                break;
            }
            let rules = self.propose(&current);
            if rules == current.rules {
                continue;
            }
            let next = Draft::new(rows, rules).pruned(rows);
            // Each further step is half as likely. A logarithm could differ between machines.
            let steps = self.rng.random::<u32>().leading_zeros() as f32 + self.rng.random::<f32>();
            let allowance = (steps * heat * left as f32 / moves as f32) as Cost;
            if size(&next.rules) <= rows.max_size && next.cost <= current.cost + allowance {
                current = next;
                if (current.cost, size(&current.rules)) < (found.cost, size(&found.rules)) {
                    found = current.clone();
                    self.best.offer((found.hypothesis(rows), found.cost));
                }
            }
        }
        found
    }

    fn propose(&mut self, current: &Draft) -> Vec<ClassRule> {
        let (mut list, mut default) = (current.rules.clone(), current.default);
        let (rules, len) = (&mut list, current.rules.len());
        // The last rule and the default can change places, which offers other moves.
        if let Some(ClassRule { test, then }) = rules.last_mut()
            && let [lit] = &mut test[..]
            && !self.is_monotone
            && self.rng.random_ratio(1, 4)
        {
            *lit = !*lit;
            std::mem::swap(then, &mut default);
        }
        let (at, place) = (self.rng.random_range(0..len.max(1)), self.rng.random_range(0..=len));
        let chosen = MOVES.choose_weighted(self.rng, |&(_, weight)| weight).ok();
        match chosen.filter(|_| len > 0).map_or(Move::Regrow, |&(chosen, _)| chosen) {
            Move::Insert => self.insert(rules, default, place, Wish::ANY),
            Move::Amend => {
                let place = if self.rng.random_ratio(2, 3) { at } else { place.min(len - 1) };
                let old = rules.remove(at);
                self.amend(rules, default, place, old);
            }
            Move::Shift => {
                let rule = rules.remove(at);
                rules.insert(place.min(len - 1), rule);
            }
            Move::Patch => {
                let count = self.rng.random_range(1..=4).min(len - at);
                rules.drain(at..at + count);
                self.refill(rules, default, at, count);
            }
            Move::Dare => {
                let caution = self.rng.random_range(0.1..0.7);
                self.insert(rules, default, place, Wish { caution, ..Wish::ANY });
                for _ in 0..2 {
                    let earlier = self.rng.random_range(0..=place);
                    let place = if self.rng.random() { place } else { earlier };
                    self.insert(rules, default, place, Wish::ANY);
                }
            }
            Move::Gather => {
                let column = |rule: &ClassRule| self.rows.domain.column_of(rule.test[0].var());
                let (dropped, class) = (column(&rules[at]), rules[at].then);
                let is_kept = |rule: &ClassRule| rule.then != class || column(rule) != dropped;
                let place = rules[..at].iter().filter(|rule| is_kept(rule)).count();
                rules.retain(is_kept);
                self.refill(rules, default, place, 2);
            }
            Move::Regrow => {
                rules.truncate(at);
                self.peel(rules);
            }
        }
        list
    }

    fn amend(
        &mut self,
        rules: &mut Vec<ClassRule>,
        default: Label,
        place: usize,
        mut old: ClassRule,
    ) {
        let keeps_all = old.test.len() < self.k && self.rng.random();
        let at = self.rng.random_range(0..old.test.len());
        let banned = (!keeps_all).then(|| old.test.swap_remove(at));
        if !old.test.is_empty() && !keeps_all && self.rng.random_ratio(1, 6) {
            rules.insert(place, old);
        } else {
            self.insert(rules, default, place, Wish { term: &old.test, banned, ..Wish::ANY });
        }
    }

    /// Inserts `count` rules, each next to the others from `place` on.
    fn refill(&mut self, rules: &mut Vec<ClassRule>, default: Label, place: usize, count: usize) {
        let before = rules.len();
        for _ in 0..count {
            let place = place + self.rng.random_range(0..=rules.len() - before);
            self.insert(rules, default, place, Wish::ANY);
        }
    }

    fn insert(&mut self, rules: &mut Vec<ClassRule>, default: Label, place: usize, wish: Wish<'_>) {
        let (all, Wish { term, banned, caution }) = (borrowed(rules), wish);
        let (before, after) = all.split_at(place);
        let slot = Slot { before, rest: Rest::Rules(after, default), term, caution };
        if let Some(rule) = self.grow(slot, banned) {
            rules.insert(place, rule);
        }
    }

    /// Appends rules that each do better on their rows than the rest of a list is likely to.
    fn peel(&mut self, rules: &mut Vec<ClassRule>) {
        let (rows, hope) = (self.rows, self.rng.random_range(0.1..1.0));
        let mut cheapest = (Cost::MAX, rules.len());
        while size(rules) < rows.max_size && rules.len() < cheapest.1 + PATIENCE {
            let before = borrowed(rules);
            let passed = rows.kleene(&before).passed;
            let classes = rows.classes.iter().enumerate();
            let weights =
                classes.map(|(at, class)| rows.count(&passed, at) * class.stakes.conflict);
            let (all, most) = weights.fold((1, 0), |(all, most), w| (all + w, w.max(most)));
            let rest = Rest::Unknown(hope * (1.0 - most as f32 / all as f32));
            let slot = Slot { before: &before, rest, term: &[], caution: 1.0 };
            let Some(rule) = self.grow(slot, None) else { break };
            rules.push(rule);
            cheapest = cheapest.min((Draft::new(rows, rules.clone()).cost, rules.len()));
        }
        rules.truncate(cheapest.1);
    }

    /// A good rule for `slot` that has its term and more, but not `banned`.
    fn grow(&mut self, slot: Slot<'_>, banned: Option<Lit>) -> Option<ClassRule> {
        let (rows, mut test) = (self.rows, slot.term.to_vec());
        // Now and then half of the columns are left out, so that the same place gets other rules.
        let salt = if self.rng.random_ratio(1, 3) { self.rng.random::<u64>() } else { 0 };
        let column = |lit: Lit| rows.domain.column_of(lit.var()).start as u64 + 1;
        let allowed = |lit| Some(lit) != banned && column(lit).wrapping_mul(salt) >> 63 == 0;
        let longest = self.k.max(test.len() + 1);
        let any_length = self.rng.random_range(test.len() + 1..=longest);
        let length = if self.rng.random() { longest.min(test.len() + 2) } else { any_length };
        let (mut found, mut least) = (None, f32::MAX);
        while test.len() < length && self.best.tick().is_ok() {
            let caution =
                if test.len() + 1 == length { 1.0 } else { *CAUTIONS.choose(self.rng)? };
            let slot = Slot { term: &test, caution: slot.caution * caution, ..slot };
            let Some(offer) = self.offers.best(slot, allowed) else { break };
            test.push(offer.lit);
            let change = offer.change + rows.costs.size(test.len()) as f32;
            if change >= least {
                break;
            }
            least = if caution < 1.0 { f32::MAX } else { change };
            found = Some(ClassRule { test: test.clone(), then: offer.class });
        }
        found
    }
}

/// What a move wants of a new rule.
#[derive(Clone, Copy)]
struct Wish<'a> {
    /// Literals that its test must have.
    term: &'a [Lit],
    /// One that it must not.
    banned: Option<Lit>,
    /// See [`Slot::caution`].
    caution: f32,
}

impl Wish<'_> {
    const ANY: Self = Self { term: &[], banned: None, caution: 1.0 };
}
