//! Why a row has its value, what it implies, and a check of both.

use itertools::Itertools;

use super::form::{Form, Prepared, Rules};
use super::query::Query;
use super::tally::{candidates, complete, extreme, weight};
use crate::error::{Error, Result};
use crate::logic::{Assignment, Domain, Formula, Lit, Observation, Row, Truth, Var, bits};
use crate::run::Deadline;
use crate::sat::Incremental;

/// Why a row has its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Explanation {
    /// These observed cells force the 0 or 1, and none of them can be left out.
    Forced(Vec<Lit>),
    /// A completion that gives 0, and one that gives 1.
    Open([Assignment; 2]),
}

/// Finds evidence about the values of one formula.
///
/// Which of several right explanations it gives depends on the rows that it has seen before.
///
/// ```
/// use autodidact::eval::{Examiner, Explanation};
/// use autodidact::logic::{Domain, Formula, Observation, Truth, Var};
/// use autodidact::sat::Deadline;
///
/// let [a, b] = [0, 1].map(|index| Var::from_index(index).positive());
/// let (formula, domain) = (Formula::cnf([[a, b], [a, !b]]), Domain::boolean(3));
/// let row: Observation = "0*1".parse()?;
/// let why = Examiner::new(&formula, &domain).explain(row.row(), Truth::Zero, Deadline::NEVER)?;
/// assert_eq!(why, Explanation::Forced(vec![!a]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Examiner<'a> {
    formula: &'a Formula,
    domain: &'a Domain,
    prepared: Prepared<'a>,
    start: fn(usize) -> Incremental,
    query: Option<Query<'a>>,
}

impl<'a> Examiner<'a> {
    /// An examiner that takes its solver's word for "no completion".
    pub fn new(formula: &'a Formula, domain: &'a Domain) -> Self {
        let prepared = Prepared::new(formula, domain);
        Self { formula, domain, prepared, start: Incremental::new, query: None }
    }

    /// An examiner that checks a proof of each "no completion".
    pub fn certified(formula: &'a Formula, domain: &'a Domain) -> Self {
        Self { start: Incremental::certified, ..Self::new(formula, domain) }
    }

    /// Confirms that `row` has `value`: by two completions for `*`, and otherwise by showing that
    /// no completion gives the opposite.
    ///
    /// # Errors
    /// If the value is wrong, a proof is rejected or `deadline` passes.
    pub fn confirm(&mut self, row: Row<'_>, value: Truth, deadline: Deadline) -> Result<()> {
        match value.known() {
            None => self.completions(row, deadline).map(drop),
            Some(known) if self.witness(row, !known, None, deadline)?.is_none() => Ok(()),
            Some(_) => Err(wrong(value)),
        }
    }

    /// Explains why `row` has `value`. A categorical column counts as one cell. Of a chain it
    /// names at most two cuts, which leave the number as much room as they can.
    ///
    /// # Errors
    /// As for [`confirm`](Self::confirm).
    pub fn explain(
        &mut self,
        row: Row<'_>,
        value: Truth,
        deadline: Deadline,
    ) -> Result<Explanation> {
        let Some(known) = value.known() else {
            return self.completions(row, deadline).map(Explanation::Open);
        };
        if let Form::Rules(rules) = &self.prepared.form
            && rules.is_two_level()
            && rules.default == known
            && !self.prepared.is_tied
        {
            let cells = blocking_cells(rules, row).ok_or(wrong(value))?;
            return Ok(Explanation::Forced(cells));
        }
        self.confirm(row, value, deadline)?;
        let mut kept = Observation::from(row);
        self.keep_core(&mut kept);
        let domain = self.domain;
        let columns =
            kept.row().shown().map(|lit| domain.column_of(lit.var())).dedup().collect_vec();
        let mut cells = Vec::new();
        for column in columns {
            let shown = column.map(Var::from_index);
            let shown =
                shown.filter_map(|var| Some(var.lit(kept.row().get(var).known()?))).collect_vec();
            if shown.is_empty() {
                continue;
            }
            if domain.chain_of(shown[0].var()).is_some() {
                let (ones, zeros) = shown.split_at(shown.partition_point(|lit| lit.is_positive()));
                cells.extend(self.loosen(&mut kept, ones.iter().rev(), known, deadline)?);
                cells.extend(self.loosen(&mut kept, zeros.iter(), known, deadline)?);
                continue;
            }
            shown.iter().for_each(|lit| kept.set(lit.var(), Truth::Star));
            if self.witness(kept.row(), !known, None, deadline)?.is_none() {
                self.keep_core(&mut kept);
                continue;
            }
            shown.iter().for_each(|lit| kept.set(lit.var(), lit.is_positive().into()));
            let has_one = shown.iter().any(|lit| lit.is_positive());
            cells.extend(shown.iter().filter(|lit| lit.is_positive() == has_one));
        }
        Ok(Explanation::Forced(cells))
    }

