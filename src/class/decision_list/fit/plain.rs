//! The steps of a proof by tests that no row masks, so that a rule settles every row that it meets.

use std::cmp::Reverse;

use super::Steps;
use super::splits::{Split, Splits};
use super::states::States;
use crate::logic::{Lit, Var, bits};
use crate::search::fit::Cost;
use crate::search::fit::bound::{Child, Step};
use crate::search::fit::rows::Rows;

/// The most rules that each is compared with.
const MAX_RIVALS: usize = 48;

#[derive(Default)]
pub struct Plain {
    states: States,
    /// The rows that pass the path.
    live: Vec<u64>,
    /// Rule by rule and word by word: the rows that the rule settles.
    catches: Vec<u64>,
    scratch: Vec<u64>,
    splits: Splits,
    /// Of the outvoted rows that pass the path.
    outvoted: Splits,
    /// The rules that a longer list may have next, with the numbers of their tests.
    candidates: Vec<(usize, Split, Child)>,
    /// The first of them that no other beats.
    rivals: Vec<(usize, Split)>,
}

impl Plain {
    /// Lists the plain steps after a `path` of plain ones. Returns false if no step need follow it.
    pub fn expand(
        &mut self,
        steps: Steps<'_>,
        path: &[Step],
        limit: Cost,
        children: &mut Vec<Child>,
    ) -> bool {
        let Steps { rows, matrix, .. } = steps;
        let (size, price) = (steps.size(path), rows.costs.literal);
        let paid = rows.set_aside + rows.costs.size(size) + self.run(steps, path);
        if !self.states.is_new(rows, &self.live, paid, size) || self.has_idle_rule(steps, path) {
            return false;
        }
        let slack = limit.saturating_sub(paid + price);
        if (slack <= price || size + 1 == rows.max_size) && !self.may_finish(steps, slack) {
            return false;
        }
        self.splits.count(steps, &self.live);
        self.scratch.clone_from(&self.live);
        bits::update(&mut self.scratch, &rows.outvoted, |a, b| a & b);
        self.outvoted.count(steps, &self.scratch);
        let with_one_rule = paid + price + self.splits.least_loss(steps);

        self.candidates.clear();
        for (number, test) in
            matrix.tests.iter().enumerate().filter(|&(number, _)| steps.is_plain(number))
        {
            let (split, own_price) = (self.splits.of(steps, number), rows.costs.size(test.len()));
            let settled = paid + own_price + split.conflicts();
            // A list is no worse without a rule that cannot save its price.
            if settled >= limit || split.right <= own_price || size + test.len() > rows.max_size {
                continue;
            }
            let least = settled + self.splits.total - split.held - split.default;
            let floor = settled + self.outvoted.total - self.outvoted.of(steps, number).held;
            // Before a last rule, this one saves no more than the rows that it gets right.
            let one_more =
                (floor + price).max((with_one_rule + own_price).saturating_sub(split.right));
            let bound = match rows.max_size - size - test.len() {
                0 => Cost::MAX,
                1 => one_more,
                _ => one_more.min(floor + 2 * price),
            };
            if least.min(bound) < limit && !self.has_better_cut(steps, number) {
                let step = steps.step(number, self.splits.class(steps, number));
                self.candidates.push((
                    number,
                    split,
                    Child { step, estimate: least, least, bound },
                ));
            }
        }
        self.keep_unbeaten(steps, paid, size, children);
        true
    }

    /// A rule beats another if it loses no more, even counting all rows that only the other settles.
    fn keep_unbeaten(
        &mut self,
        steps: Steps<'_>,
        paid: Cost,
        size: usize,
        children: &mut Vec<Child>,
    ) {
        let Steps { rows, matrix, .. } = steps;
        self.candidates.sort_unstable_by_key(|&(test, split, _)| {
            (split.conflicts(), Reverse(split.held), test)
        });
        self.rivals.clear();
        self.catches.clear();
        let words = self.live.len();
        for &(test, split, child) in &self.candidates {
            self.scratch.clone_from(&self.live);
            narrow(rows, &mut self.scratch, &matrix.tests[test]);
            let beats = |&(&(other, rival), caught): &(&(usize, Split), &[u64])| {
                let lead = split.conflicts() - rival.conflicts();
                split.held <= rival.held + lead
                    && matrix.tests[other].len() <= matrix.tests[test].len()
                    && is_within(rows, &self.scratch, caught, lead)
            };
            if let Some((&(_, rival), _)) =
                self.rivals.iter().zip(self.catches.chunks(words)).find(beats)
            {
                // Other orders of these rules are beaten too. After a tie, the rival could be one of them.
                if (rival.held, rival.right) != (split.held, split.right) {
                    let length = matrix.tests[test].len();
                    let paid = paid + rows.costs.size(length) + split.conflicts();
                    bits::update(&mut self.scratch, &self.live, |caught, live| live & !caught);
                    self.states.is_new(rows, &self.scratch, paid, size + length);
                }
                continue;
            }
            children.push(child);
            if self.rivals.len() < MAX_RIVALS {
                self.rivals.push((test, split));
                self.catches.extend(&self.scratch);
            }
        }
    }

