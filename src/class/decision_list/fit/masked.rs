//! The steps of a proof where cells are masked.
//!
//! A rule whose test is masked may fire, and the row also goes on. With one literal a test that
//! is exact, since no rule tests what the earlier ones have fixed. Longer tests can exclude each
//! other, so there the counts only bound what one more rule does, and each path is followed exactly.

use itertools::izip;

use super::Steps;
use super::splits::Splits;
use super::states::States;
use crate::logic::{Domain, Lit, Var, bits};
use crate::search::fit::bound::{Child, Step};
use crate::search::fit::matrix::Tally;
use crate::search::fit::reach::Rule;
use crate::search::fit::{Cost, Stakes};

/// Rows that pass every rule so far, by what those rules may have said about them.
const NOTHING: usize = 0;
const RIGHT: usize = 1;
const WRONG: usize = 2;

/// In a domain with at most this many examples, lists are compared on every one.
const FEW_EXAMPLES: usize = 256;

#[derive(Default)]
pub struct Masked {
    sets: [Vec<u64>; 3],
    /// By class and set.
    tallies: Vec<[Tally; 3]>,
    /// Of the outvoted rows that pass.
    outvoted: Splits,
    /// By class, and by whether the rule gives that class.
    fates: Vec<[Fate; 2]>,
    examples: Option<Examples>,
    states: States,
}

/// What the rows of one class cost after one more rule.
#[derive(Clone, Copy, Default)]
struct Fate {
    /// The most that the rule saves on them.
    gain: Cost,
    /// The least that they cost after further rules.
    bound: Cost,
    /// The least that they cost if the default follows, by whether it is their class.
    least: [Cost; 2],
}

impl Masked {
    /// Lists the steps after `path`, but for the plain ones if `skips_plain`.
    pub fn expand(
        &mut self,
        steps: Steps<'_>,
        k: usize,
        path: &[Step],
        skips_plain: bool,
        limit: Cost,
        children: &mut Vec<Child>,
    ) {
        let Steps { rows, matrix, .. } = steps;
        let (rules, size) = (steps.rules(path), steps.size(path));
        let paid = rows.set_aside + rows.costs.size(size) + self.run(steps, &rules);
        if k > 1 && !self.is_new(steps, &rules, paid, size) {
            return;
        }
        self.tallies.resize_with(rows.classes.len(), Default::default);
        for (class, tallies) in self.tallies.iter_mut().enumerate() {
            for (set, tally) in self.sets.iter().zip(tallies) {
                matrix.tally(rows, set, class, 0, tally);
            }
        }
        let mut outvoted = rows.outvoted.clone();
        bits::update(&mut outvoted, &self.sets[NOTHING], |a, b| a & b);
        self.outvoted.count(steps, &outvoted);
        let failed: Vec<Lit> =
            rules.iter().filter(|rule| rule.0.len() == 1).map(|rule| !rule.0[0]).collect();

        for (number, test) in matrix
            .tests
            .iter()
            .enumerate()
            .filter(|&(number, _)| !(skips_plain && steps.is_plain(number)))
        {
            let (size, price) = (size + test.len(), rows.costs.size(test.len()));
            if size > rows.max_size || paid + price >= limit {
                break;
            }
            let read = |tally: &Tally| matrix.read(number, &tally.counts, tally.total);
            // Most tests are sure to be wrong too often, whichever class they give.
            let (mut caught, mut most) = (0, 0);
            for (tallies, class) in self.tallies.iter().zip(&rows.classes) {
                let conflicts = read(&tallies[NOTHING]).0 * class.stakes.conflict;
                (caught, most) = (caught + conflicts, most.max(conflicts));
            }
            if paid + price + caught - most >= limit {
                continue;
            }
            self.fates.clear();
            self.fates.extend(self.tallies.iter().zip(&rows.classes).map(|(tallies, class)| {
                let totals = tallies.each_ref().map(|tally| tally.total);
                fates(class.stakes, totals, tallies.each_ref().map(read), k == 1)
            }));
            let all_bad =
                |part: fn(&Fate) -> Cost| self.fates.iter().map(|f| part(&f[0])).sum::<Cost>();
            let (gain, bound) = (all_bad(|fate| fate.gain), all_bad(|fate| fate.bound));
            // Outvoted rows mask nothing, so they split as complete rows do.
            let owed = self.outvoted.total - self.outvoted.of(steps, number).held;
            let is_constant = || match test {
                &[lit] => rows.domain.implied(&failed, lit).is_some(),
                _ => {
                    rules.iter().any(|rule| rule.0 == test)
                        || test.iter().any(|&lit| rows.domain.implied(&failed, lit) == Some(false))
                }
            };
            for (class, [bad, good]) in self.fates.iter().enumerate() {
                let bound = paid + price + owed + bound - bad.bound + good.bound;
                // A list is no worse without a rule that cannot save its price.
                if bound >= limit || gain - bad.gain + good.gain <= price || is_constant() {
                    continue;
                }
                let ends = self.fates.iter().enumerate();
                let ends = ends.map(|(other, fates)| fates[usize::from(other == class)].least);
                let (missed, change) = ends.fold((0, i64::MAX), |(sum, change), [missed, hit]| {
                    (sum + missed, change.min(hit as i64 - missed as i64))
                });
                let least = (paid + price + missed).saturating_add_signed(change);
                let bound =
                    if size == rows.max_size { Cost::MAX } else { bound + rows.costs.literal };
                let step = steps.step(number, class);
                children.push(Child { step, estimate: least, least, bound });
            }
        }
    }

