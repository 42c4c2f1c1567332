//! The decision list of least cost, for any number of classes.
//!
//! Annealing guesses. The proof adds a rule at a time: a step is the number of its test times the
//! number of classes, plus its class.

mod anneal;
mod draft;
mod masked;
mod offers;
mod plain;
mod splits;
mod states;

use std::cell::OnceCell;

use self::anneal::Annealer;
use self::draft::Draft;
use self::masked::Masked;
use self::offers::Offers;
use self::plain::Plain;
use crate::error::Result;
use crate::logic::{Hypothesis, Label, Lit, SeededRng, Var, bits};
use crate::run::Deadline;
use crate::search::fit::bound::{Best, Child, Found, Space, Step, minimise};
use crate::search::fit::matrix::{Matrix, count_terms};
use crate::search::fit::reach::Rule;
use crate::search::fit::rows::Rows;
use crate::search::fit::{CONFLICT, Cost, Problem};

/// The most steps after one list that a proof goes through.
const MAX_STEPS: usize = 1 << 20;

/// The most tests times words of rows that a proof with longer tests lays out.
const MAX_WORDS: usize = 1 << 24;

/// With this many tests a node is so quick that every turn of the proof has one.
const FEW_TESTS: usize = 1 << 14;

/// The moves of the first guess.
const FIRST_MOVES: usize = 16;

/// The cheapest list whose tests have at most `k` literals, all of one `sign` if it is given.
pub fn fit(k: usize, sign: Option<bool>, problem: &Problem<'_>) -> Result<Found> {
    let (rows, deadline) = (Rows::new(problem, false)?, problem.deadline);
    let literals = if k == 0 { Vec::new() } else { rows.literals(sign) };
    let k = k.min(rows.max_size).min(rows.domain.width());
    let singles = Matrix::new(&rows, &literals, 1, deadline);
    let longer = OnceCell::new();
    let may_be_plain = k == 1 && rows.costs.abstention <= CONFLICT;
    let is_shown = |attribute| bits::is_empty(rows.columns.masked(attribute));
    let whole: Vec<bool> =
        Var::all(rows.domain.width()).map(|var| may_be_plain && is_shown(var)).collect();
    let lists = Lists {
        rows: &rows,
        is_monotone: sign.is_some(),
        offers: Offers::new(&rows, &singles),
        short: None,
        floor: rows.unavoidable(),
        literals: &literals,
        whole: &whole,
        k,
        singles: &singles,
        longer: &longer,
        plain: Plain::default(),
        masked: Masked::default(),
        deadline,
    };
    Ok(minimise(lists, rows.unavoidable(), problem))
}

/// The rules that a proof may add.
#[derive(Clone, Copy)]
struct Steps<'a> {
    rows: &'a Rows,
    matrix: &'a Matrix,
    /// By attribute: whether its tests are plain.
    whole: &'a [bool],
}

impl<'a> Steps<'a> {
    fn step(self, test: usize, class: usize) -> Step {
        (test * self.rows.classes.len() + class) as Step
    }

    /// The number of the test, and the class.
    fn split(self, step: Step) -> (usize, Label) {
        let classes = self.rows.classes.len() as Step;
        ((step / classes) as usize, (step % classes) as Label)
    }

    fn rules(self, path: &[Step]) -> Vec<Rule<'a>> {
        let steps = path.iter().map(|&step| self.split(step));
        steps.map(|(test, class)| (&self.matrix.tests[test], class)).collect()
    }

    /// Whether no row masks the test, and a row can cost no more than a conflict. Such a rule
    /// settles rows as it would if all were complete.
    fn is_plain(self, test: usize) -> bool {
        self.rows.complete
            || matches!(self.matrix.tests[test], [lit] if self.whole[lit.var().index()])
    }

    fn are_plain(self, path: &[Step]) -> bool {
        path.iter().all(|&step| self.is_plain(self.split(step).0))
    }

    fn size(self, path: &[Step]) -> usize {
        path.iter().map(|&step| self.matrix.tests[self.split(step).0].len()).sum()
    }
}

