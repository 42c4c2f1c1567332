//! The steps of a proof where no cell is masked, so that a rule settles every row that it meets.

use itertools::izip;

use super::Steps;
use super::states::States;
use crate::logic::{Lit, Var, bits};
use crate::search::fit::Cost;
use crate::search::fit::bound::{Child, Step};
use crate::search::fit::matrix::Tally;

/// What the rows on each side of a test weigh.
#[derive(Clone, Copy, Default)]
struct Split {
    /// All that it holds on.
    held: Cost,
    /// The heaviest class among them, and which it is.
    right: Cost,
    class: usize,
    /// The heaviest class among the others.
    default: Cost,
}

#[derive(Default)]
pub struct Plain {
    states: States,
    /// The rows that pass the path.
    live: Vec<u64>,
    /// Rule by rule and word by word: the rows that the rule settles.
    catches: Vec<u64>,
    scratch: Vec<u64>,
    tally: Tally,
    splits: Vec<Split>,
    /// By test: what the outvoted rows that pass it weigh.
    outvoted: Vec<Cost>,
}

impl Plain {
    pub fn expand(
        &mut self,
        steps: Steps<'_>,
        path: &[Step],
        limit: Cost,
        children: &mut Vec<Child>,
    ) {
        let Steps { rows, matrix } = steps;
        let (size, price) = (steps.size(path), rows.costs.literal);
        let paid = rows.set_aside + rows.costs.size(size) + self.run(steps, path);
        let slack = limit.saturating_sub(paid + price);
        let is_last = slack <= price || size + 1 == rows.max_size;
        if is_last && !self.may_finish(steps, slack)
            || !self.states.is_new(rows, &self.live, paid, size)
            || self.has_idle_rule(steps, path)
        {
            return;
        }
        self.scratch.clone_from(&self.live);
        let total = self.split(steps);
        self.count_outvoted(steps);
        for (number, (test, split)) in matrix.tests.iter().zip(&self.splits).enumerate() {
            let (size, own_price) = (size + test.len(), rows.costs.size(test.len()));
            let settled = paid + own_price + split.held - split.right;
            // A list is no worse without a rule that cannot save its price.
            if settled >= limit || split.right <= own_price || size > rows.max_size {
                continue;
            }
            let least = settled + total - split.held - split.default;
            let outvoted = self.outvoted.get(number).unwrap_or(&0);
            // A further rule saves at most all but the outvoted rows.
            let bound = if size == rows.max_size { Cost::MAX } else { settled + outvoted + price };
            if least.min(bound) < limit && !self.has_better_cut(steps, number) {
                let step = steps.step(number, split.class);
                children.push(Child { step, estimate: least, least, bound });
            }
        }
    }

    /// Fills `live` and `catches`. Returns the cost of the conflicts.
    fn run(&mut self, Steps { rows, matrix }: Steps<'_>, path: &[Step]) -> Cost {
        let steps = Steps { rows, matrix };
        self.live.clone_from(&rows.live);
        self.scratch.clear();
        self.scratch.resize(rows.live.len(), 0);
        self.catches.clear();
        for &step in path {
            let (test, class) = steps.split(step);
            self.catches.extend(&self.live);
            for &lit in &matrix.tests[test] {
                let from = self.catches.len() - rows.live.len();
                bits::update(&mut self.catches[from..], rows.columns.shown(lit), |a, b| a & b);
            }
            let caught = &self.catches[self.catches.len() - rows.live.len()..];
            bits::update(&mut self.live, caught, |a, b| a & !b);
            let own = rows.classes[usize::from(class)].words.clone();
            for others in [0..own.start, own.end..caught.len()] {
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
            for &lit in test {
                bits::update(&mut self.scratch, rows.columns.shown(lit), |a, b| a & b);
            }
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
        let total = self.split(steps);
        self.splits.iter().any(|split| total - split.right - split.default < slack)
    }

    /// Fills `splits` for the rows in `scratch`, and returns their weight.
    fn split(&mut self, Steps { rows, matrix }: Steps<'_>) -> Cost {
        self.splits.clear();
        self.splits.resize(matrix.tests.len(), Split::default());
        let mut total = 0;
        for (class, stratum) in rows.classes.iter().enumerate() {
            if bits::is_empty(&self.scratch[stratum.words.clone()]) {
                continue;
            }
            matrix.tally(rows, &self.scratch, class, 0, &mut self.tally);
            let (Tally { counts, total: all }, each) = (&self.tally, stratum.stakes.conflict);
            total += all * each;
            for (test, split) in self.splits.iter_mut().enumerate() {
                let held = matrix.read(test, counts, *all).0 * each;
                split.held += held;
                split.class = if held > split.right { class } else { split.class };
                split.right = split.right.max(held);
                split.default = split.default.max(all * each - held);
            }
        }
        total
    }

    fn count_outvoted(&mut self, Steps { rows, matrix }: Steps<'_>) {
        self.outvoted.clear();
        bits::update(&mut self.scratch, &rows.outvoted, |a, b| a & b);
        for (class, stratum) in rows.classes.iter().enumerate() {
            if bits::is_empty(&self.scratch[stratum.words.clone()]) {
                continue;
            }
            self.outvoted.resize(matrix.tests.len(), 0);
            matrix.tally(rows, &self.scratch, class, 0, &mut self.tally);
            let Tally { counts, total } = &self.tally;
            for (test, weight) in izip!(0.., &mut self.outvoted) {
                *weight += (total - matrix.read(test, counts, *total).0) * stratum.stakes.conflict;
            }
        }
    }

    /// Whether the test is a cut, and the next cut either adds no conflict or sheds only conflicts.
    fn has_better_cut(&self, Steps { rows, matrix }: Steps<'_>, number: usize) -> bool {
        let &[lit] = &matrix.tests[number] else { return false };
        let Some(chain) = rows.domain.chain_of(lit.var()) else { return false };
        let neighbour = |is_wider: bool| {
            let at = lit.var().index();
            let at = if is_wider == lit.is_positive() { at.checked_sub(1)? } else { at + 1 };
            let cut: Lit =
                Var::from_index(chain.contains(&at).then_some(at)?).lit(lit.is_positive());
            // Single literals come first, in order.
            let mut near = number.saturating_sub(2)..matrix.tests.len().min(number + 3);
            near.find(|&other| matrix.tests[other] == [cut]).map(|other| self.splits[other])
        };
        let own = self.splits[number];
        neighbour(true).is_some_and(|wider| wider.held - wider.right == own.held - own.right)
            || neighbour(false).is_some_and(|less| less.right == own.right && less.held < own.held)
    }
}