    /// Fills `live` and `catches`. Returns the cost of the conflicts.
    fn run(&mut self, steps: Steps<'_>, path: &[Step]) -> Cost {
        let Steps { rows, matrix, .. } = steps;
        self.live.clone_from(&rows.live);
        self.scratch.clear();
        self.scratch.resize(rows.live.len(), 0);
        self.catches.clear();
        for &step in path {
            let (test, class) = steps.split(step);
            self.catches.extend(&self.live);
            let from = self.catches.len() - rows.live.len();
            let caught = &mut self.catches[from..];
            narrow(rows, caught, &matrix.tests[test]);
            bits::update(&mut self.live, caught, |a, b| a & !b);
            for (others, _) in rows.around(class).into_iter().filter(|(_, is_own)| !is_own) {
                bits::update(&mut self.scratch[others.clone()], &caught[others], |a, b| a | b);
            }
        }
        rows.conflicts(&self.scratch)
    }

    /// Whether an earlier rule fails to save its price, given what the later ones would do to its rows.
    fn has_idle_rule(&mut self, steps: Steps<'_>, path: &[Step]) -> bool {
        let (rows, words) = (steps.rows, self.live.len());
        // The rows that the rules after this one get right.
        let mut later = vec![0; words];
        for (at, &step) in path.iter().enumerate().rev() {
            let (test, class) = steps.split(step);
            let (test, caught) = (&steps.matrix.tests[test], &self.catches[at * words..][..words]);
            let own = &rows.classes[usize::from(class)];
            self.scratch.copy_from_slice(caught);
            bits::update(&mut self.scratch, &later, |a, b| a & b);
            let with = rows.count(caught, class.into()) * own.stakes.conflict;
            if with <= rows.conflicts(&self.scratch) + rows.costs.size(test.len()) {
                return true;
            }
            self.scratch.fill(u64::MAX);
            narrow(rows, &mut self.scratch, test);
            bits::update(&mut later, &self.scratch, |a, b| a & !b);
            let words = own.words.clone();
            bits::update(&mut later[words.clone()], &self.scratch[words], |a, b| a | b);
        }
        false
    }

    /// Whether one rule and a default may lose less than `slack`. A few rows mostly show that none does.
    fn may_finish(&mut self, steps: Steps<'_>, slack: Cost) -> bool {
        let rows = steps.rows;
        self.scratch.fill(0);
        let mut taken = 0;
        for class in &rows.classes {
            let mut weight = 0;
            for word in class.words.clone().rev() {
                if weight / 8 > slack {
                    break;
                }
                self.scratch[word] = self.live[word];
                weight += rows.weigh(word, self.live[word]) * class.stakes.conflict;
                taken += 1;
            }
        }
        if 2 * taken > self.live.len() {
            return true;
        }
        self.splits.count(steps, &self.scratch);
        self.splits.least_loss(steps) < slack
    }

    /// Whether the test is a cut, and the next cut either adds no conflict or sheds only conflicts.
    fn has_better_cut(&self, steps: Steps<'_>, number: usize) -> bool {
        let Steps { rows, matrix, .. } = steps;
        let &[lit] = &matrix.tests[number] else { return false };
        let Some(chain) = rows.domain.chain_of(lit.var()) else { return false };
        let neighbour = |is_wider: bool| {
            let at = lit.var().index();
            let at = if is_wider == lit.is_positive() { at.checked_sub(1)? } else { at + 1 };
            let cut: Lit =
                Var::from_index(chain.contains(&at).then_some(at)?).lit(lit.is_positive());
            // Single literals come first, in order.
            let mut near = number.saturating_sub(2)..matrix.tests.len().min(number + 3);
            near.find(|&other| matrix.tests[other] == [cut])
                .map(|other| self.splits.of(steps, other))
        };
        let own = self.splits.of(steps, number);
        neighbour(true).is_some_and(|wider| wider.conflicts() == own.conflicts())
            || neighbour(false).is_some_and(|less| less.right == own.right && less.held < own.held)
    }
}

/// Keeps the rows of `set` on which `test` holds.
fn narrow(rows: &Rows, set: &mut [u64], test: &[Lit]) {
    test.iter().for_each(|&lit| bits::update(set, rows.columns.shown(lit), |a, b| a & b));
}

/// Whether the rows of `set` outside `other` weigh at most `spare`.
#[multiversion::multiversion(targets("x86_64+popcnt"))]
fn is_within(rows: &Rows, set: &[u64], other: &[u64], spare: Cost) -> bool {
    let mut outside = 0;
    for class in &rows.classes {
        for word in class.words.clone() {
            outside += rows.weigh(word, set[word] & !other[word]) * class.stakes.conflict;
            if outside > spare {
                return false;
            }
        }
    }
    true
}
