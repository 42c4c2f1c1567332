//! The complete learner of parities.
//!
//! A parity fits a row iff it has a masked attribute, or its attributes among the row's 1s have
//! the label's parity. Complete rows are eliminated first. The solver chooses the free attributes,
//! and a row with many 1s is encoded only once a candidate conflicts with it.

use itertools::Itertools;

use super::gauss;
use super::gauss::Elimination;
use crate::error::{Error, Result};
use crate::logic::gf2::{Sum, System};
use crate::logic::{Attributes, Cnf, Formula, Lists, Row, Sample, Var, bits};
use crate::run::Deadline;
use crate::sat::{Encoder, Oracle};
use crate::search::completion::Value;
use crate::search::{Answer, NoFit, refine};

/// Rows with at most this many 1s are encoded from the start.
const SHORT_SUM: usize = 3;

/// The conflicting rows that one round encodes.
const ROWS_A_ROUND: usize = 32;

pub fn learn(sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
    let system = match gauss::eliminate(sample, oracle.deadline())? {
        Elimination::Solved(system) => system,
        Elimination::Contradiction(rows) => {
            if !gauss::is_contradiction(sample, &rows) {
                return Err(Error::mismatch("the eliminator's contradiction does not add up"));
            }
            return Ok(Answer::None(NoFit::Checked));
        }
    };
    // On complete rows any solution fits, so they need no solver.
    let first = system.solution([]);
    if conflicts(sample, &first).next().is_none() {
        return Ok(Answer::Hypothesis(parity(&first)));
    }
    let (mut choices, encoding) = Choices::encode(sample, &system);
    refine::search(&encoding, oracle, |model, more| {
        let chosen = system.solution(
            choices.free.iter().zip(&model.0).filter_map(|(&free, &is)| is.then_some(free)),
        );
        let wrong = conflicts(sample, &chosen).take(ROWS_A_ROUND).collect_vec();
        wrong.iter().for_each(|&(row, label)| choices.require(row, label, more));
        Ok(wrong.is_empty().then(|| parity(&chosen)))
    })
}

/// The clauses of the first round: the empty clause alone if the complete rows contradict each other.
pub fn encoding(sample: &Sample, deadline: Deadline) -> Result<Cnf> {
    Ok(match gauss::eliminate(sample, deadline)? {
        Elimination::Solved(system) => Choices::encode(sample, &system).1,
        Elimination::Contradiction(_) => Cnf::new(0, [[]].into_iter().collect()),
    })
}

fn parity(chosen: &[u64]) -> Formula {
    Formula::Parity { attributes: bits::members(chosen).map(Var::from_index).collect() }
}

fn conflicts<'a>(sample: &'a Sample, chosen: &[u64]) -> impl Iterator<Item = (Row<'a>, bool)> {
    let rows = sample.labelled().map(|(_, row, label)| (row, label));
    rows.filter(|&(row, label)| {
        row.masked.count_in(chosen) == 0 && (row.ones.count_in(chosen) % 2 == 1) != label
    })
}

/// For each attribute, whether the parity has it, in terms of the solver's variables.
struct Choices<'a> {
    system: &'a System,
    /// The attribute of each of the solver's first variables.
    free: Vec<Var>,
    /// A pivot gets its gate when a row first needs it.
    chosen: Vec<Option<Value>>,
}

impl<'a> Choices<'a> {
    fn encode(sample: &Sample, system: &'a System) -> (Self, Cnf) {
        let free =
            Var::all(sample.width()).filter(|&attribute| system.is_free(attribute)).collect_vec();
        let mut cnf = Cnf::new(0, Lists::new());
        let mut chosen = vec![None; sample.width()];
        free.iter()
            .for_each(|attribute| chosen[attribute.index()] = Some(Value::Open(cnf.fresh())));
        let mut choices = Self { system, free, chosen };
        for (_, row, label) in sample.labelled() {
            if !row.masked.is_empty() && row.ones.len() <= SHORT_SUM {
                choices.require(row, label, &mut cnf);
            }
        }
        (choices, cnf)
    }

    /// Adds the clause that the parity fits `row`.
    fn require(&mut self, row: Row<'_>, label: bool, cnf: &mut Cnf) {
        let agrees = self.value(&Sum::new(row.ones, !label), cnf);
        let mut clause = Vec::with_capacity(row.masked.len() + 1);
        for value in row.masked.iter().map(|attribute| self.choice(attribute, cnf)).chain([agrees])
        {
            match value {
                Value::Fixed(true) => return,
                Value::Fixed(false) => {}
                Value::Open(lit) => clause.push(lit),
            }
        }
        cnf.push(clause);
    }

    fn choice(&mut self, attribute: Var, cnf: &mut Cnf) -> Value {
        let known = self.chosen[attribute.index()];
        let value = known
            .unwrap_or_else(|| self.value(&Sum::new(Attributes::List(&[attribute]), false), cnf));
        *self.chosen[attribute.index()].insert(value)
    }

    fn value(&self, sum: &Sum, cnf: &mut Cnf) -> Value {
        let sum = self.system.reduce(sum);
        let mut lits = sum
            .attributes()
            .map(|free| match self.chosen[free.index()] {
                Some(Value::Open(lit)) => lit,
                _ => unreachable!("a reduced sum has free attributes only"),
            })
            .peekable();
        if lits.peek().is_none() {
            Value::Fixed(sum.constant)
        } else {
            Value::Open(cnf.xor(lits).negate_if(sum.constant))
        }
    }
}
