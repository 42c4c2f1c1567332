//! Concept classes. All that is particular to one stands in its file, behind [`Definition`].
//!
//! To add a class, write its file and give it a line in the table below.

mod decision_list;
mod definition;
pub mod enumerate;
mod function;
mod normal_form;
mod one_term;
mod parity;
pub mod random;
mod short_terms;
mod term_dnf;
pub mod threshold;

use std::fmt;

pub use definition::Definition;
use definition::Fitter;
use itertools::Itertools;
use normal_form::Form;

use crate::error::{Error, Result, ensure};
use crate::logic::Formula;

/// Makes [`Family`] from lines of a variant, its name, and its definition given `monotone`.
macro_rules! families {
    (@bound $k:ident) => { usize };
    ($($(#[$doc:meta])* $variant:ident $(($k:ident))? $name:literal => $define:expr,)*) => {
        /// The shape of a class's formulas.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Family {
            $($(#[$doc])* $variant $((families!(@bound $k)))?,)*
        }

        impl Family {
            /// Every family, with `k` where it has a bound.
            pub fn all(k: usize) -> impl Iterator<Item = Self> + Clone {
                [$(Self::$variant $(({ let $k = k; $k }))?),*].into_iter()
            }

            /// The name.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant { .. } => $name,)* }
            }

            /// The bound k, where the family has one.
            pub fn k(self) -> Option<usize> {
                match self { $(Self::$variant $(($k))? => None $(.or(Some($k)))?,)* }
            }
        }

        impl Class {
            pub(crate) fn definition(self) -> Box<dyn Definition> {
                match self.family { $(Family::$variant $(($k))? => Box::new(($define)(self.monotone)),)* }
            }
        }
    };
}

families! {
    /// The exclusive or of a set of attributes, without complement.
    Parity "parity" => |_| parity::Parities,
    /// One term.
    Conjunction "conjunction" => |monotone| one_term::OneTerm(Form::dnf(monotone)),
    /// One clause.
    Disjunction "disjunction" => |monotone| one_term::OneTerm(Form::cnf(monotone)),
    /// Terms of at most k literals.
    Dnf(k) "dnf" => |monotone| short_terms::free(Form::dnf(monotone), k),
    /// Clauses of at most k literals.
    Cnf(k) "cnf" => |monotone| short_terms::free(Form::cnf(monotone), k),
    /// Terms of at most k literals, with no attribute used twice.
    ReadOnceDnf(k) "read-once-dnf" => |monotone| short_terms::read_once(Form::dnf(monotone), k),
    /// Clauses of at most k literals, with no attribute used twice.
    ReadOnceCnf(k) "read-once-cnf" => |monotone| short_terms::read_once(Form::cnf(monotone), k),
    /// At most k terms.
    TermDnf(k) "term-dnf" => |monotone| term_dnf::TermDnf { form: Form::dnf(monotone), k },
    /// Linear threshold functions.
    Threshold "threshold" => |monotone| threshold::Thresholds { monotone },
    /// Decision lists whose tests have at most k literals.
    DecisionList(k) "decision-list" => |monotone| decision_list::DecisionLists { k, monotone },
    /// Every Boolean function.
    Function "function" => |monotone| function::Functions(Form::dnf(monotone)),
}

/// A concept class. Every class but the parities contains both constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    /// The shape of its formulas.
    pub family: Family,
    /// Whether attributes occur unnegated only (for thresholds: weights are at least 0).
    pub monotone: bool,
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
        let monotone = Family::all(k)
            .map(Self::monotone)
            .filter(|class| class.definition().has_monotone_form());
        Family::all(k).map(Self::of).chain(monotone)
    }

    /// The class of a name such as `monotone-dnf`. Decision lists default to k = 1.
    ///
    /// # Errors
    /// If the name is unknown, or `k` is missing or out of place.
    pub fn parse(name: &str, k: Option<usize>) -> Result<Self> {
        let with = |k| Self::all(k).find(|class| class.name() == name);
        let class =
            with(1).ok_or_else(|| Error::unknown("class", name, [Self::names(|_| true)]))?;
        if class.family.k().is_none() {
            ensure!(k.is_none(), "the class {name} does not take the option `k`");
            return Ok(class);
        }
        let k = k.or(class.definition().default_k()).filter(|&k| k > 0);
        k.and_then(with).ok_or_else(|| {
            Error::Invalid(format!("the class {name} needs the option `k`, a number of at least 1"))
        })
    }

    /// The names of the classes that are `wanted`, as a phrase.
    pub(crate) fn names(wanted: impl Fn(&dyn Definition) -> bool) -> String {
        let classes =
            Family::all(1).map(Self::of).filter(|class| wanted(&*class.definition())).collect_vec();
        let plain = classes.iter().filter(|class| !class.definition().has_monotone_form());
        let [all, plain] = [
            classes.iter().map(|class| class.name()).join(", "),
            plain.map(|class| class.name()).join(" and "),
        ];
        format!("{all}, and each but {plain} with monotone- before it")
    }

    /// The name, without k.
    pub fn name(self) -> String {
        format!("{}{}", if self.monotone { "monotone-" } else { "" }, self.family.name())
    }

    /// Whether `formula` is written in the form of this class.
    ///
    /// The test is syntactic. It also accepts a formula with no literal, and a single term,
    /// clause or attribute in either normal form.
    pub fn contains(self, formula: &Formula) -> bool {
        let (definition, literals) = (self.definition(), formula.literals());
        if literals.is_empty() {
            return definition.constant(formula.holds(|_| false), 0).is_some();
        }
        (!self.monotone || literals.iter().all(|lit| lit.is_positive()))
            && definition.contains(formula)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.family.k().filter(|&k| Some(k) != self.definition().default_k()) {
            None => f.pad(&self.name()),
            Some(k) => f.pad(&format!("{} (k = {k})", self.name())),
        }
    }
}
