//! Formulas as operator trees, in which sub-formulas can be found and replaced.

use std::mem::discriminant;

use super::ReductionError;
use crate::logic::{Expr, Formula, Lit};

pub fn tree(formula: &Formula) -> Result<Expr, ReductionError> {
    let leaves = |lits: &[Lit]| lits.iter().copied().map(Expr::Lit).collect();
    Ok(match formula {
        Formula::Dnf { terms } => Expr::Or(terms.iter().map(leaves).map(Expr::And).collect()),
        Formula::Cnf { clauses } => Expr::And(clauses.iter().map(leaves).map(Expr::Or).collect()),
        Formula::Parity { .. } => Expr::Xor(leaves(&formula.literals())),
        Formula::DecisionList(list) => {
            list.rules().rev().fold(Expr::constant(list.default), |rest, (test, decision)| {
                let fires = Expr::And(leaves(test));
                if decision { Expr::Or(vec![fires, rest]) } else { Expr::And(vec![!fires, rest]) }
            })
        }
        Formula::Threshold(_) | Formula::WideThreshold(_) => {
            return Err(ReductionError::NestedThreshold);
        }
        Formula::Nested { formula } => formula.clone(),
    })
}

/// The top operator of `model`, which is no leaf, applied to `operands`.
pub fn rebuild(model: &Expr, mut operands: Vec<Expr>) -> Expr {
    match model {
        Expr::And(_) => Expr::And(operands),
        Expr::Or(_) => Expr::Or(operands),
        Expr::Xor(_) => Expr::Xor(operands),
        Expr::Not(_) | Expr::Lit(_) => !operands.remove(0),
    }
}

/// The one way to write `expr` up to the grouping and order of operands.
pub fn canonical(expr: &Expr) -> Expr {
    let mut operands = Vec::new();
    for child in expr.children().iter().map(canonical) {
        if discriminant(&child) == discriminant(expr) && !matches!(expr, Expr::Not(_)) {
            operands.extend_from_slice(child.children());
        } else {
            operands.push(child);
        }
    }
    operands.sort_by_cached_key(|operand| (first_leaf(operand), format!("{operand:?}")));
    match expr {
        Expr::Lit(_) => expr.clone(),
        Expr::And(_) | Expr::Or(_) | Expr::Xor(_) if operands.len() == 1 => operands.remove(0),
        _ => rebuild(expr, operands),
    }
}

fn first_leaf(expr: &Expr) -> Option<Lit> {
    if let Expr::Lit(lit) = expr { Some(*lit) } else { expr.children().iter().find_map(first_leaf) }
}

/// Whether every attribute occurs under an even number of negations, and under no exclusive or.
pub fn is_monotone(formula: &Formula) -> bool {
    fn rises(expr: &Expr, sign: bool) -> bool {
        match expr {
            Expr::Lit(lit) => lit.is_positive() == sign,
            Expr::Not(child) => rises(child, !sign),
            Expr::Xor(operands) if operands.len() > 1 => false,
            _ => expr.children().iter().all(|child| rises(child, sign)),
        }
    }
    match formula {
        Formula::Nested { formula } => rises(formula, true),
        Formula::Parity { attributes } => attributes.len() <= 1,
        Formula::DecisionList(list) => {
            list.rules().all(|(test, decision)| test.iter().all(|l| l.is_positive() == decision))
        }
        _ => formula.literals().iter().all(|lit| lit.is_positive()),
    }
}
