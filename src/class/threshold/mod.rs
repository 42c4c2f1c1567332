//! Linear threshold functions.
//!
//! Once the weights of masked attributes have signs, the rest is a linear program. The signs are the
//! hard part: they are guessed from correlations, and failing that the solver chooses them, learning
//! a clause from each exact proof that a choice fails. No bound on the weights is assumed.

mod evidence;
mod list;
mod picks;
mod program;
mod simplex;

use std::f64::consts::LN_2;

use itertools::Itertools;
use rand::RngExt;

use self::evidence::Verdict;
pub use self::evidence::separate;
use self::picks::Picks;
use self::program::Program;
use crate::class::Definition;
use crate::class::enumerate::{Counting, Listing, Members, Size};
use crate::class::random::Pool;
use crate::error::Result;
use crate::logic::{Cnf, Columns, Formula, Lit, Sample, Threshold, Var, bits};
use crate::run::Deadline;
use crate::sat::Oracle;
use crate::search::completion::Value;
use crate::search::directions::Directions;
use crate::search::template::{at_most, choice};
use crate::search::{Answer, NoFit, fits, refine, terms};

pub struct Thresholds {
    pub monotone: bool,
}

impl Definition for Thresholds {
    fn contains(&self, formula: &Formula) -> bool {
        matches!(formula, Formula::Threshold(_) | Formula::WideThreshold(_))
    }

    fn constant(&self, value: bool, width: usize) -> Option<Formula> {
        Some(Formula::Threshold(Threshold { weights: vec![0; width], threshold: (!value).into() }))
    }

    fn learn_within(&self, size: usize, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        learn_within(self.monotone, size, sample, oracle)
    }

    fn random(&self, pool: &mut Pool<'_>) -> Formula {
        let mut weights = vec![0; pool.width];
        for lit in pool.literals() {
            weights[lit.var().index()] = sign(lit) * pool.rng.random_range(1..=5);
        }
        let threshold = weights.iter().sum::<i64>().div_euclid(2) + 1;
        Formula::Threshold(Threshold { weights, threshold })
    }

    fn learn(&self, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        learn(self.monotone, sample, oracle)
    }

    fn encoding(&self, sample: &Sample, _: Deadline) -> Result<Option<Cnf>> {
        Ok(Some(Directions::new(sample, false).encoding))
    }

    fn shorten(
        &self,
        hypothesis: &mut Formula,
        sample: &Sample,
        deadline: Deadline,
    ) -> Result<bool> {
        if let Formula::Threshold(function) = hypothesis {
            *function = shorten(function.clone(), sample, deadline)?;
        }
        Ok(true)
    }

    fn allows_restriction(&self) -> bool {
        true
    }

    /// Chow's parameters: n + 1 counts, each between 0 and 2ⁿ, determine the function.
    fn ln_size(&self, width: usize) -> f64 {
        let n = width as f64;
        (n + 1.0) * (n * LN_2 + (-n).exp2().ln_1p())
    }

    fn size(&self, width: usize) -> Size {
        let counting = Counting::new(width, self.monotone);
        counting.at_least(counting.orders())
    }

    fn list(&self, listing: &mut Listing) -> Result<Members> {
        let functions = list::list(self.monotone, listing)?;
        Ok(std::sync::Arc::new(move |index| Formula::Threshold(functions[index].clone())))
    }
}

fn learn(monotone: bool, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
    let mut search = Branching::new(monotone, sample, oracle.deadline());
    let needs_solver = search.picks.is_needed() || !(monotone || bits::is_empty(&search.masked));
    if (sample.words().is_some() || !needs_solver)
        && let Some(answer) = search.without_solver(needs_solver)?
    {
        return Ok(answer);
    }
    let directions = Directions::new(sample, false);
    let permit = |lit: Lit| match (monotone, search.is_masked(lit)) {
        (true, _) => Value::Fixed(lit.is_positive()),
        (false, false) => Value::Fixed(true),
        (false, true) => Value::Open(directions.lit(lit)),
    };
    let permits = terms::literals(sample.width(), None).into_iter().map(permit).collect_vec();
    search.with_solver(&permits, directions.encoding, oracle)
}

/// The complete learner of the functions with at most `size` non-zero weights.
fn learn_within(
    monotone: bool,
    size: usize,
    sample: &Sample,
    oracle: &Oracle<'_>,
) -> Result<Answer> {
    let (mut encoding, mut permits, mut used) = (Cnf::default(), Vec::new(), Vec::new());
    for _ in 0..sample.width() {
        let [positive, negative, either] = [(); 3].map(|()| choice(&mut encoding));
        for clause in [[!positive, !negative], [!positive, either], [!negative, either]] {
            encoding.push(clause);
        }
        let negative = if monotone { Value::Fixed(false) } else { Value::Open(negative) };
        permits.extend([Value::Open(positive), negative]);
        used.push(either);
    }
    at_most(&used, size, &mut encoding);
    Branching::new(monotone, sample, oracle.deadline()).with_solver(&permits, encoding, oracle)
}

