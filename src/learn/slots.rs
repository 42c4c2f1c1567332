//! Templates with a fixed number of terms, in each of which the solver chooses the literals.

use itertools::Itertools;

use super::LearnError;
use super::completion::{Completion, Value};
use super::normal_form::Form;
use super::template::{MAX_CHOICES, Template, at_most, choice};
use crate::logic::{Assignment, Cnf, DecisionList, Formula, Lit};
use crate::sat::Encoder;

/// A term, and a flag whose meaning is the template's.
struct Slot {
    /// Each literal that the term may have, with the solver's literal that says it has.
    choices: Vec<(Lit, Lit)>,
    flag: Lit,
}

impl Slot {
    fn several(count: usize, literals: &[Lit], cnf: &mut Cnf) -> Result<Vec<Self>, LearnError> {
        if count.saturating_mul(literals.len()) > MAX_CHOICES {
            return Err(LearnError::TooLarge { what: "places for a literal", limit: MAX_CHOICES });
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

    fn chosen(&self) -> impl Iterator<Item = Lit> {
        self.choices.iter().map(|&(_, chosen)| chosen)
    }

    /// A literal that implies `condition`, and that the term holds on `example`.
    fn holds(&self, condition: Lit, example: &Completion<'_>, cnf: &mut Cnf) -> Lit {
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
    fn fails(&self, example: &Completion<'_>, cnf: &mut Cnf) -> Vec<Lit> {
        let reason = |&(lit, chosen): &(Lit, Lit)| match example.value(lit) {
            Value::Fixed(value) => (!value).then_some(chosen),
            Value::Open(is_true) => Some(cnf.and([chosen, !is_true])),
        };
        self.choices.iter().filter_map(reason).collect()
    }

    fn decode(&self, model: &Assignment) -> Vec<Lit> {
        let chosen = self.choices.iter().filter(|&&(_, chosen)| model.satisfies(chosen));
        chosen.map(|&(lit, _)| lit).collect()
    }
}

/// A normal form with a bounded number of terms. A flag says that the term is in use.
pub struct FewTerms {
    form: Form,
    slots: Vec<Slot>,
    /// The rows so far that a term must cover.
    covered: usize,
}

impl FewTerms {
    pub fn new(form: Form, terms: usize, literals: &[Lit]) -> Result<(Self, Cnf), LearnError> {
        let mut cnf = Cnf::default();
        let slots = Slot::several(terms, literals, &mut cnf)?;
        Ok((Self { form, slots, covered: 0 }, cnf))
    }
}

impl Template for FewTerms {
    fn is_monotone(&self) -> bool {
        self.form.monotone
    }

    fn require(&mut self, example: &Completion<'_>, label: bool, cnf: &mut Cnf) {
        if label == self.form.label {
            // Terms can be numbered by the first row that they cover, which breaks their symmetry.
            self.covered += 1;
            let slots = self.slots.iter().take(self.covered);
            let covers = slots.map(|slot| slot.holds(slot.flag, example, cnf)).collect_vec();
            cnf.push(covers);
        } else {
            for slot in &self.slots {
                let fails = slot.fails(example, cnf);
                cnf.push(fails.into_iter().chain([!slot.flag]));
            }
        }
    }

    fn occurrences(&self) -> Vec<Lit> {
        self.slots.iter().flat_map(Slot::chosen).collect()
    }

    fn decode(&self, model: &Assignment) -> Formula {
        let used = self.slots.iter().filter(|slot| model.satisfies(slot.flag));
        self.form.formula(used.map(|slot| slot.decode(model)))
    }
}

/// A decision list with a bounded number of rules. A flag is a decision.
///
/// A rule with no literal always fires, and so ends a shorter list.
pub struct FewRules {
    slots: Vec<Slot>,
    default: Lit,
}

impl FewRules {
    pub fn new(rules: usize, k: usize, literals: &[Lit]) -> Result<(Self, Cnf), LearnError> {
        let mut cnf = Cnf::default();
        let slots = Slot::several(rules, literals, &mut cnf)?;
        slots.iter().for_each(|slot| at_most(&slot.chosen().collect_vec(), k, &mut cnf));
        Ok((Self { slots, default: cnf.fresh() }, cnf))
    }
}

impl Template for FewRules {
    fn is_monotone(&self) -> bool {
        false
    }

    fn require(&mut self, example: &Completion<'_>, label: bool, cnf: &mut Cnf) {
        // Implies that some rule so far fires with the right decision.
        let mut settled = None;
        for slot in &self.slots {
            let right = slot.flag.negate_if(!label);
            let fails = slot.fails(example, cnf);
            cnf.push(fails.into_iter().chain([right]).chain(settled));
            let fires = slot.holds(right, example, cnf);
            settled = Some(cnf.or(settled.into_iter().chain([fires])));
        }
        cnf.push(settled.into_iter().chain([self.default.negate_if(!label)]));
    }

    fn occurrences(&self) -> Vec<Lit> {
        self.slots.iter().flat_map(Slot::chosen).collect()
    }

    fn decode(&self, model: &Assignment) -> Formula {
        let mut list = DecisionList::constant(model.satisfies(self.default));
        for slot in &self.slots {
            let (test, decision) = (slot.decode(model), model.satisfies(slot.flag));
            if test.is_empty() {
                list.default = decision;
                break;
            }
            list.push(test, decision);
        }
        Formula::DecisionList(list)
    }
}
