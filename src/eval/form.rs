//! Formulas in the forms that evaluation tells apart.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;

use crate::logic::{Cnf, Domain, Expr, Formula, Lists, Lit, Threshold, Var, WideThreshold, bits};
use crate::sat::Encoder;

/// A formula without the redundancy that would make Kleene's value needlessly `*`.
pub(super) enum Form<'a> {
    /// A decision list, a DNF (every rule gives 1) or a CNF (a rule a negated clause gives 0).
    Rules(Rules),
    /// The attributes that occur an odd number of times, as a [`bits`] set.
    Parity(Vec<u64>),
    Threshold(&'a Threshold),
    WideThreshold(&'a WideThreshold),
    Nested(Cow<'a, Expr>),
}

/// After [`Rules::new`], every test is sorted, is not empty and can hold, and the last rule differs
/// from the default.
pub(super) struct Rules {
    pub tests: Lists<Lit>,
    pub decisions: Vec<bool>,
    pub default: bool,
}

/// A form with what is known about it in one domain.
pub(super) struct Prepared<'a> {
    pub form: Form<'a>,
    /// The attributes that the form uses, as a [`bits`] set.
    pub used: Vec<u64>,
    /// The number of literals.
    pub size: usize,
    /// Whether Kleene's value is exact where all attributes are free.
    pub is_closed: bool,
    /// Whether it uses a value of a category or two cuts of a chain, which are not free.
    pub is_tied: bool,
}

impl<'a> Prepared<'a> {
    pub fn new(formula: &'a Formula, domain: &Domain) -> Self {
        Self::of(Form::new(formula), domain)
    }

    /// The formula as it is written, for Kleene's value in the strict sense.
    pub fn as_written(formula: &'a Formula, domain: &Domain) -> Self {
        let list = |tests: Lists<Lit>, decisions, default| {
            Form::Rules(Rules { tests, decisions, default })
        };
        let form = match formula {
            Formula::Cnf { clauses } => {
                list(clauses.map(|&lit| !lit), vec![false; clauses.len()], true)
            }
            Formula::Dnf { terms } => list(terms.clone(), vec![true; terms.len()], false),
            Formula::DecisionList(rules) => {
                let (tests, decisions): (Vec<_>, _) = rules.rules().unzip();
                list(
                    tests.iter().map(|test| test.iter().copied()).collect(),
                    decisions,
                    rules.default,
                )
            }
            Formula::Parity { attributes } if !attributes.iter().all_unique() => {
                let leaves = attributes.iter().map(|attribute| Expr::Lit(attribute.positive()));
                Form::Nested(Cow::Owned(Expr::Xor(leaves.collect())))
            }
            _ => Form::new(formula),
        };
        Self::of(form, domain)
    }

    /// Whether the value can depend on `attribute`, or on another of its column.
    pub fn matters(&self, attribute: Var, domain: &Domain) -> bool {
        domain.column_of(attribute).any(|index| bits::contains(&self.used, index))
    }

    /// Clauses that a row extends to a model of iff one of its completions gives `value`, where all
    /// attributes are free. Their first [`width`](Self::width) variables are the attributes.
    pub fn clauses_for(&self, value: bool) -> Cnf {
        let mut cnf = Cnf::new(self.width(), Lists::new());
        match &self.form {
            Form::Rules(rules) => {
                cnf.require_list(rules.iter().chain([(&[][..], rules.default)]), value)
            }
            Form::Nested(expr) => cnf.require(expr, value),
            Form::Parity(_) | Form::Threshold(_) | Form::WideThreshold(_) => {
                unreachable!("closed forms need no search")
            }
        }
        cnf
    }

    /// The number of attributes up to the last that is used, rounded up to whole words.
    pub fn width(&self) -> usize {
        64 * self.used.len()
    }

    fn of(form: Form<'a>, domain: &Domain) -> Self {
        let mut uses = Uses::default();
        let is_closed = match &form {
            Form::Rules(rules) => {
                rules.tests.items().iter().for_each(|&lit| uses.note(lit));
                !uses.repeats || !uses.both_signs && rules.is_two_level()
            }
            Form::Parity(set) => {
                bits::members(set).for_each(|index| uses.note(Var::from_index(index).positive()));
                true
            }
            Form::Threshold(function) => {
                function.support().for_each(|(attribute, _)| uses.note(attribute.positive()));
                true
            }
            Form::WideThreshold(function) => {
                function.weights.keys().for_each(|attribute| uses.note(attribute.positive()));
                true
            }
            Form::Nested(expr) => {
                uses.note_tree(expr, Some(false));
                !uses.repeats || !uses.both_signs
            }
        };
        let [mut used, negated] = uses.by_sign;
        bits::update(&mut used, &negated, |a, b| a | b);
        let used_in = |column: &Range<usize>| {
            column.clone().filter(|&index| bits::contains(&used, index)).count()
        };
        let is_tied = domain.categories().iter().any(|category| used_in(category) > 0)
            || domain.chains().iter().any(|chain| used_in(chain) > 1);
        Self { form, used, size: uses.count, is_closed, is_tied }
    }
}

/// How literals occur.
#[derive(Default)]
struct Uses {
    by_sign: [Vec<u64>; 2],
    count: usize,
    repeats: bool,
    both_signs: bool,
}

impl Uses {
    fn note(&mut self, lit: Lit) {
        let (index, sign) = (lit.var().index(), usize::from(!lit.is_positive()));
        if index / 64 >= self.by_sign[0].len() {
            self.by_sign.iter_mut().for_each(|set| set.resize(index / 64 + 1, 0));
        }
        self.both_signs |= bits::contains(&self.by_sign[1 - sign], index);
        self.repeats |= self.by_sign.iter().any(|set| bits::contains(set, index));
        bits::insert(&mut self.by_sign[sign], index);
        self.count += 1;
    }

    /// `negated` is `None` under an exclusive or, where a literal acts with both signs.
    fn note_tree(&mut self, expr: &Expr, negated: Option<bool>) {
        let negated = match expr {
            Expr::Lit(lit) => {
                self.both_signs |= negated.is_none();
                return self.note(lit.negate_if(negated == Some(true)));
            }
            Expr::Not(_) => negated.map(|negated| !negated),
            Expr::Xor(_) => None,
            Expr::And(_) | Expr::Or(_) => negated,
        };
        expr.children().iter().for_each(|child| self.note_tree(child, negated));
    }
}

impl<'a> Form<'a> {
    fn new(formula: &'a Formula) -> Self {
        match formula {
            Formula::Cnf { clauses } => {
                Self::Rules(Rules::new(clauses.iter().map(|clause| (clause, false)), true, true))
            }
            Formula::Dnf { terms } => {
                Self::Rules(Rules::new(terms.iter().map(|term| (term, true)), false, false))
            }
            Formula::DecisionList(list) => {
                Self::Rules(Rules::new(list.rules(), list.default, false))
            }
            Formula::Parity { attributes } => {
                let mut set = bits::empty(attributes.iter().max().map_or(0, |last| last.number()));
                attributes.iter().for_each(|var| set[var.index() / 64] ^= 1 << (var.index() % 64));
                Self::Parity(set)
            }
            Formula::Threshold(function) => Self::Threshold(function),
            Formula::WideThreshold(function) => Self::WideThreshold(function),
            Formula::Nested { formula } => Self::Nested(Cow::Borrowed(formula)),
        }
    }
}

impl Rules {
    /// Also makes a 1-decision list read-once: past a rule that tests one literal, it is false.
    fn new<'a>(
        source: impl Iterator<Item = (&'a [Lit], bool)>,
        default: bool,
        negate: bool,
    ) -> Self {
        let mut rules = Self { tests: Lists::new(), decisions: Vec::new(), default };
        let mut failed = Vec::new();
        for (test, decision) in source {
            let test = test.iter().map(|lit| lit.negate_if(negate));
            if test.clone().any(|lit| bits::contains(&failed, lit.code())) {
                continue;
            }
            let rule = rules.decisions.len();
            rules.tests.push_set(test.filter(|&lit| !bits::contains(&failed, (!lit).code())));
            match rules.tests[rule] {
                [] => {
                    rules.default = decision;
                    break;
                }
                [only] => {
                    failed.resize(failed.len().max(only.code() / 64 + 1), 0);
                    bits::insert(&mut failed, only.code());
                }
                ref test if test.windows(2).any(|pair| pair[0] == !pair[1]) => {
                    rules.tests.truncate(rule);
                    continue;
                }
                _ => {}
            }
            rules.decisions.push(decision);
        }
        while rules.decisions.pop_if(|decision| *decision == rules.default).is_some() {}
        rules.tests.truncate(rules.decisions.len());
        rules
    }

    /// Whether this is a DNF or a CNF.
    pub fn is_two_level(&self) -> bool {
        !self.decisions.contains(&self.default)
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (&[Lit], bool)> {
        self.tests.iter().zip(self.decisions.iter().copied())
    }
}
