//! One row at a time with no set-up: Kleene's value, and splitting on masked cells to make it exact.

use super::form::Rules;
use super::tally::candidates;
use crate::logic::{Domain, Expr, Lit, Row, Truth, Var};

/// A value, or a masked attribute that stands in its way.
pub(super) type Kleene = Result<bool, Var>;

/// The deepest split. The solver does better beyond it, and the stack stays small.
const MAX_DEPTH: usize = 64;

/// A row with some of its masked cells filled in.
pub(super) struct Partial<'a> {
    row: Row<'a>,
    filled: Vec<Lit>,
}

impl<'a> Partial<'a> {
    pub fn new(row: Row<'a>) -> Self {
        Self { row, filled: Vec::new() }
    }

    #[inline]
    fn get(&self, lit: Lit) -> Kleene {
        let filled = || self.filled.iter().find(|other| other.var() == lit.var());
        let value = self.row.value(lit).known().or_else(|| Some(*filled()? == lit));
        value.ok_or(lit.var())
    }

    pub fn list(&self, rules: &Rules) -> Kleene {
        // By decision: a masked attribute of the first rule that may give it.
        let mut may_give = [None; 2];
        let mut last = rules.default;
        for (test, decision) in rules.iter() {
            match all(test.iter().map(|&lit| self.get(lit))) {
                Ok(false) => {}
                Ok(true) => {
                    last = decision;
                    break;
                }
                Err(masked) => _ = may_give[usize::from(decision)].get_or_insert(masked),
            }
        }
        may_give[usize::from(!last)].map_or(Ok(last), Err)
    }

    pub fn tree(&self, expr: &Expr) -> Kleene {
        let mut operands = expr.children().iter().map(|child| self.tree(child));
        let not = |value: Kleene| value.map(|value| !value);
        match expr {
            Expr::Lit(lit) => self.get(*lit),
            Expr::Not(child) => not(self.tree(child)),
            Expr::And(_) => all(operands),
            Expr::Or(_) => not(all(operands.map(not))),
            Expr::Xor(_) => operands.try_fold(false, |odd, operand| Ok(odd ^ operand?)),
        }
    }

    /// The exact value, unless it takes more than `budget` calls of `kleene`.
    pub fn split(
        &mut self,
        domain: &Domain,
        budget: &mut usize,
        kleene: &impl Fn(&Self) -> Kleene,
    ) -> Option<Truth> {
        *budget = budget.checked_sub(1).filter(|_| self.filled.len() <= MAX_DEPTH)?;
        let cell = match kleene(self) {
            Ok(value) => return Some(value.into()),
            Err(cell) => cell,
        };
        let mut agreed = None;
        for value in [false, true] {
            if !self.allows(cell, value, domain) {
                continue;
            }
            self.filled.push(cell.lit(value));
            let branch = self.split(domain, budget, kleene)?;
            self.filled.pop();
            if branch == Truth::Star || *agreed.get_or_insert(branch) != branch {
                return Some(Truth::Star);
            }
        }
        agreed
    }

    /// Whether some completion gives the masked `cell` this `value`.
    fn allows(&self, cell: Var, value: bool, domain: &Domain) -> bool {
        if domain.chain_of(cell).is_some() {
            return domain.implied(&self.filled, cell.lit(value)) != Some(false);
        }
        let Some(category) = domain.category_of(cell) else { return true };
        let mut others = candidates(self.row, category).map(|other| self.get(other.positive()));
        if others.clone().next().is_none() || others.clone().any(|other| other == Ok(true)) {
            return !value;
        }
        value || others.any(|other| other.is_err_and(|other| other != cell))
    }
}

fn all(operands: impl Iterator<Item = Kleene>) -> Kleene {
    let mut value = Ok(true);
    for operand in operands {
        if operand == Ok(false) {
            return operand;
        }
        value = value.and(operand);
    }
    value
}