    /// Masks `cuts` in turn while the value stays `known`. Returns the one that must stay shown.
    fn loosen<'c>(
        &mut self,
        kept: &mut Observation,
        cuts: impl Iterator<Item = &'c Lit>,
        known: bool,
        deadline: Deadline,
    ) -> Result<Option<Lit>> {
        for &cut in cuts {
            kept.set(cut.var(), Truth::Star);
            if bits::contains(&self.prepared.used, cut.var().index())
                && self.witness(kept.row(), !known, None, deadline)?.is_some()
            {
                kept.set(cut.var(), cut.is_positive().into());
                return Ok(Some(cut));
            }
        }
        Ok(None)
    }

    /// The literals of masked attributes that hold in every completion that gives 1; `None` if
    /// no completion does.
    ///
    /// # Errors
    /// If a proof is rejected or `deadline` passes.
    pub fn implied(&mut self, row: Row<'_>, deadline: Deadline) -> Result<Option<Vec<Lit>>> {
        let Some(model) = self.witness(row, true, None, deadline)? else { return Ok(None) };
        let (open, others): (Vec<_>, Vec<_>) =
            row.masked.iter().partition(|&cell| self.prepared.matters(cell, self.domain));
        let in_model = |cell: Var| cell.lit(model[cell]);
        // A column that the formula ignores may still have only one value left.
        let is_settled = |&cell: &Var| {
            self.domain.category_of(cell).is_some_and(|column| candidates(row, column).count() <= 1)
        };
        let mut implied = others.into_iter().filter(is_settled).map(in_model).collect_vec();
        let (mut open, mut known) =
            (open.into_iter().map(in_model).collect_vec(), Observation::from(row));
        while let Some(lit) = open.pop() {
            // Each further model should rule out as many candidates as it can.
            if let Some(query) = &mut self.query {
                open.iter().for_each(|&lit| query.prefer(!lit));
            }
            match self.witness(known.row(), true, Some(!lit), deadline)? {
                Some(model) => open.retain(|&lit| model.satisfies(lit)),
                None => {
                    // A cut shown among masked ones would break the order of its chain.
                    if self.domain.chain_of(lit.var()).is_none() {
                        known.set(lit.var(), lit.is_positive().into());
                    }
                    implied.push(lit);
                }
            }
        }
        implied.sort_unstable();
        Ok(Some(implied))
    }

    fn completions(&mut self, row: Row<'_>, deadline: Deadline) -> Result<[Assignment; 2]> {
        let zero = self.witness(row, false, None, deadline)?;
        let one = self.witness(row, true, None, deadline)?;
        zero.zip(one).map(Into::into).ok_or(wrong(Truth::Star))
    }

    /// A completion that gives `value` and in which `also` holds, checked by plain evaluation.
    fn witness(
        &mut self,
        row: Row<'_>,
        value: bool,
        also: Option<Lit>,
        deadline: Deadline,
    ) -> Result<Option<Assignment>> {
        deadline.check()?;
        let gives_value = |example: &Assignment| self.formula.holds(|cell| example[cell]) == value;
        match self.prepared.form {
            Form::Threshold(function) => {
                let weight = |cell| weight(function, cell);
                return Ok(extreme(weight, row, self.domain, value, also).filter(gives_value));
            }
            Form::WideThreshold(function) => {
                let weight = |cell| function.weight(cell);
                return Ok(extreme(weight, row, self.domain, value, also).filter(gives_value));
            }
            Form::Rules(_) | Form::Parity(_) | Form::Nested(_) => {}
        }
        let query =
            self.query.get_or_insert_with(|| Query::new(self.formula, self.domain, self.start));
        if !query.reaches(row, value, also, deadline)? {
            return Ok(None);
        }
        let example = complete(row, self.domain, None, |cell| i64::from(query.is_one(cell)));
        if !gives_value(&example) {
            return Err(Error::mismatch("the solver's completion has the wrong value"));
        }
        Ok(Some(example))
    }

    /// After a "no completion", masks the free cells that had no part in it.
    fn keep_core(&mut self, kept: &mut Observation) {
        let is_spare = |lit: &Lit| {
            !self.prepared.matters(lit.var(), self.domain)
                || self.domain.is_free(lit.var())
                    && self.query.as_mut().is_some_and(|query| !query.needed(*lit))
        };
        let spare = kept.row().shown().filter(is_spare).collect_vec();
        spare.iter().for_each(|lit| kept.set(lit.var(), Truth::Star));
    }
}

/// The evidence contradicts `value`.
pub(crate) fn wrong(value: Truth) -> Error {
    Error::mismatch(format_args!("the value {value} is wrong"))
}

/// A minimal set of observed cells that makes every test fail, if the row does.
fn blocking_cells(rules: &Rules, row: Row<'_>) -> Option<Vec<Lit>> {
    let blocks = |(rule, test): (usize, &[Lit])| {
        test.iter()
            .filter(|&&lit| row.value(lit) == Truth::Zero)
            .map(|&lit| (!lit, rule))
            .collect_vec()
    };
    let mut pairs = rules.tests.iter().enumerate().flat_map(blocks).collect_vec();
    let mut blockers = vec![0_usize; rules.tests.len()];
    pairs.iter().for_each(|&(_, rule)| blockers[rule] += 1);
    if blockers.contains(&0) {
        return None;
    }
    pairs.sort_unstable();
    let mut cells = Vec::new();
    for blocked in pairs.chunk_by(|a, b| a.0 == b.0).sorted_by_key(|blocked| blocked.len()) {
        if blocked.iter().any(|&(_, rule)| blockers[rule] == 1) {
            cells.push(blocked[0].0);
        } else {
            blocked.iter().for_each(|&(_, rule)| blockers[rule] -= 1);
        }
    }
    cells.sort_unstable();
    Some(cells)
}
