//! Templates with a fixed number of terms, in each of which the solver chooses the literals.

use itertools::Itertools;

use super::completion::{Completion, Value};
use super::template::{MAX_CHOICES, choice};
use crate::error::{Result, Undecided};
use crate::logic::{Assignment, Cnf, Lit};
use crate::sat::Encoder;

/// A term, and a flag whose meaning is the template's.
pub struct Slot {
    /// Each literal that the term may have, with the solver's literal that says it has.
    choices: Vec<(Lit, Lit)>,
    pub flag: Lit,
}

impl Slot {
    pub fn several(count: usize, literals: &[Lit], cnf: &mut Cnf) -> Result<Vec<Self>> {
        if count.saturating_mul(literals.len()) > MAX_CHOICES {
            return Err(
                Undecided::TooLarge { what: "places for a literal", limit: MAX_CHOICES }.into()
            );
        }
        let slot = |_| {
            let choices = literals.iter().sorted().map(|&lit| (lit, choice(cnf))).collect_vec();
            for pair in choices.windows(2).filter(|pair| pair[0].0 == !pair[1].0) {
                cnf.push([!pair[0].1, !pair[1].1]);
            }
            Self { choices, flag: choice(cnf) }
        };
        Ok((0..count).map(slot).collect())
    }

    pub fn chosen(&self) -> impl Iterator<Item = Lit> {
        self.choices.iter().map(|&(_, chosen)| chosen)
    }

    /// A literal that implies `condition`, and that the term holds on `example`.
    pub fn holds(&self, condition: Lit, example: &Completion<'_>, cnf: &mut Cnf) -> Lit {
        let holds = cnf.fresh();
        cnf.push([!holds, condition]);
        for &(lit, chosen) in &self.choices {
            match example.value(lit) {
                Value::Fixed(true) => {}
                Value::Fixed(false) => cnf.push([!holds, !chosen]),
                Value::Open(is_true) => cnf.push([!holds, !chosen, is_true]),
            }
        }
        holds
    }

    /// Literals of which each implies that the term fails on `example`.
    pub fn fails(&self, example: &Completion<'_>, cnf: &mut Cnf) -> Vec<Lit> {
        let reason = |&(lit, chosen): &(Lit, Lit)| match example.value(lit) {
            Value::Fixed(value) => (!value).then_some(chosen),
            Value::Open(is_true) => Some(cnf.and([chosen, !is_true])),
        };
        self.choices.iter().filter_map(reason).collect()
    }

    pub fn decode(&self, model: &Assignment) -> Vec<Lit> {
        let chosen = self.choices.iter().filter(|&&(_, chosen)| model.satisfies(chosen));
        chosen.map(|&(lit, _)| lit).collect()
    }
}