/// Drops each weight of `function`, the lightest first, that the others can make up for.
fn shorten(mut function: Threshold, sample: &Sample, deadline: Deadline) -> Result<Threshold> {
    let filled = Picks::new(sample).by_weight(|value| function.weights[value.index()]);
    let heaviest_first = function.support().sorted_by_key(|&(_, w)| std::cmp::Reverse(w.abs()));
    let literals = heaviest_first.map(|(attribute, w)| attribute.lit(w > 0)).collect_vec();
    let mut program = Program::new(sample.width(), &literals, deadline);
    for &dropped in literals.iter().rev() {
        let has = |lit: Lit| function.weights[lit.var().index()].signum() == sign(lit);
        if has(dropped)
            && let Some(lighter) = program.guess(&filled, &|lit| lit != dropped && has(lit))?
        {
            function = lighter;
        }
    }
    Ok(function)
}

fn sign(lit: Lit) -> i64 {
    if lit.is_positive() { 1 } else { -1 }
}

struct Branching<'a> {
    sample: &'a Sample,
    monotone: bool,
    /// The attributes that some labelled row masks. The others need no sign in advance.
    masked: Vec<u64>,
    /// By attribute: how strongly, and in which direction, it goes with the label.
    leaning: Vec<i64>,
    picks: Picks<'a>,
    program: Program,
    deadline: Deadline,
}

impl<'a> Branching<'a> {
    fn new(monotone: bool, sample: &'a Sample, deadline: Deadline) -> Self {
        let width = sample.width();
        let (masked, ranked) = if sample.words().is_some() {
            let columns = Columns::new(sample);
            let is_masked = |&index: &usize| {
                let rows = columns.masked(Var::from_index(index));
                [false, true].iter().any(|&label| bits::intersects(rows, columns.labelled(label)))
            };
            (bits::collect(width, (0..width).filter(is_masked)), terms::ranked(&columns))
        } else {
            let cells = sample.labelled().flat_map(|(_, row, _)| row.masked.iter());
            (bits::collect(width, cells.map(Var::index)), Vec::new())
        };
        let mut leaning = vec![0; width];
        for (strength, &lit) in (1..).zip(ranked.iter().rev()) {
            leaning[lit.var().index()] = strength * sign(lit);
        }
        let program = Program::new(width, &ranked, deadline);
        Self { sample, monotone, masked, leaning, picks: Picks::new(sample), program, deadline }
    }

    fn is_masked(&self, lit: Lit) -> bool {
        bits::contains(&self.masked, lit.var().index())
    }

    /// The answer, where linear programs alone settle it. They do unless `needs_solver`.
    fn without_solver(&mut self, needs_solver: bool) -> Result<Option<Answer>> {
        let found = |function| Some(Answer::Hypothesis(Formula::Threshold(function)));
        if needs_solver && let Some(function) = self.follow_leaning()? {
            return Ok(found(function));
        }
        // Both signs at once on a masked attribute: more than any real function can do.
        let monotone = self.monotone;
        let relaxed = self.program.decide(self.sample, &|lit| lit.is_positive() || !monotone)?;
        let Verdict::Separated(function) = relaxed else {
            return Ok(Some(Answer::None(NoFit::Checked)));
        };
        if !needs_solver || fits(&Formula::Threshold(function.clone()), self.sample, self.deadline)?
        {
            return Ok(found(function));
        }
        let scale = self.leaning.len() as i64 + 1;
        for (attribute, weight) in function.support() {
            self.leaning[attribute.index()] = weight.saturating_mul(scale);
        }
        Ok(self.follow_leaning()?.and_then(found))
    }

    fn follow_leaning(&mut self) -> Result<Option<Threshold>> {
        let filled = self.picks.by_weight(|value| self.leaning[value.index()]);
        self.program.guess(&filled, &|lit| {
            let index = lit.var().index();
            let is_free = !self.monotone && !bits::contains(&self.masked, index);
            is_free || lit.is_positive() == (self.monotone || self.leaning[index] >= 0)
        })
    }

    /// `permits` says, by literal code, whether a weight may have that sign.
    fn with_solver(
        mut self,
        permits: &[Value],
        mut encoding: Cnf,
        oracle: &Oracle<'_>,
    ) -> Result<Answer> {
        self.picks.encode(&mut encoding);
        refine::search(&encoding, oracle, |model, more| {
            let permitted = |lit: Lit| permits[lit.code()].under(model);
            let filled = self.picks.by_model(model);
            // Equal weights take linear time, at any width, and are often enough on sparse rows.
            let chosen = (0..permits.len()).map(Lit::from_code);
            let chosen = chosen.filter(|&lit| permitted(lit) && !permitted(!lit));
            let verdict = match separate(&filled, &chosen.map(|l| (l, 1)).collect_vec()) {
                Some(function) => Verdict::Separated(function),
                None => self.program.decide(&filled, &permitted)?,
            };
            let (rows, helpers) = match verdict {
                Verdict::Separated(function) => return Ok(Some(Formula::Threshold(function))),
                Verdict::Blocked { rows, helpers } => (rows, helpers),
            };
            let other_signs = helpers.into_iter().filter_map(|lit| match permits[lit.code()] {
                Value::Open(permit) => Some(permit),
                Value::Fixed(_) => None,
            });
            let other_values = self.picks.behind(&rows, model).into_iter().map(|pick| !pick);
            more.push(other_signs.chain(other_values));
            Ok(None)
        })
    }
}
