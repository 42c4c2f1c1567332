//! Operator trees under construction. Chains of one operator merge, however they are bracketed.

use std::collections::VecDeque;
use std::ops::Not;

use super::lexer::Operator;
use crate::logic::Expr;

pub struct Tree {
    /// `And`, `Or` or `Xor`; `None` for a single operand.
    operator: Option<Operator>,
    operands: VecDeque<Expr>,
    negated: bool,
    depth: usize,
}

impl Tree {
    pub fn leaf(leaf: Expr) -> Self {
        Self { operator: None, operands: [leaf].into(), negated: false, depth: 0 }
    }

    /// The number of operators above the deepest leaf, without negations.
    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn join(self, operator: Operator, right: Self) -> Self {
        match operator {
            Operator::Implies => return (!self).join(Operator::Or, right),
            Operator::Iff => return !self.join(Operator::Xor, right),
            Operator::And | Operator::Or | Operator::Xor => {}
        }
        let (mut left, mut right) = (self.into_chain(operator), right.into_chain(operator));
        // Moving the shorter side keeps both left and right bracketing linear.
        if left.operands.len() >= right.operands.len() {
            left.operands.append(&mut right.operands);
        } else {
            left.operands.into_iter().rev().for_each(|operand| right.operands.push_front(operand));
            left.operands = right.operands;
        }
        Self { negated: left.negated ^ right.negated, depth: left.depth.max(right.depth), ..left }
    }

    /// The same function as a chain of `operator`. Only a chain of `Xor` stays negated.
    fn into_chain(mut self, operator: Operator) -> Self {
        if self.operator == Some(operator) && (!self.negated || operator == Operator::Xor) {
            return self;
        }
        let operand = self.take_expr();
        self.operands.push_back(operand);
        Self { operator: Some(operator), negated: false, depth: self.depth + 1, ..self }
    }

    pub fn into_expr(mut self) -> Expr {
        self.take_expr()
    }

    fn take_expr(&mut self) -> Expr {
        let mut operands = || std::mem::take(&mut self.operands).into();
        let expr = match self.operator {
            Some(Operator::And) => Expr::And(operands()),
            Some(Operator::Or) => Expr::Or(operands()),
            Some(_) => Expr::Xor(operands()),
            None => self.operands.pop_back().expect("a leaf has its operand"),
        };
        if self.negated { !expr } else { expr }
    }
}

impl Not for Tree {
    type Output = Self;

    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}
