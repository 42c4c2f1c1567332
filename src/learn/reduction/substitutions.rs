//! Abstraction: new attributes that stand for sub-formulas (Michael, §4.4).

use std::mem::discriminant;

use itertools::Itertools;

use super::syntax::{canonical, is_monotone, rebuild, tree};
use super::{ReductionError, TaskReduction, independent, only};
use crate::error::{Error, Result, Undecided};
use crate::eval;
use crate::logic::{Domain, Expr, Formula, Lit, Sample, Threshold, Truth, Var};
use crate::run::Deadline;
use crate::search::terms;

/// The most ways to rewrite a formula that [`Substitutions::basis`] goes through.
pub const MAX_BASIS: usize = 1 << 16;

/// A set of substitutions, and the reduction of Theorem 4.6: attribute `i` stands for part `i`.
///
/// A hypothesis may combine only parts that share no attribute. The paper's Corollary 4.8 overlooks
/// this, so the hypothesis mapping checks it:
///
/// ```
/// use autodidact::learn::reduction::{Substitutions, TaskReduction};
/// use autodidact::logic::{Formula, Var};
///
/// let x1_and_not_x1 = Formula::dnf([Var::all(2).map(Var::positive)]);
/// assert!(Substitutions::literals(1).hypothesis(&[x1_and_not_x1]).is_err());
/// ```
///
/// The exception is a monotone hypothesis of monotone parts, where one completion suits them all.
#[derive(Clone, Debug)]
pub struct Substitutions {
    parts: Vec<Formula>,
}

impl Substitutions {
    /// The substitutions of a new attribute for each of `parts`.
    pub fn new(parts: Vec<Formula>) -> Self {
        Self { parts }
    }

    /// An attribute for each literal of `width` attributes: `x1 !x1 x2 !x2 …`.
    pub fn literals(width: usize) -> Self {
        Self::new(
            terms::literals(width, None).into_iter().map(|lit| Formula::dnf([[lit]])).collect(),
        )
    }

    /// An attribute for each conjunction of 1 to `k` unnegated attributes, which makes a monotone
    /// k-DNF a disjunction.
    pub fn monotone_terms(width: usize, k: usize) -> Self {
        let terms = Var::all(width).map(Var::positive).powerset().skip(1);
        Self::new(terms.take_while(|term| term.len() <= k).map(|t| Formula::dnf([t])).collect())
    }

    /// The sub-formula that each new attribute stands for.
    pub fn parts(&self) -> &[Formula] {
        &self.parts
    }

    /// The ways to write `formula` over the new attributes with parts that share no attribute.
    ///
    /// Operands of `&`, `|` and `^` may be regrouped and reordered. A class is shallow for another
    /// (Definition 4.4) if the basis of each of its formulas has a member there.
    ///
    /// # Errors
    /// If the formula or a part is a threshold function, or there are over 65,536 ways.
    pub fn basis(&self, formula: &Formula) -> Result<Vec<Formula>, ReductionError> {
        let parts: Vec<Expr> =
            self.parts.iter().map(tree).map_ok(|t| canonical(&t)).try_collect()?;
        let ways = rewrite(&canonical(&tree(formula)?), &parts)?;
        let ways = ways.iter().map(canonical).unique().map(Formula::from);
        Ok(ways.filter(|way| self.shared_attribute(way).is_none()).collect())
    }

    fn part(&self, lit: Lit) -> &Formula {
        &self.parts[lit.var().index()]
    }

    fn shared_attribute(&self, abstracted: &Formula) -> Option<Var> {
        let used = abstracted.literals().into_iter().unique_by(|lit| lit.var());
        let attributes = |lit| self.part(lit).literals().into_iter().map(Lit::var).unique();
        used.flat_map(attributes).duplicates().next()
    }

    fn expand(&self, expr: &Expr) -> Result<Expr, ReductionError> {
        let Expr::Lit(lit) = expr else {
            let operands = expr.children().iter().map(|child| self.expand(child)).try_collect()?;
            return Ok(rebuild(expr, operands));
        };
        let part = canonical(&tree(self.part(*lit))?);
        Ok(if lit.is_positive() { part } else { !part })
    }

