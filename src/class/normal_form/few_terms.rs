//! Normal forms with a bounded number of terms, as variables of the solver.

use itertools::Itertools;

use super::Form;
use crate::error::Result;
use crate::logic::{Assignment, Cnf, Formula, Lit, Sample};
use crate::sat::Oracle;
use crate::search::completion::Completion;
use crate::search::slots::Slot;
use crate::search::template::Template;
use crate::search::{Answer, template, terms};

/// Tries the attributes that correlate best with the label first, and all of them last.
pub fn learn(
    form: Form,
    most_terms: usize,
    size: Option<usize>,
    sample: &Sample,
    oracle: &Oracle<'_>,
) -> Result<Answer> {
    let columns = terms::columns(sample)?;
    let may_occur = |lit: &Lit| {
        let own_rows = columns.labelled(form.label);
        form.sign().is_none_or(|sign| sign == lit.is_positive())
            && (most_terms > 1 || !crate::logic::bits::intersects(columns.shown(!*lit), own_rows))
    };
    let ranked = terms::ranked(&columns);
    let literals = ranked.iter().flat_map(|&lit| [lit, !lit]).filter(may_occur).collect_vec();
    let mut count = 24;
    loop {
        let is_last = 2 * count > literals.len();
        let offered = if is_last { &literals } else { &literals[..count] };
        let (slots, encoding) = FewTerms::new(form, most_terms, offered)?;
        match template::search(slots, encoding, size, sample, oracle)? {
            Answer::None(_) if !is_last => count *= 2,
            answer => return Ok(answer.checked()),
        }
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
    pub fn new(form: Form, terms: usize, literals: &[Lit]) -> Result<(Self, Cnf)> {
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