struct Lists<'a> {
    rows: &'a Rows,
    is_monotone: bool,
    offers: Offers<'a>,
    /// The best list of single literals, where longer tests are allowed.
    short: Option<Draft>,
    /// What every list pays.
    floor: Cost,
    literals: &'a [Lit],
    whole: &'a [bool],
    k: usize,
    singles: &'a Matrix,
    /// All tests. It is laid out only after the first guess, since that can take a while.
    longer: &'a OnceCell<Matrix>,
    plain: Plain,
    masked: Masked,
    deadline: Deadline,
}

impl<'a> Lists<'a> {
    /// The nodes that the proof may visit after a guess of so many `passes` over the rows. It gets
    /// more the further it has come, and fewer while guesses still gain.
    fn turn(&self, passes: usize, has_gained: bool, best: &Best) -> usize {
        let gap = |cost: Cost| cost.saturating_sub(self.floor) as f64;
        let progress = (gap(best.lower_bound) / gap(best.cost).max(1.0)).min(1.0);
        let share =
            (0.5 + 64.0 * progress * progress * progress) / if has_gained { 4.0 } else { 1.0 };
        // A node counts all tests, and a pass only the literals.
        let (literals, tests) = (self.literals.len(), count_terms(self.literals.len(), self.k));
        let nodes = share * (passes * literals) as f64 / tests.max(1) as f64;
        nodes as usize + usize::from(tests <= FEW_TESTS)
    }

    fn steps(&self) -> Steps<'a> {
        let all = || Matrix::new(self.rows, self.literals, self.k, self.deadline);
        let matrix = if self.k > 1 { self.longer.get_or_init(all) } else { self.singles };
        Steps { rows: self.rows, matrix, whole: self.whole }
    }

    fn anneal(
        &mut self,
        start: Draft,
        k: usize,
        moves: usize,
        best: &mut Best,
        rng: &mut SeededRng,
    ) -> Draft {
        let Self { rows, is_monotone, ref mut offers, .. } = *self;
        Annealer { rows, offers, k, is_monotone, best, rng }.run(start, moves)
    }
}

impl Space for Lists<'_> {
    fn expand(&mut self, path: &[Step], limit: Cost, _: bool, children: &mut Vec<Child>) {
        let steps = self.steps();
        let is_plain = self.rows.complete || self.whole.contains(&true) && steps.are_plain(path);
        if is_plain && !self.plain.expand(steps, path, limit, children) || self.rows.complete {
            return;
        }
        self.masked.expand(steps, self.k, path, is_plain, limit, children);
    }

    fn hypothesis(&mut self, path: &[Step]) -> (Hypothesis, Cost) {
        let rules = if path.is_empty() { Vec::new() } else { self.steps().rules(path) };
        let draft = Draft::of(self.rows, &rules);
        (draft.hypothesis(self.rows), draft.cost)
    }

    fn merged(&self, step: Step) -> Option<Step> {
        // On complete rows every rule is plain, so no name would be used.
        (self.k == 1 && !self.rows.complete).then_some(step)
    }

    /// Plain rules have a better test, by the rows that are left.
    fn may_merge(&self, path: &[Step], step: Step) -> bool {
        !(self.steps().are_plain(&[step]) && self.steps().are_plain(path))
    }

    fn is_provable(&self) -> bool {
        let tests = count_terms(self.literals.len(), self.k);
        tests.saturating_mul(self.rows.classes.len()) <= MAX_STEPS
            && (self.k == 1 || tests.saturating_mul(self.rows.live.len()) <= MAX_WORDS)
    }

    fn guess(&mut self, effort: usize, best: &mut Best, rng: &mut SeededRng) -> usize {
        let (before, moves) = (best.cost, FIRST_MOVES * effort);
        // Single literals get their own search, so that allowing longer tests loses nothing.
        if self.k > 1 {
            let start = self.short.take().unwrap_or_else(|| Draft::of(self.rows, &[]));
            self.short = Some(self.anneal(start, 1, moves, best, rng));
        }
        self.anneal(Draft::read(self.rows, &best.hypothesis), self.k, moves, best, rng);
        let passes = std::mem::take(&mut self.offers.passes);
        self.turn(passes, best.cost < before, best)
    }
}
