//! The stages of evaluation, from the cheapest to the dearest.

use serde::{Deserialize, Serialize};

use super::form::{Form, Prepared};
use super::plane::{LANES, Plane, Planes};
use super::query::Query;
use super::search::{Batch, Search};
use super::split::Partial;
use super::tally::RuleIndex;
use super::{sliced, tally};
use crate::error::{Error, Result};
use crate::logic::{Domain, Formula, Row, Sample, Truth};
use crate::run::Deadline;
use crate::sat::Incremental;

/// Fewer rows than this are not worth transposing.
const LEAST_SLICED_ROWS: usize = 24;

/// Planes take 128 bytes an attribute, so wider formulas go row by row.
const MAX_SLICED_WIDTH: usize = 1 << 20;

/// The literals that splitting may visit for one row: about the cost of starting a solver.
const SPLIT_WORK: usize = 1 << 13;

/// How to evaluate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Exact, by the cheapest stage that settles each row.
    #[default]
    Auto,
    /// Exact, by an incremental solver on every row.
    Solver,
    /// Operator by operator. A 0 or a 1 is right, but a `*` may not be.
    Kleene,
}

impl Method {
    /// Every method.
    pub const ALL: [Self; 3] = [Self::Auto, Self::Solver, Self::Kleene];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        ["auto", "solver", "kleene"][self as usize]
    }
}

impl std::str::FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let method = Self::ALL.into_iter().find(|method| method.name() == name);
        method.ok_or_else(|| Error::unknown("method", name, Self::ALL.map(Self::name)))
    }
}

/// The number of questions that each stage has settled. A row is one question, or two where it
/// takes a search each to tell whether it can give 0 and whether it can give 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stages {
    /// Kleene's value or a closed form.
    pub direct: usize,
    /// Unit propagation found a conflict.
    pub propagation: usize,
    /// A model found for an earlier row fits.
    pub models: usize,
    /// Filling in masked cells one by one.
    pub search: usize,
    /// A SAT solver.
    pub solver: usize,
}

/// Evaluates one formula on many rows. It is not `Send`: make one in each thread.
pub struct Evaluator<'a> {
    formula: &'a Formula,
    domain: &'a Domain,
    method: Method,
    prepared: Prepared<'a>,
    stages: Stages,
    planes: Planes,
    /// For each value that may be out of reach, the search for completions that give it.
    searches: Vec<(bool, Search)>,
    index: Option<RuleIndex>,
    query: Option<Box<Query<'a>>>,
}

impl<'a> Evaluator<'a> {
    /// An evaluator for rows of `domain`. Solvers start only when a row needs them.
    pub fn new(formula: &'a Formula, domain: &'a Domain, method: Method) -> Self {
        let prepare = if method == Method::Kleene { Prepared::as_written } else { Prepared::new };
        let prepared = prepare(formula, domain);
        let (stages, planes, searches, index, query) = Default::default();
        Self { formula, domain, method, prepared, stages, planes, searches, index, query }
    }

    /// What settled the rows so far.
    pub(crate) fn stages(&self) -> Stages {
        self.stages
    }

    /// The value on one row.
    ///
    /// # Errors
    /// [`Error::Undecided`](crate::Error::Undecided) if a search passes `deadline`. Later rows are not affected.
    pub fn value(&mut self, row: Row<'_>, deadline: Deadline) -> Result<Truth> {
        if self.method == Method::Solver {
            return self.solve(row, deadline);
        }
        let kleene = match (&self.prepared.form, &mut self.index) {
            (Form::Rules(rules), Some(index)) => index.kleene(rules, row),
            (Form::Rules(rules), None) => Partial::new(row).list(rules).ok().into(),
            (Form::Nested(expr), _) => Partial::new(row).tree(expr).ok().into(),
            _ => return self.refine(row, deadline),
        };
        if kleene == Truth::Star && !self.trusts_stars() {
            return self.refine(row, deadline);
        }
        self.stages.direct += 1;
        Ok(kleene)
    }

    /// The value on each row; `None` where time ran out. Each row is an item of `deadline`.
    pub fn values(&mut self, sample: &Sample, deadline: Deadline) -> Vec<Option<Truth>> {
        let width = self.prepared.width();
        let is_many = sample.len() >= LEAST_SLICED_ROWS && self.method != Method::Solver;
        if let (true, Form::WideThreshold(function)) = (is_many, &self.prepared.form) {
            return self.bracketed(&function.bracket(), sample, deadline);
        }
        if is_many && sample.words().is_some() && width <= MAX_SLICED_WIDTH {
            return self.sliced(sample, deadline);
        }
        if let (true, Form::Rules(rules)) = (is_many, &self.prepared.form) {
            self.index.get_or_insert_with(|| RuleIndex::new(rules, width));
        }
        sample.iter().map(|(row, _)| self.value(row, deadline.start()).ok()).collect()
    }

