//! Kleene's value of 512 rows at once.

use multiversion::multiversion;

use super::form::{Form, Rules};
use super::plane::{LANES, Plane, Planes};
use crate::logic::{Expr, Threshold, Truth, Var, bits};

/// The lanes in which the value is surely 0, and those in which it is surely 1.
pub(super) type Sure = [Plane; 2];

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn kleene(form: &Form<'_>, planes: &Planes) -> Sure {
    match form {
        Form::Rules(rules) => list(rules, planes),
        Form::Parity(set) => {
            let (mut odd, mut masked) = (Plane::NONE, Plane::NONE);
            for attribute in bits::members(set).map(Var::from_index) {
                odd ^= planes[attribute.positive()];
                masked |= planes.masked(attribute);
            }
            [!masked & !odd, !masked & odd]
        }
        Form::Threshold(function) => threshold(function, planes),
        Form::Nested(expr) => tree(expr, planes),
        Form::WideThreshold(..) => unreachable!("wide thresholds are bracketed by short ones"),
    }
}

/// Appends the values of the first `count` lanes.
pub(super) fn extend_values(values: &mut Vec<Option<Truth>>, [zero, one]: Sure, count: usize) {
    // A table, since a branch on these bits would be mispredicted.
    const VALUES: [Truth; 4] = [Truth::Star, Truth::Zero, Truth::One, Truth::Star];
    let code = |lane| usize::from(zero.contains(lane)) | usize::from(one.contains(lane)) << 1;
    values.extend((0..count.min(LANES)).map(|lane| Some(VALUES[code(lane)])));
}

#[inline(always)]
fn list(rules: &Rules, planes: &Planes) -> Sure {
    let (mut can_be_zero, mut can_be_one, mut reached) = (Plane::NONE, Plane::NONE, Plane::ALL);
    for (test, decision) in rules.iter().chain([(&[][..], rules.default)]) {
        let (mut holds, mut fails) = (Plane::ALL, Plane::NONE);
        for &lit in test {
            holds &= planes[lit];
            fails |= planes[!lit];
        }
        if decision {
            can_be_one |= reached & !fails;
        } else {
            can_be_zero |= reached & !fails;
        }
        reached &= !holds;
    }
    [!can_be_one, !can_be_zero]
}

/// With each weight on the literal of its sign, the value is 1 once the true literals weigh
/// enough, and 0 once the false ones weigh more than can be spared.
#[inline(always)]
fn threshold(function: &Threshold, planes: &Planes) -> Sure {
    let (mut total, mut needed) = (0, i128::from(function.threshold));
    for (_, weight) in function.support() {
        total += i128::from(weight).abs();
        needed -= i128::from(weight.min(0));
    }
    if needed <= 0 || needed > total {
        return if needed <= 0 { [Plane::NONE, Plane::ALL] } else { [Plane::ALL, Plane::NONE] };
    }
    let digits = total.ilog2() as usize + 1;
    let mut sure = [Plane::NONE; 2];
    for (value, bound) in [(false, total - needed + 1), (true, needed)] {
        // A binary counter a lane, which starts `bound` short of overflowing.
        let start = (1 << digits) - bound;
        let mut counter: Vec<Plane> =
            (0..digits).map(|at| [Plane::NONE, Plane::ALL][(start >> at & 1) as usize]).collect();
        for (attribute, weight) in function.support() {
            let counts = planes[attribute.lit((weight > 0) == value)];
            let (mut rest, mut carry) = (weight.unsigned_abs(), Plane::NONE);
            for digit in &mut counter {
                let summand = if rest & 1 == 1 { counts } else { Plane::NONE };
                let partial = *digit ^ summand;
                (*digit, carry) = (partial ^ carry, *digit & summand | partial & carry);
                rest >>= 1;
            }
            sure[usize::from(value)] |= carry;
        }
    }
    sure
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn tree(expr: &Expr, planes: &Planes) -> Sure {
    let (mut zero, mut one) = match expr {
        Expr::Lit(lit) => return [planes[!*lit], planes[*lit]],
        // Negation is an exclusive or with 1.
        Expr::And(_) | Expr::Not(_) => (Plane::NONE, Plane::ALL),
        Expr::Or(_) | Expr::Xor(_) => (Plane::ALL, Plane::NONE),
    };
    for child in expr.children() {
        let [is_zero, is_one] = tree(child, planes);
        (zero, one) = match expr {
            Expr::And(_) => (zero | is_zero, one & is_one),
            Expr::Or(_) => (zero & is_zero, one | is_one),
            _ => (zero & is_zero | one & is_one, zero & is_one | one & is_zero),
        };
    }
    [zero, one]
}
