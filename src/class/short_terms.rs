//! k-DNF and k-CNF, read-once or not: list the terms that no row rules out, and choose among them.
//!
//! For monotone terms, and for complete rows, the terms cannot harm each other and any cover will
//! do (Michael, Corollary 4.5). Otherwise one completion of a row must falsify all the chosen terms
//! at once, or the terms must be disjoint, and the solver chooses.

use std::f64::consts::LN_2;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Form;
use crate::class::Definition;
use crate::class::enumerate::closure::Growth;
use crate::class::enumerate::{Counting, Listing, Members, Size, choose, closure, power};
use crate::class::normal_form::greedy;
use crate::class::random::Pool;
use crate::error::{Result, Undecided};
use crate::logic::{Assignment, Cnf, Columns, Formula, Lists, Lit, Sample, bits};
use crate::run::Deadline;
use crate::sat::{Encoder, Oracle};
use crate::search::completion::{Completion, has_tied_gaps};
use crate::search::template::{MAX_CHOICES, Template, choice};
use crate::search::{Answer, NoFit, template, terms};

/// The rows to cover are encoded from the start if they and the terms make at most this many pairs.
const EAGER_PAIRS: usize = 1 << 24;

#[derive(Clone, Copy)]
pub struct ShortTerms {
    form: Form,
    k: usize,
    read_once: bool,
}

pub fn free(form: Form, k: usize) -> ShortTerms {
    ShortTerms { form, k, read_once: false }
}

pub fn read_once(form: Form, k: usize) -> ShortTerms {
    ShortTerms { form, k, read_once: true }
}

impl Definition for ShortTerms {
    fn contains(&self, formula: &Formula) -> bool {
        self.form.reads(formula, usize::MAX, self.k)
            && (!self.read_once || formula.literals().iter().map(|lit| lit.var()).all_unique())
    }

    fn constant(&self, value: bool, _: usize) -> Option<Formula> {
        Some(self.form.constant(value))
    }

    fn learn_within(&self, size: usize, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        search(*self, Some(size), sample, oracle)
    }

    fn random(&self, pool: &mut Pool<'_>) -> Formula {
        // About ln 2 · 2ᵏ terms of k literals cover half the examples.
        let count = (7 << self.k.min(pool.attributes.len()).min(8)) / 10 + usize::from(self.k == 1);
        self.form.written(if self.read_once {
            pool.groups(self.k)
        } else {
            pool.terms(count, self.k)
        })
    }

    fn learn(&self, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        if self.k == 0 {
            return Ok(Answer::None(NoFit::Checked));
        }
        let guess =
            greedy::guess(self, self.form, [usize::MAX, self.k], sample, oracle.deadline())?;
        guess.map_or_else(
            || search(*self, None, sample, oracle),
            |found| Ok(Answer::Hypothesis(found)),
        )
    }

    fn encoding(&self, sample: &Sample, deadline: Deadline) -> Result<Option<Cnf>> {
        let candidates = Candidates::list(*self, &terms::columns(sample)?, deadline)?;
        Ok(Some(Choices::encode(*self, candidates.terms, sample).1))
    }

    fn allows_restriction(&self) -> bool {
        true
    }

    fn ln_size(&self, width: usize) -> f64 {
        let (counting, n) = (self.form.counting(width), width as f64);
        if self.read_once {
            // An attribute is absent, or has a sign and names the first attribute of its term.
            return n * (counting.signs as f64 * n + 1.0).ln() + LN_2;
        }
        counting.short_terms(self.k) * LN_2 + (-counting.short_terms(self.k)).exp2().ln_1p()
    }

    fn size(&self, width: usize) -> Size {
        let counting = self.form.counting(width);
        counting.at_least(if self.read_once {
            disjoint_terms(&counting, self.k as u128)
        } else {
            counting.normal_forms(self.k)
        })
    }

    fn list(&self, listing: &mut Listing) -> Result<Members> {
        closure::list(
            Growth { widest: self.k, read_once: self.read_once, ..self.form.growth() },
            listing,
        )
    }

    fn query_learner(&self) -> Option<&'static str> {
        self.form.query_learner()
    }
}

/// Counts sets of disjoint terms: the last attribute is unused, or in a term with `others` more.
fn disjoint_terms(&Counting { n, signs, .. }: &Counting, widest: u128) -> u128 {
    let mut counts = vec![1u128];
    for before in 0..n {
        let with = |others: u128| {
            let terms = choose(before, others).saturating_mul(power(signs, others + 1));
            terms.saturating_mul(counts[(before - others) as usize])
        };
        let unused = counts[before as usize];
        counts.push((0..widest.min(before + 1)).map(with).fold(unused, u128::saturating_add));
    }
    counts[n as usize]
}

fn search(
    class: ShortTerms,
    size: Option<usize>,
    sample: &Sample,
    oracle: &Oracle<'_>,
) -> Result<Answer> {
    let (form, columns) = (class.form, terms::columns(sample)?);
    let candidates = Candidates::list(class, &columns, oracle.deadline())?;
    if !bits::is_empty(&candidates.uncovered) {
        return Ok(Answer::None(NoFit::Checked));
    }
    if size.is_none() && !class.read_once && !has_tied_gaps(sample) {
        let harmless = |term: &&[Lit]| form.monotone || candidates.safe.contains(*term);
        let offered = candidates.terms.iter().filter(harmless);
        if let Some(chosen) =
            terms::cover(&columns, offered, columns.labelled(form.label), oracle.deadline())?
        {
            return Ok(Answer::Hypothesis(form.formula(chosen)));
        }
    }
    let (choices, encoding) = Choices::encode(class, candidates.terms, sample);
    template::search(choices, encoding, size, sample, oracle)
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
    fn list(class: ShortTerms, columns: &Columns, deadline: Deadline) -> Result<Self> {
        let (form, rows) = (class.form, terms::labelled(columns));
        let mut uncovered = columns.labelled(form.label).to_vec();
        let (mut found, mut safe) = (Lists::new(), FxHashSet::default());
        if bits::is_empty(columns.labelled(!form.label)) {
            let (terms, safe) = ([[]].into_iter().collect(), [Vec::new()].into_iter().collect());
            return Ok(Self { terms, safe, uncovered: Vec::new() });
        }
        let literals = terms::literals(columns.width(), form.sign());
        let k = class.k;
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
                return Err(
                    Undecided::TooLarge { what: "candidate terms", limit: MAX_CHOICES }.into()
                );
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
    fn encode(class: ShortTerms, terms: Lists<Lit>, sample: &Sample) -> (Self, Cnf) {
        let mut cnf = Cnf::default();
        let chosen = terms.iter().map(|_| choice(&mut cnf)).collect_vec();
        if class.read_once {
            let uses = terms.iter().zip(&chosen).flat_map(|(term, &chosen)| {
                term.iter().map(move |lit| (lit.var().index(), chosen))
            });
            Lists::grouped(sample.width(), uses).iter().for_each(|users| cnf.at_most_one(users));
        }
        let mut choices = Self { form: class.form, terms, chosen };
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