    /// Where a function below this one and a function above it have the same value, so has this one.
    fn bracketed(
        &mut self,
        bracket: &[Formula; 2],
        sample: &Sample,
        deadline: Deadline,
    ) -> Vec<Option<Truth>> {
        let [mut values, above] = bracket
            .each_ref()
            .map(|bound| Evaluator::new(bound, self.domain, self.method).values(sample, deadline));
        for (row, (value, above)) in values.iter_mut().zip(above).enumerate() {
            if *value == above {
                self.stages.direct += 1
            } else {
                *value = self.refine(sample.row(row), deadline).ok()
            }
        }
        values
    }

    fn trusts_stars(&self) -> bool {
        self.method == Method::Kleene || self.prepared.is_closed && !self.prepared.is_tied
    }

    fn sliced(&mut self, sample: &Sample, deadline: Deadline) -> Vec<Option<Truth>> {
        let mut values = Vec::with_capacity(sample.len());
        let (mut rows, mut open) = (Vec::new(), Vec::new());
        for start in (0..sample.len()).step_by(LANES) {
            rows.clear();
            rows.extend(start..sample.len().min(start + LANES));
            self.planes.load(sample, &rows, &self.prepared.used);
            let sure = sliced::kleene(&self.prepared.form, &self.planes);
            if !self.trusts_stars() {
                let stars = Plane::first(rows.len()) & !sure[0] & !sure[1];
                open.extend(stars.lanes().map(|lane| start + lane));
            }
            sliced::extend_values(&mut values, sure, rows.len());
        }
        self.stages.direct += sample.len() - open.len();
        if self.prepared.is_tied {
            for row in open {
                values[row] = self.refine(sample.row(row), deadline.start()).ok();
            }
        } else if !open.is_empty() {
            self.search(sample, open, deadline, &mut values);
        }
        values
    }

    /// Corrects the `*` of those `open` rows on which one value is out of reach.
    fn search(
        &mut self,
        sample: &Sample,
        mut open: Vec<usize>,
        deadline: Deadline,
        values: &mut [Option<Truth>],
    ) {
        let Self { prepared, searches, planes, stages, .. } = self;
        if searches.is_empty() {
            // Where Kleene's value of a CNF is `*`, some clause can be made false. Likewise a DNF.
            let in_doubt = match &prepared.form {
                Form::Rules(rules) if rules.is_two_level() => vec![rules.default],
                _ => vec![true, false],
            };
            let search = |value| Search::new(&prepared.clauses_for(value), prepared.width());
            searches.extend(in_doubt.into_iter().map(|value| (value, search(value))));
        }
        let mut batch = Batch { sample, used: &prepared.used, planes, stages };
        for (index, (value, search)) in searches.iter_mut().enumerate() {
            if index > 0 {
                open.retain(|&row| values[row] == Some(Truth::Star));
            }
            let verdicts = search.run(&open, &mut batch, deadline);
            verdicts.out_of_time.into_iter().for_each(|row| values[row] = None);
            verdicts.refuted.into_iter().for_each(|row| values[row] = Some((!*value).into()));
        }
    }

    /// The exact value, where Kleene's is `*` or costs as much.
    fn refine(&mut self, row: Row<'_>, deadline: Deadline) -> Result<Truth> {
        let free = Domain::boolean(0);
        let domain = if self.method == Method::Kleene { &free } else { self.domain };
        let (mut partial, mut budget) = (Partial::new(row), SPLIT_WORK / (self.prepared.size + 1));
        let (value, stage) = match &self.prepared.form {
            Form::Parity(set) => (Some(tally::parity(set, row, domain)), &mut self.stages.direct),
            Form::Threshold(function) => {
                (Some(tally::threshold(function, row, domain)), &mut self.stages.direct)
            }
            Form::WideThreshold(function) => {
                (Some(tally::wide_threshold(function, row, domain)), &mut self.stages.direct)
            }
            Form::Rules(rules) => (
                partial.split(domain, &mut budget, &|row| row.list(rules)),
                &mut self.stages.search,
            ),
            Form::Nested(expr) => {
                (partial.split(domain, &mut budget, &|row| row.tree(expr)), &mut self.stages.search)
            }
        };
        *stage += usize::from(value.is_some());
        value.map_or_else(|| self.solve(row, deadline), Ok)
    }

    fn solve(&mut self, row: Row<'_>, deadline: Deadline) -> Result<Truth> {
        deadline.check()?;
        let start = || Box::new(Query::new(self.formula, self.domain, Incremental::new));
        let value = self.query.get_or_insert_with(start).value(row, deadline)?;
        self.stages.solver += 1;
        Ok(value)
    }
}