    fn expand_threshold(&self, function: &Threshold) -> Result<Threshold, ReductionError> {
        let width = self.parts.iter().map(Formula::width).max().unwrap_or(0);
        let (mut weights, mut threshold) = (vec![0; width], i128::from(function.threshold));
        for (attribute, weight) in function.support() {
            let Expr::Lit(lit) = self.expand(&Expr::Lit(attribute.positive()))? else {
                return Err(ReductionError::NestedThreshold);
            };
            // w·!x is w − w·x.
            let weight = i128::from(weight);
            weights[lit.var().index()] += if lit.is_positive() { weight } else { -weight };
            threshold -= if lit.is_positive() { 0 } else { weight };
        }
        let narrow = |number: i128| {
            i64::try_from(number).map_err(|_| Error::from(crate::search::WIDE_WEIGHT))
        };
        let weights = weights.into_iter().map(narrow).try_collect()?;
        Ok(Threshold { weights, threshold: narrow(threshold)? })
    }
}

impl TaskReduction for Substitutions {
    fn instances(&self, sample: &Sample) -> Result<Vec<Sample>, ReductionError> {
        independent(sample)?;
        let evaluate = |part| eval::values(part, sample, Deadline::NEVER);
        let values: Vec<Vec<Truth>> = self.parts.iter().map(evaluate).try_collect()?;
        let mut image = Sample::dense(Domain::boolean(self.parts.len()));
        for (row, &label) in sample.labels().iter().enumerate() {
            let with = |cell| values.iter().positions(move |v| v[row] == cell).map(Var::from_index);
            image.push_cells(with(Truth::One), with(Truth::Star), label);
        }
        Ok(vec![image])
    }

    fn hypothesis(&self, learned: &[Formula]) -> Result<Formula, ReductionError> {
        let abstracted = only(learned)?;
        if abstracted.width() > self.parts.len() {
            return Err(ReductionError::UnknownPart(Var::from_index(abstracted.width() - 1)));
        }
        let all_monotone = is_monotone(abstracted)
            && abstracted.literals().into_iter().all(|lit| is_monotone(self.part(lit)));
        if let Some(shared) = self.shared_attribute(abstracted).filter(|_| !all_monotone) {
            return Err(ReductionError::SharedAttribute(shared));
        }
        Ok(match abstracted {
            Formula::Threshold(function) => Formula::Threshold(self.expand_threshold(function)?),
            _ => canonical(&self.expand(&tree(abstracted)?)?).into(),
        })
    }

    fn is_total(&self) -> bool {
        false
    }
}

/// Every way to write the canonical `expr` with no old attribute left.
fn rewrite(expr: &Expr, parts: &[Expr]) -> Result<Vec<Expr>> {
    let named = |wanted: Expr, sign| {
        let names = parts.iter().positions(move |part| *part == wanted);
        names.map(move |name| Expr::Lit(Var::from_index(name).lit(sign)))
    };
    let mut ways = named(expr.clone(), true).collect_vec();
    match expr {
        Expr::Lit(lit) if lit.is_positive() => {}
        Expr::Lit(lit) => ways.extend(named(Expr::Lit(!*lit), false)),
        _ => ways.extend(regroup(expr, parts)?.into_iter().map(|way| rebuild(expr, way))),
    }
    Ok(ways)
}

/// Every way to rewrite the operands of `expr`, singly or several at a time.
fn regroup(expr: &Expr, parts: &[Expr]) -> Result<Vec<Vec<Expr>>> {
    let is_group =
        |part: &Expr| discriminant(part) == discriminant(expr) && part.children().len() > 1;
    let (mut finished, mut pending) = (Vec::new(), vec![(Vec::new(), expr.children().to_vec())]);
    while let Some((done, mut left)) = pending.pop() {
        let Some(last) = left.last() else {
            finished.push(done);
            continue;
        };
        let with = |operand| done.iter().cloned().chain([operand]).collect_vec();
        for (name, part) in Var::all(parts.len()).zip(parts) {
            if is_group(part)
                && part.children().contains(last)
                && let Some(rest) = without(&left, part.children())
            {
                pending.push((with(Expr::Lit(name.positive())), rest));
            }
        }
        let singly = rewrite(last, parts)?;
        left.pop();
        pending.extend(singly.into_iter().map(|way| (with(way), left.clone())));
        if finished.len() + pending.len() > MAX_BASIS {
            return Err(Undecided::TooLarge {
                what: "ways to rewrite a formula",
                limit: MAX_BASIS,
            }
            .into());
        }
    }
    Ok(finished)
}

/// The difference of two multisets, if the second is part of the first.
fn without(operands: &[Expr], group: &[Expr]) -> Option<Vec<Expr>> {
    let mut rest = operands.to_vec();
    for member in group {
        rest.remove(rest.iter().position(|operand| operand == member)?);
    }
    Some(rest)
}
