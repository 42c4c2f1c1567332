//! Formulas in each form that the papers use, and their values on complete examples.

use num_traits::Signed;
use serde::{Deserialize, Serialize};

use super::{Lists, Lit, Var, WideThreshold};

/// A concept or a hypothesis. It serialises to the JSON forms of the manual.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Formula {
    /// A conjunction of clauses. No clause is true.
    Cnf {
        /// Disjunctions of literals.
        clauses: Lists<Lit>,
    },
    /// A disjunction of terms. No term is false.
    Dnf {
        /// Conjunctions of literals.
        terms: Lists<Lit>,
    },
    /// The exclusive or of attributes. A repeated attribute cancels.
    Parity {
        /// The attributes.
        attributes: Vec<Var>,
    },
    /// A decision list.
    DecisionList(DecisionList),
    /// A linear threshold function.
    Threshold(Threshold),
    /// The same with numbers past 64 bits. Only reading a formula gives one.
    WideThreshold(WideThreshold),
    /// Any other combination of operators.
    Nested {
        /// The operator tree.
        formula: Expr,
    },
}

/// Rules tried in order: the first whose test holds gives the value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "json::List", try_from = "json::List")]
pub struct DecisionList {
    tests: Lists<Lit>,
    decisions: Vec<bool>,
    /// The value where no test holds.
    pub default: bool,
}

/// 1 iff the weights of the attributes that are 1 sum to at least the threshold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Threshold {
    /// A weight an attribute, in order.
    pub weights: Vec<i64>,
    /// The least sum that gives 1.
    pub threshold: i64,
}

/// An operator tree. The empty `And` is true; the empty `Or` and `Xor` are false.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expr {
    /// A leaf.
    Lit(Lit),
    /// Negation.
    Not(Box<Expr>),
    /// Conjunction.
    And(Vec<Expr>),
    /// Disjunction.
    Or(Vec<Expr>),
    /// Exclusive or.
    Xor(Vec<Expr>),
}

impl Formula {
    /// The constant `value`, as a DNF.
    pub fn constant(value: bool) -> Self {
        Self::dnf(value.then_some([]))
    }

    /// The disjunction of `terms`.
    pub fn dnf(terms: impl IntoIterator<Item = impl IntoIterator<Item = Lit>>) -> Self {
        Self::Dnf { terms: terms.into_iter().collect() }
    }

    /// The conjunction of `clauses`.
    pub fn cnf(clauses: impl IntoIterator<Item = impl IntoIterator<Item = Lit>>) -> Self {
        Self::Cnf { clauses: clauses.into_iter().collect() }
    }

    /// The value on the complete example that gives each attribute the value `example(attribute)`.
    pub fn holds(&self, example: impl Fn(Var) -> bool) -> bool {
        let is_true = |lit: &Lit| example(lit.var()) == lit.is_positive();
        match self {
            Self::Cnf { clauses } => clauses.iter().all(|clause| clause.iter().any(is_true)),
            Self::Dnf { terms } => terms.iter().any(|term| term.iter().all(is_true)),
            Self::Parity { attributes } => {
                attributes.iter().fold(false, |odd, &attribute| odd ^ example(attribute))
            }
            Self::DecisionList(list) => list
                .rules()
                .find(|(test, _)| test.iter().all(is_true))
                .map_or(list.default, |(_, decision)| decision),
            Self::Threshold(function) => {
                let ones = function.support().filter(|&(attribute, _)| example(attribute));
                ones.map(|(_, weight)| i128::from(weight)).sum::<i128>()
                    >= function.threshold.into()
            }
            Self::WideThreshold(function) => function.holds(example),
            Self::Nested { formula } => formula.holds(&example),
        }
    }

