//! Learners of DNFs and CNFs: one term, short terms, few terms, or any function.
//!
//! A CNF is 0 exactly where the negation of one of its clauses holds, so both forms are sets of
//! terms that predict one label, and every learner here is written once for both.

mod function;
mod greedy;
mod one_term;
mod short_terms;

use itertools::Itertools;

use super::completion::has_masked_category;
use super::slots::FewTerms;
use super::{Answer, LearnError, fits, template, terms};
use crate::logic::{Class, Cnf, Family, Formula, Lit, Sample};
use crate::sat::{Deadline, Oracle};

/// How a set of terms reads as a hypothesis.
#[derive(Clone, Copy)]
pub struct Form {
    /// The value where a term holds: 1 for a DNF, 0 for a CNF.
    pub label: bool,
    pub monotone: bool,
}

impl Form {
    pub fn of(class: Class) -> Self {
        let is_cnf =
            matches!(class.family, Family::Disjunction | Family::Cnf(_) | Family::ReadOnceCnf(_));
        Self { label: !is_cnf, monotone: class.monotone }
    }

    /// The only sign that a term's literals may have, if there is one.
    fn sign(self) -> Option<bool> {
        self.monotone.then_some(self.label)
    }

    pub fn formula(self, terms: impl IntoIterator<Item = impl AsRef<[Lit]>>) -> Formula {
        let written =
            |term: &[Lit]| term.iter().map(|lit| lit.negate_if(!self.label)).collect_vec();
        let lists = terms.into_iter().map(|term| written(term.as_ref()).into_iter().sorted());
        if self.label { Formula::dnf(lists) } else { Formula::cnf(lists) }
    }
}

pub fn learn(class: Class, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer, LearnError> {
    let (form, deadline) = (Form::of(class), oracle.deadline());
    if let Family::Conjunction | Family::Disjunction | Family::TermDnf(1) = class.family {
        // Ignoring the categories allows more completions, so a "none" stands.
        return match one_term::longest(form, sample) {
            Answer::Hypothesis(hypothesis)
                if has_masked_category(sample) && !fits(&hypothesis, sample, deadline)? =>
            {
                few_terms(form, 1, None, sample, oracle)
            }
            answer => Ok(answer),
        };
    }
    if sample.words().is_some()
        && let Some(hypothesis) = greedy::guess(class, sample, deadline)?
    {
        return Ok(Answer::Hypothesis(hypothesis));
    }
    match class.family {
        Family::Function => function::learn(form, sample, oracle),
        // Where nothing fits, the learner without a bound on the terms says so much sooner.
        Family::TermDnf(k) => match function::learn(form, sample, oracle)? {
            Answer::Hypothesis(found) if !class.contains(&found) => {
                few_terms(form, k, None, sample, oracle)
            }
            answer => Ok(answer),
        },
        _ => short_terms::learn(class, None, sample, oracle),
    }
}

/// The complete learner of the hypotheses of `class` with at most `size` literals.
pub fn learn_within(
    class: Class,
    size: usize,
    sample: &Sample,
    oracle: &Oracle<'_>,
) -> Result<Answer, LearnError> {
    let most_terms = match class.family {
        Family::Conjunction | Family::Disjunction => 1,
        Family::TermDnf(k) => k.min(size),
        Family::Function => size,
        _ => return short_terms::learn(class, Some(size), sample, oracle),
    };
    few_terms(Form::of(class), most_terms, Some(size), sample, oracle)
}

/// The clauses of the first round, for the classes that bound the length of a term.
pub fn encoding(class: Class, sample: &Sample) -> Option<Cnf> {
    short_terms::encoding(class, sample).ok()
}

/// A term or clause that fits and has few of the literals of `hypothesis`, which fits.
pub fn shorten(
    class: Class,
    hypothesis: &Formula,
    sample: &Sample,
    deadline: Deadline,
) -> Result<Option<Formula>, LearnError> {
    let Ok(columns) = terms::columns(sample) else { return Ok(None) };
    let form = Form::of(class);
    // Each row of the other label needs a literal that can be false on it.
    let negations = hypothesis.literals().iter().map(|lit| lit.negate_if(form.label)).collect_vec();
    let Some(needed) = terms::cover(&columns, negations.chunks(1), columns.labelled(!form.label))
    else {
        return Ok(None);
    };
    let shorter = form.formula([needed.iter().map(|negation| !negation[0]).collect_vec()]);
    Ok((!has_masked_category(sample) || fits(&shorter, sample, deadline)?).then_some(shorter))
}

/// Tries the attributes that correlate best with the label first, and all of them last.
fn few_terms(
    form: Form,
    most_terms: usize,
    size: Option<usize>,
    sample: &Sample,
    oracle: &Oracle<'_>,
) -> Result<Answer, LearnError> {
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
