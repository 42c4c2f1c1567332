//! The masked cells of a row as variables of the solver.
//!
//! A hypothesis fits a row iff it gives the row's label on some completion. That is the one place
//! where the domain matters: a completion sets exactly one of a category's attributes, and some
//! first few of a chain's.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Answer, NoFit, refine};
use crate::error::Result;
use crate::logic::{Assignment, Cnf, Domain, Formula, Lit, Row, Sample, Var};
use crate::sat::{Encoder, Oracle};

/// A truth value that is known, or is left to the solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Fixed(bool),
    Open(Lit),
}

impl Value {
    pub fn under(self, model: &Assignment) -> bool {
        match self {
            Self::Fixed(value) => value,
            Self::Open(lit) => model.satisfies(lit),
        }
    }
}

/// The solver's literals that make all of `values` true, unless one is false.
pub fn all_of(values: impl IntoIterator<Item = Value>) -> Option<Vec<Lit>> {
    let open = |value| match value {
        Value::Fixed(value) => (!value).then_some(None),
        Value::Open(lit) => Some(Some(lit)),
    };
    values.into_iter().filter_map(open).collect()
}

/// Whether some labelled row masks a value of a category, or two cuts of a chain. If not, all
/// attributes may be taken as free.
pub fn has_tied_gaps(sample: &Sample) -> bool {
    let domain = sample.domain();
    let is_tied = |row: Row<'_>, cell: Var| {
        let next = Var::from_index(cell.number());
        domain.category_of(cell).is_some()
            || domain.chain_of(cell).is_some_and(|chain| chain.contains(&next.index()))
                && row.masked.contains(next)
    };
    !domain.is_boolean()
        && sample.labelled().any(|(_, row, _)| row.masked.iter().any(|cell| is_tied(row, cell)))
}

/// The masked attributes of one column, which a completion fills together.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    cells: Vec<Var>,
    is_chain: bool,
}

impl Group {
    /// The number of ways to fill it.
    pub fn ways(&self) -> usize {
        self.cells.len() + usize::from(self.is_chain)
    }

    /// The attributes that are 1 in one of those ways.
    pub fn ones(&self, way: usize) -> &[Var] {
        if self.is_chain { &self.cells[..way] } else { &self.cells[way..=way] }
    }

    /// The sum of `weight` over the ones of each way.
    pub fn sums(&self, weight: impl Fn(Var) -> i128) -> impl Iterator<Item = i128> {
        let sums = self.cells.iter().scan(0, move |sum, &cell| {
            *sum = weight(cell) + if self.is_chain { *sum } else { 0 };
            Some(*sum)
        });
        self.is_chain.then_some(0).into_iter().chain(sums)
    }
}

/// The masked attributes of a row, by what a completion may do with them.
#[derive(Default)]
pub struct Gaps {
    /// Each may be 0 or 1.
    pub free: Vec<Var>,
    /// Masked attributes of a category that shows its 1 are in none.
    pub groups: Vec<Group>,
}

impl Gaps {
    pub fn of(domain: &Domain, row: Row<'_>) -> Self {
        let mut gaps = Self::default();
        let column = |&cell: &Var| (domain.category_of(cell), domain.chain_of(cell));
        for (column, masked) in &row.masked.iter().chunk_by(column) {
            match column {
                (None, None) => gaps.free.extend(masked),
                (Some(values), _)
                    if values.clone().any(|i| row.ones.contains(Var::from_index(i))) => {}
                (_, chain) => {
                    gaps.groups.push(Group { cells: masked.collect(), is_chain: chain.is_some() })
                }
            }
        }
        gaps
    }
}

/// One completion of a row, chosen by the solver.
pub struct Completion<'a> {
    row: Row<'a>,
    /// The masked attributes that may be 1, in order.
    cells: Vec<(Var, Value)>,
}