    /// Every occurrence of a literal. A non-zero weight counts as the literal of its sign.
    pub fn literals(&self) -> Vec<Lit> {
        match self {
            Self::Cnf { clauses: lists } | Self::Dnf { terms: lists } => lists.items().to_vec(),
            Self::Parity { attributes } => {
                attributes.iter().map(|attribute| attribute.positive()).collect()
            }
            Self::DecisionList(list) => list.tests.items().to_vec(),
            Self::Threshold(function) => {
                function.support().map(|(attribute, weight)| attribute.lit(weight > 0)).collect()
            }
            Self::WideThreshold(function) => function
                .weights
                .iter()
                .map(|(attribute, weight)| attribute.lit(weight.is_positive()))
                .collect(),
            Self::Nested { formula } => {
                let mut leaves = Vec::new();
                formula.collect_leaves(&mut leaves);
                leaves
            }
        }
    }

    /// The number of literals, or of non-zero weights.
    pub fn size(&self) -> usize {
        self.literals().len()
    }

    /// The number of the highest attribute: the least width of a row to evaluate it on.
    pub fn width(&self) -> usize {
        self.literals().iter().max().map_or(0, |lit| lit.var().number())
    }
}

impl DecisionList {
    /// The list with no rule.
    pub fn constant(default: bool) -> Self {
        Self { default, ..Self::default() }
    }

    /// The list of `rules`: each a conjunction of literals and its decision.
    pub fn new(
        rules: impl IntoIterator<Item = (impl IntoIterator<Item = Lit>, bool)>,
        default: bool,
    ) -> Self {
        let mut list = Self::constant(default);
        rules.into_iter().for_each(|(test, decision)| list.push(test, decision));
        list
    }

    /// Appends a rule.
    pub fn push(&mut self, test: impl IntoIterator<Item = Lit>, decision: bool) {
        self.tests.push(test);
        self.decisions.push(decision);
    }

    /// The tests and their decisions, in order.
    pub fn rules(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&[Lit], bool)> + ExactSizeIterator + Clone {
        self.tests.iter().zip(self.decisions.iter().copied())
    }
}

impl Threshold {
    /// The attributes whose weight is not 0, with that weight.
    pub fn support(&self) -> impl Iterator<Item = (Var, i64)> + Clone + '_ {
        Var::all(self.weights.len())
            .zip(self.weights.iter().copied())
            .filter(|&(_, weight)| weight != 0)
    }
}

impl Expr {
    /// The constant `value`.
    pub fn constant(value: bool) -> Self {
        if value { Self::And(Vec::new()) } else { Self::Or(Vec::new()) }
    }

    /// The operands of the top operator.
    pub fn children(&self) -> &[Self] {
        match self {
            Self::Lit(_) => &[],
            Self::Not(child) => std::slice::from_ref(child),
            Self::And(children) | Self::Or(children) | Self::Xor(children) => children,
        }
    }

    fn holds(&self, example: &impl Fn(Var) -> bool) -> bool {
        match self {
            Self::Lit(lit) => example(lit.var()) == lit.is_positive(),
            Self::Not(child) => !child.holds(example),
            Self::And(children) => children.iter().all(|child| child.holds(example)),
            Self::Or(children) => children.iter().any(|child| child.holds(example)),
            Self::Xor(children) => {
                children.iter().fold(false, |odd, child| odd ^ child.holds(example))
            }
        }
    }

    fn collect_leaves(&self, leaves: &mut Vec<Lit>) {
        if let Self::Lit(lit) = self {
            leaves.push(*lit);
        }
        self.children().iter().for_each(|child| child.collect_leaves(leaves));
    }

    /// The literals of a leaf, or of the operator that `is_flat` accepts if all its operands are leaves.
    fn flat(&self, is_flat: impl Fn(&Self) -> bool) -> Option<Vec<Lit>> {
        let leaf = |expr: &Self| if let Self::Lit(lit) = expr { Some(*lit) } else { None };
        if is_flat(self) {
            self.children().iter().map(leaf).collect()
        } else {
            Some(vec![leaf(self)?])
        }
    }
}

impl std::ops::Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Lit(lit) => Self::Lit(!lit),
            Self::Not(child) => *child,
            other => Self::Not(Box::new(other)),
        }
    }
}

