//! Decision lists, a rule at a time. A step is twice the number of its test, plus its decision.
//!
//! A rule whose test is masked may fire, and the row also goes on. With one literal a test that
//! is exact, since no rule tests what the earlier ones have fixed. Longer tests can exclude each
//! other, so there the counts only bound what one more rule does, and each path is followed exactly.

use crate::error::Result;
use crate::logic::{DecisionList, Formula, Lit};
use crate::run::Deadline;
use crate::search::fit::bound::{Child, Space, Step};
use crate::search::fit::matrix::{Matrix, Tally};
use crate::search::fit::rows::Rows;
use crate::search::fit::{CONFLICT, Cost};

/// Rows that pass every rule so far, by what those rules may have said about them.
const NOTHING: usize = 0;
const RIGHT: usize = 1;
const WRONG: usize = 2;
/// Rows that are settled.
const CONFLICTS: usize = 3;
const ABSTENTIONS: usize = 4;

pub struct List<'a> {
    rows: &'a Rows,
    matrix: Matrix,
    exact: bool,
    sets: [Vec<u64>; 5],
    tallies: [[Tally; 2]; 3],
}

impl<'a> List<'a> {
    pub fn new(rows: &'a Rows, k: usize, sign: Option<bool>, deadline: Deadline) -> Result<Self> {
        let matrix = Matrix::new(rows, &rows.literals(sign), k, deadline)?;
        let sets = std::array::from_fn(|_| rows.live.clone());
        Ok(Self { rows, matrix, exact: k <= 1 || rows.complete, sets, tallies: Default::default() })
    }

    fn rule(&self, step: Step) -> (&[Lit], bool) {
        (&self.matrix.tests[step as usize / 2], step % 2 == 1)
    }

    /// Sorts the rows into `sets`.
    fn run(&mut self, path: &[Step]) {
        let mut sets = std::mem::take(&mut self.sets);
        let mut store = |word: usize, [zero, one, passed]: [u64; 3]| {
            let (right, wrong) = if self.rows.label(word) { (one, zero) } else { (zero, one) };
            sets[NOTHING][word] = passed & !right & !wrong;
            sets[RIGHT][word] = passed & right & !wrong;
            sets[WRONG][word] = passed & !right & wrong;
            sets[CONFLICTS][word] = !passed & !right & wrong;
            sets[ABSTENTIONS][word] = right & wrong;
        };
        if self.exact {
            for (word, &live) in self.rows.live.iter().enumerate() {
                let mut reached = [0, 0, live];
                for &step in path {
                    let (sure, unsure) = self.matrix.get(step as usize / 2, word);
                    reached[step as usize % 2] |= reached[2] & (sure | unsure);
                    reached[2] &= !sure;
                }
                store(word, reached);
            }
        } else {
            let rules: Vec<_> = path.iter().map(|&step| self.rule(step)).collect();
            self.rows.reach(&rules).enumerate().for_each(|(word, reached)| store(word, reached));
        }
        self.sets = sets;
    }
}