impl<'a> Completion<'a> {
    /// A monotone hypothesis loses nothing if free cells and cuts take the value `fill_in` of the label.
    pub fn new(domain: &Domain, row: Row<'a>, fill_in: Option<bool>, cnf: &mut Cnf) -> Self {
        let gaps = Gaps::of(domain, row);
        let mut free = || fill_in.map_or_else(|| Value::Open(cnf.fresh()), Value::Fixed);
        let mut cells = gaps.free.into_iter().map(|attribute| (attribute, free())).collect_vec();
        for Group { cells: group, is_chain } in gaps.groups {
            if let (true, Some(value)) = (is_chain, fill_in) {
                cells.extend(group.into_iter().map(|cut| (cut, Value::Fixed(value))));
                continue;
            }
            let lits = group.iter().map(|_| cnf.fresh()).collect_vec();
            if is_chain {
                lits.array_windows().for_each(|&[lower, higher]| cnf.push([lower, !higher]));
            } else {
                cnf.exactly_one(&lits);
            }
            cells.extend(group.into_iter().zip(lits.into_iter().map(Value::Open)));
        }
        cells.sort_unstable_by_key(|&(attribute, _)| attribute);
        Self { row, cells }
    }

    pub fn value(&self, lit: Lit) -> Value {
        let position = self.cells.binary_search_by_key(&lit.var(), |&(attribute, _)| attribute);
        let shown = || Value::Fixed(self.row.ones.contains(lit.var()));
        match position.map_or_else(|_| shown(), |position| self.cells[position].1) {
            Value::Fixed(value) => Value::Fixed(value == lit.is_positive()),
            Value::Open(open) => Value::Open(open.negate_if(!lit.is_positive())),
        }
    }

    /// The solver's literals that make `term` hold, unless it cannot.
    pub fn satisfy(&self, term: &[Lit]) -> Option<Vec<Lit>> {
        all_of(term.iter().map(|&lit| self.value(lit)))
    }

    /// The attributes that are 1 in some completion.
    pub fn support(&self) -> impl Iterator<Item = Var> {
        self.row.ones.iter().merge(self.cells.iter().map(|&(attribute, _)| attribute))
    }
}

/// The completions of a sample. A row gets variables only once a lemma mentions it.
pub struct Completions<'a> {
    sample: &'a Sample,
    monotone: bool,
    open: BTreeMap<usize, Completion<'a>>,
}

impl<'a> Completions<'a> {
    /// Gives the row at `index` its variables, if it has none yet.
    pub fn open(&mut self, index: usize, cnf: &mut Cnf) -> &Completion<'a> {
        let fill_in = self.sample.labels()[index].known().filter(|_| self.monotone);
        let (domain, row) = (self.sample.domain(), self.sample.row(index));
        self.open.entry(index).or_insert_with(|| Completion::new(domain, row, fill_in, cnf))
    }

    /// The completion of a row that is open.
    pub fn get(&self, index: usize) -> &Completion<'a> {
        &self.open[&index]
    }

    /// The complete sample. Rows that are not open take their label, and a category's first value.
    fn under(&self, model: &Assignment) -> Sample {
        let mut completed = self.sample.emptied();
        for (index, (row, label)) in self.sample.iter().enumerate() {
            if let Some(open) = self.open.get(&index) {
                let ones = open.support().filter(|one| open.value(one.positive()).under(model));
                completed.push_cells(ones, [], label);
            } else {
                let gaps = Gaps::of(self.sample.domain(), row);
                let is_one = label.known() == Some(true);
                let free = gaps.free.into_iter().filter(|_| is_one);
                let way = |group: &Group| usize::from(group.is_chain && is_one) * group.cells.len();
                let values = gaps.groups.iter().flat_map(|group| group.ones(way(group))).copied();
                completed.push_cells(row.ones.iter().chain(free).chain(values), [], label);
            }
        }
        completed
    }
}

/// Makes a complete learner for partial rows out of one for complete rows.
///
/// `learn` gets a completed sample. It returns a hypothesis, or adds a lemma that these completions
/// break and that the completions of any hypothesis that fits satisfy.
pub fn search<'a>(
    sample: &'a Sample,
    monotone: bool,
    oracle: &Oracle<'_>,
    mut learn: impl FnMut(&Sample, &mut Completions<'a>, &mut Cnf) -> Result<Option<Formula>>,
) -> Result<Answer> {
    let mut completions = Completions { sample, monotone, open: BTreeMap::new() };
    let mut examine = |model: &Assignment, lemmas: &mut Cnf| {
        learn(&completions.under(model), &mut completions, lemmas)
    };
    let mut lemmas = Cnf::default();
    if let Some(hypothesis) = examine(&Assignment::default(), &mut lemmas)? {
        return Ok(Answer::Hypothesis(hypothesis));
    }
    if lemmas.clauses().iter().any(<[Lit]>::is_empty) {
        return Ok(Answer::None(NoFit::Checked));
    }
    refine::search(&lemmas, oracle, examine).map(Answer::checked)
}