/// Recognises a tree that is a DNF, a CNF or a parity as it stands.
impl From<Expr> for Formula {
    fn from(formula: Expr) -> Self {
        let term = |expr: &Expr| expr.flat(|top| matches!(top, Expr::And(_)));
        let clause = |expr: &Expr| expr.flat(|top| matches!(top, Expr::Or(_)));
        let recognised = term(&formula).map(|term| Self::dnf([term])).or_else(|| match &formula {
            Expr::Or(terms) => {
                Some(Self::Dnf { terms: terms.iter().map(term).collect::<Option<_>>()? })
            }
            Expr::And(clauses) => {
                Some(Self::Cnf { clauses: clauses.iter().map(clause).collect::<Option<_>>()? })
            }
            _ => {
                let lits = formula.flat(|top| matches!(top, Expr::Xor(_)))?;
                let attributes = lits.iter().map(|lit| lit.is_positive().then(|| lit.var()));
                Some(Self::Parity { attributes: attributes.collect::<Option<_>>()? })
            }
        });
        recognised.unwrap_or(Self::Nested { formula })
    }
}

/// The JSON shape of a decision list, whose decisions are the numbers 0 and 1.
mod json {
    use super::{DecisionList, Deserialize, Lit, Serialize};

    #[derive(Serialize, Deserialize)]
    pub struct List {
        rules: Vec<Rule>,
        default: u8,
    }

    #[derive(Serialize, Deserialize)]
    struct Rule {
        #[serde(rename = "if")]
        test: Vec<Lit>,
        then: u8,
    }

    impl From<DecisionList> for List {
        fn from(list: DecisionList) -> Self {
            let rules =
                list.rules().map(|(test, then)| Rule { test: test.to_vec(), then: then.into() });
            Self { rules: rules.collect(), default: list.default.into() }
        }
    }

    impl TryFrom<List> for DecisionList {
        type Error = String;

        fn try_from(json: List) -> Result<Self, String> {
            let decision = |number| match number {
                0 | 1 => Ok(number == 1),
                _ => Err(format!("a decision is 0 or 1, not {number}")),
            };
            let mut list = Self::constant(decision(json.default)?);
            for rule in json.rules {
                list.push(rule.test, decision(rule.then)?);
            }
            Ok(list)
        }
    }
}

impl Formula {
    /// The formula with each literal replaced. In a parity or a threshold, `map` must keep the sign.
    pub(crate) fn map_literals(&self, map: impl Fn(Lit) -> Lit + Copy) -> Self {
        fn tree(expr: &Expr, map: impl Fn(Lit) -> Lit + Copy) -> Expr {
            let children = || expr.children().iter().map(|child| tree(child, map)).collect();
            match expr {
                Expr::Lit(lit) => Expr::Lit(map(*lit)),
                Expr::Not(child) => !tree(child, map),
                Expr::And(_) => Expr::And(children()),
                Expr::Or(_) => Expr::Or(children()),
                Expr::Xor(_) => Expr::Xor(children()),
            }
        }
        match self {
            Formula::Cnf { clauses } => Formula::Cnf { clauses: clauses.map(|&lit| map(lit)) },
            Formula::Dnf { terms } => Formula::Dnf { terms: terms.map(|&lit| map(lit)) },
            Formula::Parity { attributes } => Formula::Parity {
                attributes: attributes
                    .iter()
                    .map(|attribute| map(attribute.positive()).var())
                    .collect(),
            },
            Formula::DecisionList(list) => {
                let rules =
                    list.rules().map(|(test, then)| (test.iter().map(|&lit| map(lit)), then));
                Formula::DecisionList(DecisionList::new(rules, list.default))
            }
            Formula::Threshold(function) => {
                let mut weights = Vec::new();
                for (attribute, weight) in function.support() {
                    let index = map(attribute.positive()).var().index();
                    weights.resize(weights.len().max(index + 1), 0);
                    weights[index] = weight;
                }
                Formula::Threshold(Threshold { weights, threshold: function.threshold })
            }
            Formula::WideThreshold(function) => {
                let weights = function
                    .weights
                    .iter()
                    .map(|(attribute, weight)| (map(attribute.positive()).var(), weight.clone()));
                Formula::WideThreshold(WideThreshold {
                    weights: weights.collect(),
                    threshold: function.threshold.clone(),
                })
            }
            Formula::Nested { formula } => Formula::Nested { formula: tree(formula, map) },
        }
    }
}