    /// Sorts the rows that are still open into `sets`. Returns the cost of the others.
    fn run(&mut self, Steps { rows, .. }: Steps<'_>, rules: &[Rule<'_>]) -> Cost {
        self.sets.iter_mut().for_each(Vec::clear);
        let mut reach = rows.reach(rules);
        for (right, wrong, passed) in izip!(&reach.right, &mut reach.wrong, &mut reach.passed) {
            self.sets[NOTHING].push(*passed & !right & !*wrong);
            self.sets[RIGHT].push(*passed & right & !*wrong);
            self.sets[WRONG].push(*passed & !right & *wrong);
            *wrong &= right | !std::mem::take(passed);
        }
        reach.cost(rows)
    }

    /// The state of a list is what it has done to the open rows, and which examples pass it.
    fn is_new(&mut self, steps: Steps<'_>, rules: &[Rule<'_>], paid: Cost, size: usize) -> bool {
        let examples = self.examples.get_or_insert_with(|| Examples::of(&steps.rows.domain));
        let Some(mut state) = examples.passing(rules) else { return true };
        state.extend(self.sets.iter().flatten());
        self.states.is_new(steps.rows, &state, paid, size)
    }
}

/// The fates of a class under a rule that gives another class, and under one that gives its own.
/// For each set there is its size, and on how many rows the test is 1 and `*`.
#[inline]
fn fates(
    stakes: Stakes,
    totals: [Cost; 3],
    counts: [(Cost, Cost); 3],
    is_exact: bool,
) -> [Fate; 2] {
    let (Stakes { conflict, abstention }, spoilt) = (stakes, stakes.spoilt());
    let (sure, unsure) = (counts.map(|count| count.0), counts.map(|count| count.1));
    let fires = counts.map(|(sure, unsure)| sure + unsure);
    let touched: Cost = fires.iter().sum();
    // The least that a row costs which seems to get both values: the wrong one first, or second.
    let [first, second] = if is_exact { [abstention; 2] } else { [spoilt, 0] };
    let nothing = totals[NOTHING] - fires[NOTHING];
    // From the cost of the rows that the rule settles, and what is left of two sets.
    let fate = |gain, settled: Cost, right: Cost, wrong: Cost| Fate {
        gain,
        bound: settled + wrong * spoilt,
        least: [settled + (nothing + wrong) * conflict + right * second, settled + wrong * first],
    };
    let bad = fate(
        touched * abstention.saturating_sub(conflict),
        (sure[NOTHING] + sure[WRONG]) * conflict + fires[RIGHT] * second,
        totals[RIGHT] - fires[RIGHT],
        totals[WRONG] - sure[WRONG] + unsure[NOTHING],
    );
    // The most that a rule saves on a row where it is not the only one to speak.
    let shared = abstention.max(conflict.abs_diff(abstention));
    let good = fate(
        sure[NOTHING] * conflict.max(abstention) + (touched - sure[NOTHING]) * shared,
        fires[WRONG] * first,
        totals[RIGHT] - sure[RIGHT] + unsure[NOTHING],
        totals[WRONG] - fires[WRONG],
    );
    [bad, good]
}

/// Every example of a small domain, as the attributes that it sets. A large domain has none.
struct Examples(Vec<Vec<bool>>);

impl Examples {
    fn of(domain: &Domain) -> Self {
        let mut partial: Vec<Vec<Lit>> = vec![Vec::new()];
        for var in Var::all(domain.width()) {
            let longer = partial.iter().flat_map(|known| {
                let lits = [var.lit(false), var.lit(true)].into_iter();
                let possible = lits.filter(|&lit| domain.implied(known, lit) != Some(false));
                possible.map(|lit| [known, &[lit][..]].concat())
            });
            partial = longer.collect();
            if partial.len() > FEW_EXAMPLES {
                return Self(Vec::new());
            }
        }
        Self(
            partial.iter().map(|lits| lits.iter().map(|lit| lit.is_positive()).collect()).collect(),
        )
    }

    /// The set of those on which no test holds.
    fn passing(&self, rules: &[Rule<'_>]) -> Option<Vec<u64>> {
        let passes = |&at: &usize| {
            let holds = |lit: &Lit| self.0[at][lit.var().index()] == lit.is_positive();
            !rules.iter().any(|(test, _)| test.iter().all(holds))
        };
        (!self.0.is_empty()).then(|| bits::collect(self.0.len(), (0..self.0.len()).filter(passes)))
    }
}