impl Space for List<'_> {
    fn expand(&mut self, path: &[Step], limit: Cost, _: bool, children: &mut Vec<Child>) {
        self.run(path);
        let (rows, costs) = (self.rows, self.rows.costs);
        for (set, tallies) in self.sets.iter().zip(&mut self.tallies) {
            self.matrix.tally(rows, set, 0, tallies);
        }
        let counts = self.sets.each_ref().map(|set| rows.count(set).map(|count| count as Cost));
        let total = |set: usize| counts[set][0] + counts[set][1];
        let tests = || path.iter().map(|&step| self.rule(step).0);
        let failed: Vec<Lit> =
            tests().filter(|test| test.len() == 1).map(|test| !test[0]).collect();
        let size = tests().map(<[Lit]>::len).sum();
        let paid = rows.unavoidable
            + costs.total(0, 0, size)
            + total(CONFLICTS) * CONFLICT
            + total(ABSTENTIONS) * costs.abstention;
        let (abstention, spoilt) = (costs.abstention, costs.spoilt());
        // The least that a row costs which seems to get both values: the wrong one first, or second.
        let floors = if self.exact { [abstention; 2] } else { [spoilt, 0] };

        // The most that a rule saves on a row where it is not the only one to speak, or is wrong.
        let (shared_gain, wrong_gain) =
            (abstention.max(CONFLICT.abs_diff(abstention)), abstention.saturating_sub(CONFLICT));

        for (number, test) in self.matrix.tests.iter().enumerate() {
            let price = costs.total(0, 0, test.len());
            let sure = |set: usize, label: usize| self.tallies[set][label].sure[number];
            let unsure = |set: usize, label: usize| self.tallies[set][label].unsure[number];
            let fires = |set, label| sure(set, label) + unsure(set, label);
            let touched = [0, 1]
                .map(|label| fires(NOTHING, label) + fires(RIGHT, label) + fires(WRONG, label));
            for (good, bad) in [(0, 1), (1, 0)] {
                let conflicts = sure(NOTHING, bad) + sure(WRONG, bad);
                let settled = paid + price + conflicts * CONFLICT;
                let gain = sure(NOTHING, good) * CONFLICT.max(abstention)
                    + (touched[good] - sure(NOTHING, good)) * shared_gain
                    + touched[bad] * wrong_gain;
                // A list is no worse without a rule that cannot save its price.
                if settled >= limit || gain <= price {
                    continue;
                }
                let mixed = [fires(WRONG, good), fires(RIGHT, bad)];
                // What is left of each set, among the rows that the rule gets right and wrong.
                let nothing =
                    [good, bad].map(|label| counts[NOTHING][label] - fires(NOTHING, label));
                let right = [
                    counts[RIGHT][good] - sure(RIGHT, good) + unsure(NOTHING, good),
                    counts[RIGHT][bad] - fires(RIGHT, bad),
                ];
                let wrong = [
                    counts[WRONG][good] - fires(WRONG, good),
                    counts[WRONG][bad] - sure(WRONG, bad) + unsure(NOTHING, bad),
                ];
                let floor = settled + mixed[0] * floors[0] + mixed[1] * floors[1];
                let bound = floor + (wrong[0] + wrong[1]) * spoilt;
                let step = (2 * number + good) as Step;
                let is_constant = || match test {
                    &[lit] => rows.domain.implied(&failed, lit).is_some(),
                    _ => {
                        path.iter().any(|&earlier| earlier / 2 == step / 2)
                            || test
                                .iter()
                                .any(|&lit| rows.domain.implied(&failed, lit) == Some(false))
                    }
                };
                if bound >= limit || is_constant() {
                    continue;
                }
                let finish = |[first, second]: [Cost; 2]| {
                    let by_default = |hit: usize, missed: usize| {
                        (nothing[missed] + wrong[missed]) * CONFLICT
                            + wrong[hit] * first
                            + right[missed] * second
                    };
                    settled
                        + mixed[0] * first
                        + mixed[1] * second
                        + by_default(0, 1).min(by_default(1, 0))
                };
                children.push(Child {
                    step,
                    estimate: finish([abstention; 2]),
                    least: finish(floors),
                    bound: bound + costs.literal,
                });
            }
        }
    }

    fn hypothesis(&mut self, path: &[Step]) -> (Formula, Cost) {
        let rules = path
            .iter()
            .map(|&step| self.rule(step))
            .map(|(test, then)| (test.iter().copied(), then));
        let [zero, one] = [false, true].map(|default| {
            let list = DecisionList::new(rules.clone(), default);
            let cost = self.rows.cost(&list);
            (Formula::DecisionList(list), cost)
        });
        if one.1 < zero.1 { one } else { zero }
    }

    fn merged(&self, step: Step) -> Option<Step> {
        // The decisions leave a trace only on rows that a rule may or may not have fired on.
        self.exact.then_some(if self.rows.complete { step / 2 } else { step })
    }
}
