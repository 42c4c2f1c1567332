//! k-DNF and k-CNF, read-once or not: list the terms that no row rules out, and choose among them.
//!
//! For monotone terms, and for complete rows, the terms cannot harm each other and any cover will
//! do (Michael, Corollary 4.5). Otherwise one completion of a row must falsify all the chosen terms
//! at once, or the terms must be disjoint, and the solver chooses.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Form;
use crate::learn::completion::{Completion, has_masked_category};
use crate::learn::template::{self, MAX_CHOICES, Template, choice};
use crate::learn::{Answer, LearnError, NoFit, terms};
use crate::logic::{Assignment, Class, Cnf, Columns, Family, Formula, Lists, Lit, Sample, bits};
use crate::sat::{Deadline, Encoder, Oracle};

/// The rows to cover are encoded from the start if they and the terms make at most this many pairs.
const EAGER_PAIRS: usize = 1 << 24;

pub fn learn(
    class: Class,
    size: Option<usize>,
    sample: &Sample,
    oracle: &Oracle<'_>,
) -> Result<Answer, LearnError> {
    let (form, columns) = (Form::of(class), terms::columns(sample)?);
    let candidates = Candidates::list(class, &columns, oracle.deadline())?;
    if !bits::is_empty(&candidates.uncovered) {
        return Ok(Answer::None(NoFit::Checked));
    }
    if size.is_none() && !is_read_once(class) && !has_masked_category(sample) {
        let harmless = |term: &&[Lit]| form.monotone || candidates.safe.contains(*term);
        let offered = candidates.terms.iter().filter(harmless);
        if let Some(chosen) = terms::cover(&columns, offered, columns.labelled(form.label)) {
            return Ok(Answer::Hypothesis(form.formula(chosen)));
        }
    }
    let (choices, encoding) = Choices::encode(class, candidates.terms, sample);
    template::search(choices, encoding, size, sample, oracle)
}

pub fn encoding(class: Class, sample: &Sample) -> Result<Cnf, LearnError> {
    let candidates = Candidates::list(class, &terms::columns(sample)?, Deadline::NEVER)?;
    Ok(Choices::encode(class, candidates.terms, sample).1)
}

fn is_read_once(class: Class) -> bool {
    matches!(class.family, Family::ReadOnceDnf(_) | Family::ReadOnceCnf(_))
}

/// The terms that a hypothesis may need.
struct Candidates {
    terms: Lists<Lit>,
    /// Those that every row of the other label shows to be false. No extension of one is better.
    safe: FxHashSet<Vec<Lit>>,
    /// The rows to cover on which no candidate can hold.
    uncovered: Vec<u64>,
}

impl Candidates {
    fn list(class: Class, columns: &Columns, deadline: Deadline) -> Result<Self, LearnError> {
        let (form, rows) = (Form::of(class), terms::labelled(columns));
        let mut uncovered = columns.labelled(form.label).to_vec();
        let (mut found, mut safe) = (Lists::new(), FxHashSet::default());
        if bits::is_empty(columns.labelled(!form.label)) {
            let (terms, safe) = ([[]].into_iter().collect(), [Vec::new()].into_iter().collect());
            return Ok(Self { terms, safe, uncovered: Vec::new() });
        }
        let literals = terms::literals(columns.width(), form.sign());
        let k = class.family.k().unwrap_or(usize::MAX);
        terms::each_term(columns, &literals, k, &rows, deadline, |term, reach| {
            if reach.possible(form.label).next().is_none() {
                return Ok(false);
            }
            if reach.sure(!form.label).next().is_some() {
                return Ok(true);
            }
            if term.iter().copied().combinations(term.len() - 1).any(|part| safe.contains(&part)) {
                return Ok(false);
            }
            if found.len() == MAX_CHOICES {
                return Err(LearnError::TooLarge { what: "candidate terms", limit: MAX_CHOICES });
            }
            found.push(term.iter().copied());
            reach.possible(form.label).for_each(|(index, word)| uncovered[index] &= !word);
            let is_safe = reach.possible(!form.label).next().is_none();
            if is_safe {
                safe.insert(term.to_vec());
            }
            Ok(!is_safe)
        })?;
        Ok(Self { terms: found, safe, uncovered })
    }
}

/// A variable for each candidate term.
struct Choices {
    form: Form,
    terms: Lists<Lit>,
    chosen: Vec<Lit>,
}

impl Choices {
    fn encode(class: Class, terms: Lists<Lit>, sample: &Sample) -> (Self, Cnf) {
        let mut cnf = Cnf::default();
        let chosen = terms.iter().map(|_| choice(&mut cnf)).collect_vec();
        if is_read_once(class) {
            let uses = terms.iter().zip(&chosen).flat_map(|(term, &chosen)| {
                term.iter().map(move |lit| (lit.var().index(), chosen))
            });
            Lists::grouped(sample.width(), uses).iter().for_each(|users| cnf.at_most_one(users));
        }
        let mut choices = Self { form: Form::of(class), terms, chosen };
        let to_cover = sample.labelled().filter(|row| row.2 == choices.form.label).collect_vec();
        if to_cover.len() * choices.chosen.len() <= EAGER_PAIRS {
            to_cover
                .iter()
                .for_each(|row| template::require(&mut choices, sample, row.0, &mut cnf));
        }
        (choices, cnf)
    }

    fn iter(&self) -> impl Iterator<Item = (&[Lit], Lit)> {
        self.terms.iter().zip(self.chosen.iter().copied())
    }
}

impl Template for Choices {
    fn is_monotone(&self) -> bool {
        self.form.monotone
    }

    fn require(&mut self, example: &Completion<'_>, label: bool, cnf: &mut Cnf) {
        // For each term that can hold: the conditions for it to be chosen and to hold.
        let ways = self
            .iter()
            .filter_map(|(term, chosen)| Some(example.satisfy(term)?.into_iter().chain([chosen])));
        if label == self.form.label {
            let covers = ways.map(|conditions| cnf.and(conditions)).collect_vec();
            cnf.push(covers);
        } else {
            ways.for_each(|conditions| cnf.push(conditions.map(|condition| !condition)));
        }
    }

    fn occurrences(&self) -> Vec<Lit> {
        self.iter().flat_map(|(term, chosen)| std::iter::repeat_n(chosen, term.len())).collect()
    }

    fn decode(&self, model: &Assignment) -> Formula {
        let chosen = self.iter().filter(|&(_, chosen)| model.satisfies(chosen));
        self.form.formula(chosen.map(|(term, _)| term))
    }
}
