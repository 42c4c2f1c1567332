//! Concept classes, and which formulas are written in them.

use std::fmt;

use itertools::Itertools;

use super::{Formula, Lists, Lit};

/// The shape of a class's formulas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// The exclusive or of a set of attributes, without complement.
    Parity,
    /// One term.
    Conjunction,
    /// One clause.
    Disjunction,
    /// Terms of at most k literals.
    Dnf(usize),
    /// Clauses of at most k literals.
    Cnf(usize),
    /// Terms of at most k literals, with no attribute used twice.
    ReadOnceDnf(usize),
    /// Clauses of at most k literals, with no attribute used twice.
    ReadOnceCnf(usize),
    /// At most k terms.
    TermDnf(usize),
    /// Linear threshold functions.
    Threshold,
    /// Decision lists whose tests have at most k literals.
    DecisionList(usize),
    /// Every Boolean function.
    Function,
}

/// A concept class. Every class but the parities contains both constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    /// The shape of its formulas.
    pub family: Family,
    /// Whether attributes occur unnegated only (for thresholds: weights are at least 0).
    pub monotone: bool,
}

/// Why a name and a bound do not select a class.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClassError {
    /// No class has this name.
    #[error("unknown class {0:?}; the classes are {names}, and each but parity with monotone- before it",
        names = Family::all(1).map(Family::name).join(", "))]
    Unknown(String),
    /// The class has a bound k, and none above 0 was given.
    #[error("the class {0} needs --k, a number of at least 1")]
    NeedsK(String),
    /// The class has no bound k.
    #[error("the class {0} takes no --k")]
    TakesNoK(String),
}

impl Family {
    /// Every family, with `k` where it has a bound.
    pub const fn all(k: usize) -> [Self; 11] {
        use Family::*;
        [
            Parity,
            Conjunction,
            Disjunction,
            Dnf(k),
            Cnf(k),
            ReadOnceDnf(k),
            ReadOnceCnf(k),
            TermDnf(k),
            Threshold,
            DecisionList(k),
            Function,
        ]
    }

    /// The name on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Parity => "parity",
            Self::Conjunction => "conjunction",
            Self::Disjunction => "disjunction",
            Self::Dnf(_) => "dnf",
            Self::Cnf(_) => "cnf",
            Self::ReadOnceDnf(_) => "read-once-dnf",
            Self::ReadOnceCnf(_) => "read-once-cnf",
            Self::TermDnf(_) => "term-dnf",
            Self::Threshold => "threshold",
            Self::DecisionList(_) => "decision-list",
            Self::Function => "function",
        }
    }

    /// The bound k, where the family has one.
    pub const fn k(self) -> Option<usize> {
        use Family::*;
        match self {
            Dnf(k) | Cnf(k) | ReadOnceDnf(k) | ReadOnceCnf(k) | TermDnf(k) | DecisionList(k) => {
                Some(k)
            }
            Parity | Conjunction | Disjunction | Threshold | Function => None,
        }
    }
}

impl Class {
    /// The class over literals.
    pub const fn of(family: Family) -> Self {
        Self { family, monotone: false }
    }

    /// The class over unnegated attributes.
    pub const fn monotone(family: Family) -> Self {
        Self { family, monotone: true }
    }

    /// Every class, with `k` where it has a bound.
    pub fn all(k: usize) -> impl Iterator<Item = Self> {
        let families = Family::all(k).into_iter();
        let monotone = families.clone().filter(|&family| family != Family::Parity);
        families.map(Self::of).chain(monotone.map(Self::monotone))
    }

    /// The class of a command-line name such as `monotone-dnf`. Decision lists default to k = 1.
    ///
    /// # Errors
    /// If the name is unknown, or `k` is missing or out of place.
    pub fn parse(name: &str, k: Option<usize>) -> Result<Self, ClassError> {
        let class = Self::all(k.unwrap_or(1)).find(|class| class.name() == name);
        let class = class.ok_or_else(|| ClassError::Unknown(name.to_owned()))?;
        match (class.family, class.family.k(), k) {
            (_, None, Some(_)) => Err(ClassError::TakesNoK(class.name())),
            (Family::DecisionList(1), ..) | (_, None, None) | (_, _, Some(1..)) => Ok(class),
            _ => Err(ClassError::NeedsK(class.name())),
        }
    }

    /// The name on the command line, without k.
    pub fn name(self) -> String {
        format!("{}{}", if self.monotone { "monotone-" } else { "" }, self.family.name())
    }

    /// Whether `formula` is written in the form of this class.
    ///
    /// The test is syntactic. It also accepts a formula with no literal, and a single term,
    /// clause or attribute in either normal form.
    pub fn contains(self, formula: &Formula) -> bool {
        let literals = formula.literals();
        if self.monotone && !literals.iter().all(|lit| lit.is_positive()) {
            return false;
        }
        if literals.is_empty() {
            return self.family != Family::Parity || !formula.holds(|_| false);
        }
        let read_once = || literals.iter().map(|lit| lit.var()).all_unique();
        let count = |as_dnf, most| shape(formula, as_dnf).is_some_and(|(lists, _)| lists <= most);
        let width = |as_dnf, most| shape(formula, as_dnf).is_some_and(|(_, widest)| widest <= most);
        match (self.family, formula) {
            (Family::Parity, Formula::Parity { .. })
            | (Family::Threshold, Formula::Threshold(_)) => true,
            (Family::Parity, _) => {
                literals.len() == 1 && !formula.holds(|_| false) && formula.holds(|_| true)
            }
            (Family::Conjunction, _) => count(true, 1),
            (Family::Disjunction, _) => count(false, 1),
            (Family::TermDnf(k), _) => count(true, k),
            (Family::Dnf(k), _) => width(true, k),
            (Family::Cnf(k), _) => width(false, k),
            (Family::ReadOnceDnf(k), _) => width(true, k) && read_once(),
            (Family::ReadOnceCnf(k), _) => width(false, k) && read_once(),
            (Family::DecisionList(k), Formula::DecisionList(list)) => {
                list.rules().all(|(test, _)| test.len() <= k)
            }
            (Family::Threshold | Family::DecisionList(_), _) => false,
            (Family::Function, _) => {
                !self.monotone
                    || count(true, usize::MAX)
                    || matches!(formula, Formula::Cnf { .. } | Formula::Threshold(_))
            }
        }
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

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.family, self.family.k()) {
            (Family::DecisionList(1), _) | (_, None) => f.pad(&self.name()),
            (_, Some(k)) => f.pad(&format!("{} (k = {k})", self.name())),
        }
    }
}
