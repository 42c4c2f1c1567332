//! Hypotheses about a target with any number of values.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{DecisionList, Formula, Lit};

/// A value of the target, by its place among them. With two values these are 0 and 1.
pub type Label = u16;

/// A decision list whose rules each name a class.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename = "class-list")]
pub struct ClassList {
    /// The first whose test holds gives the class.
    pub rules: Vec<ClassRule>,
    /// The class where no test holds.
    pub default: Label,
}

/// A rule of a [`ClassList`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClassRule {
    /// A conjunction of literals.
    #[serde(rename = "if")]
    pub test: Vec<Lit>,
    /// The class.
    pub then: Label,
}

impl ClassList {
    /// The classes that it names, in increasing order.
    pub fn classes(&self) -> Vec<Label> {
        self.rules.iter().map(|rule| rule.then).chain([self.default]).sorted().dedup().collect()
    }

    /// The formula that is 1 where the list gives `class`.
    pub fn gives(&self, class: Label) -> Formula {
        let rules = self.rules.iter().map(|rule| (rule.test.iter().copied(), rule.then == class));
        Formula::DecisionList(DecisionList::new(rules, self.default == class))
    }
}

impl From<&DecisionList> for ClassList {
    fn from(list: &DecisionList) -> Self {
        let rule =
            |(test, then): (&[Lit], bool)| ClassRule { test: test.to_vec(), then: then.into() };
        Self { rules: list.rules().map(rule).collect(), default: list.default.into() }
    }
}

/// What predicts a target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Hypothesis {
    /// For two values.
    Formula(Formula),
    /// For more.
    Classes(ClassList),
}

impl From<Formula> for Hypothesis {
    fn from(formula: Formula) -> Self {
        Self::Formula(formula)
    }
}

impl Hypothesis {
    /// The formula, where the target has two values.
    pub fn formula(&self) -> Option<&Formula> {
        if let Self::Formula(formula) = self { Some(formula) } else { None }
    }

    /// Every occurrence of a literal.
    pub fn literals(&self) -> Vec<Lit> {
        match self {
            Self::Formula(formula) => formula.literals(),
            Self::Classes(list) => list.rules.iter().flat_map(|rule| &rule.test).copied().collect(),
        }
    }

    /// The number of literals, or of non-zero weights.
    pub fn size(&self) -> usize {
        self.literals().len()
    }

    /// The number of the highest attribute.
    pub fn width(&self) -> usize {
        self.literals().iter().max().map_or(0, |lit| lit.var().number())
    }

    /// As [`Formula::map_literals`].
    pub(crate) fn map_literals(&self, map: impl Fn(Lit) -> Lit + Copy) -> Self {
        match self {
            Self::Formula(formula) => Self::Formula(formula.map_literals(map)),
            Self::Classes(list) => {
                let mut list = list.clone();
                list.rules
                    .iter_mut()
                    .flat_map(|rule| &mut rule.test)
                    .for_each(|lit| *lit = map(*lit));
                Self::Classes(list)
            }
        }
    }
}
