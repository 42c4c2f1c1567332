//! What the classes of DNFs and CNFs share.
//!
//! A CNF is 0 exactly where the negation of one of its clauses holds, so both forms are sets of
//! terms that predict one label, and every learner is written once for both.

pub mod few_terms;
pub mod fit;
pub mod greedy;

use itertools::Itertools;

use super::enumerate::Counting;
use super::enumerate::closure::{Growth, Shape};
use crate::logic::{Formula, Lists, Lit};

/// How a set of terms reads as a hypothesis.
#[derive(Clone, Copy)]
pub struct Form {
    /// The value where a term holds: 1 for a DNF, 0 for a CNF.
    pub label: bool,
    pub monotone: bool,
}

impl Form {
    pub fn dnf(monotone: bool) -> Self {
        Self { label: true, monotone }
    }

    pub fn cnf(monotone: bool) -> Self {
        Self { label: false, monotone }
    }

    pub fn constant(self, value: bool) -> Formula {
        self.formula((value == self.label).then_some([]))
    }

    /// The formula of these terms or clauses, as they are.
    pub fn written(
        self,
        lists: impl IntoIterator<Item = impl IntoIterator<Item = Lit>>,
    ) -> Formula {
        if self.label { Formula::dnf(lists) } else { Formula::cnf(lists) }
    }

    /// Whether `formula` reads as this form, with at most `terms` of at most `widest` literals.
    pub fn reads(self, formula: &Formula, terms: usize, widest: usize) -> bool {
        shape(formula, self.label).is_some_and(|shape| shape.0 <= terms && shape.1 <= widest)
    }

    pub fn growth(self) -> Growth {
        Growth::free(if self.label { Shape::Dnf } else { Shape::Cnf }, self.monotone)
    }

    pub fn counting(self, width: usize) -> Counting {
        Counting::new(width, self.monotone)
    }

    /// Angluin's learner serves every class of monotone DNFs.
    pub fn query_learner(self) -> Option<&'static str> {
        (self.label && self.monotone).then_some("monotone-dnf")
    }

    /// The only sign that a term's literals may have, if there is one.
    pub fn sign(self) -> Option<bool> {
        self.monotone.then_some(self.label)
    }

    pub fn formula(self, terms: impl IntoIterator<Item = impl AsRef<[Lit]>>) -> Formula {
        let written =
            |term: &[Lit]| term.iter().map(|lit| lit.negate_if(!self.label)).collect_vec();
        self.written(terms.into_iter().map(|term| written(term.as_ref()).into_iter().sorted()))
    }
}

/// The number of terms (or of clauses) and the size of the widest, if `formula` reads as such.
fn shape(formula: &Formula, as_dnf: bool) -> Option<(usize, usize)> {
    let measure = |lists: &Lists<Lit>, same_form: bool| {
        let widest = lists.iter().map(<[Lit]>::len).max().unwrap_or(0);
        // One term is a CNF of unit clauses, and a DNF of unit terms is one clause.
        if same_form {
            Some((lists.len(), widest))
        } else {
            (lists.len() == 1 || widest == 1).then_some((widest, lists.len()))
        }
    };
    match formula {
        Formula::Dnf { terms } => measure(terms, as_dnf),
        Formula::Cnf { clauses } => measure(clauses, !as_dnf),
        Formula::Parity { attributes } => (attributes.len() == 1).then_some((1, 1)),
        _ => None,
    }
}
