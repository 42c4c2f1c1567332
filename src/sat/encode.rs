//! Gates, counters and whole formulas as clauses.

use std::collections::VecDeque;
use std::ops::Not;

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use crate::logic::{Cnf, Expr, Formula, Lit, Var, WideThreshold};

/// A place to put clauses. Each gate returns a literal that is equivalent to it (Tseitin).
pub trait Encoder: Sized {
    /// The positive literal of a new variable.
    fn fresh(&mut self) -> Lit;

    /// Adds a clause.
    fn add(&mut self, clause: &[Lit]);

    /// A literal that always has `value`.
    fn constant(&mut self, value: bool) -> Lit {
        self.and([]).negate_if(!value)
    }

    /// The conjunction of `inputs`.
    fn and(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        let mut clause: Vec<Lit> = inputs.into_iter().map(Lit::not).collect();
        if let [only] = clause[..] {
            return !only;
        }
        let output = self.fresh();
        clause.iter().for_each(|&negated| self.add(&[!output, !negated]));
        clause.push(output);
        self.add(&clause);
        output
    }

    /// The disjunction of `inputs`.
    fn or(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        !self.and(inputs.into_iter().map(Lit::not))
    }

    /// The exclusive or of `inputs`.
    fn xor(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        let chain = inputs.into_iter().reduce(|a, b| {
            let sum = self.fresh();
            [[!a, !b, !sum], [a, b, !sum], [a, !b, sum], [!a, b, sum]]
                .iter()
                .for_each(|clause| self.add(clause));
            sum
        });
        chain.unwrap_or_else(|| self.constant(false))
    }

    /// Requires that at most one of `lits` is true.
    fn at_most_one(&mut self, lits: &[Lit]) {
        let mut rest = lits;
        let mut group = Vec::new();
        // Pairwise within groups of five; a new variable stands for each group in the next.
        while !rest.is_empty() {
            let (now, later) = rest.split_at(rest.len().min(5 - group.len()));
            group.extend_from_slice(now);
            group.iter().array_combinations().for_each(|[&a, &b]| self.add(&[!a, !b]));
            rest = later;
            if !rest.is_empty() {
                group = vec![self.or(group)];
            }
        }
    }

    /// Requires that exactly one of `lits` is true.
    fn exactly_one(&mut self, lits: &[Lit]) {
        self.add(lits);
        self.at_most_one(lits);
    }

    /// A totalizer: output `i` is forced true when more than `i` of `inputs` are, for `i < cap`.
    fn count(&mut self, inputs: &[Lit], cap: usize) -> Vec<Lit> {
        if inputs.len() <= 1 {
            return inputs.iter().copied().take(cap).collect();
        }
        let (left, right) = inputs.split_at(inputs.len() / 2);
        let (left, right) = (self.count(left, cap), self.count(right, cap));
        let outputs: Vec<Lit> = (0..inputs.len().min(cap)).map(|_| self.fresh()).collect();
        for (i, j) in (0..=left.len()).cartesian_product(0..=right.len()) {
            if let Some(&output) = outputs.get((i + j).wrapping_sub(1)) {
                let reached = [left[..i].last(), right[..j].last()].into_iter().flatten();
                self.add(&reached.map(|&lit| !lit).chain([output]).collect_vec());
            }
        }
        outputs
    }

    /// Requires that a decision list gives `value`. Its `rules` end with one that always fires.
    ///
    /// A rule with the other decision must fail, unless the list has stopped before it. So a CNF
    /// that must hold becomes its own clauses, with no gate.
    fn require_list<'a>(&mut self, rules: impl Iterator<Item = (&'a [Lit], bool)>, value: bool) {
        let (mut stopped, mut clause) = (None, Vec::new());
        for (test, decision) in rules {
            if decision != value {
                clause.clear();
                clause.extend(test.iter().map(|&lit| !lit).chain(stopped));
                self.add(&clause);
            } else if !test.is_empty() {
                let fires = self.and(test.iter().copied());
                stopped = Some(self.or(stopped.into_iter().chain([fires])));
            }
        }
    }

    /// Requires that `expr` has `value`.
    fn require(&mut self, expr: &Expr, value: bool) {
        let output = expression(self, expr, &|&lit| lit);
        self.add(&[output.negate_if(!value)]);
    }

    /// The value of `formula` where each attribute has the value of the literal `input(attribute)`.
    fn formula(&mut self, formula: &Formula, input: &impl Fn(Var) -> Lit) -> Lit {
        let leaf = |lit: &Lit| input(lit.var()).negate_if(!lit.is_positive());
        match formula {
            Formula::Cnf { clauses } => {
                let clauses =
                    clauses.iter().map(|clause| self.or(clause.iter().map(leaf))).collect_vec();
                self.and(clauses)
            }
            Formula::Dnf { terms } => {
                let terms = terms.iter().map(|term| self.and(term.iter().map(leaf))).collect_vec();
                self.or(terms)
            }
            Formula::Parity { attributes } => self.xor(attributes.iter().copied().map(input)),
            Formula::DecisionList(list) => {
                let default = self.constant(list.default);
                list.rules().rev().fold(default, |rest, (test, decision)| {
                    let fires = self.and(test.iter().map(leaf));
                    if decision { self.or([fires, rest]) } else { self.and([!fires, rest]) }
                })
            }
            Formula::Threshold(function) => threshold(self, &function.into(), input),
            Formula::WideThreshold(function) => threshold(self, function, input),
            Formula::Nested { formula } => expression(self, formula, &leaf),
        }
    }
}

impl Encoder for Cnf {
    fn fresh(&mut self) -> Lit {
        self.push_variable().positive()
    }

    fn add(&mut self, clause: &[Lit]) {
        self.push(clause.iter().copied());
    }
}

fn expression(encoder: &mut impl Encoder, expr: &Expr, leaf: &impl Fn(&Lit) -> Lit) -> Lit {
    let operands =
        expr.children().iter().map(|child| expression(encoder, child, leaf)).collect_vec();
    match expr {
        Expr::Lit(lit) => leaf(lit),
        Expr::Not(_) => !operands[0],
        Expr::And(_) => encoder.and(operands),
        Expr::Or(_) => encoder.or(operands),
        Expr::Xor(_) => encoder.xor(operands),
    }
}

/// An adder network, so that the size follows the weights' digits and not their values.
fn threshold(
    encoder: &mut impl Encoder,
    function: &WideThreshold,
    input: &impl Fn(Var) -> Lit,
) -> Lit {
    // w·x with w < 0 is |w|·!x − |w|.
    let shift: BigInt = function.weights.values().filter(|weight| weight.is_negative()).sum();
    let Some(bound) = (&function.threshold - shift).to_biguint() else {
        return encoder.constant(true);
    };
    let mut reached = encoder.constant(true);
    let mut carries = VecDeque::new();
    let total: BigUint = function.weights.values().map(BigInt::magnitude).sum();
    for digit in 0..total.bits().max(bound.bits()) {
        let mut summands = std::mem::take(&mut carries);
        let weighing = function.weights.iter().filter(|(_, weight)| weight.magnitude().bit(digit));
        summands.extend(
            weighing.map(|(&attribute, weight)| input(attribute).negate_if(weight.is_negative())),
        );
        while summands.len() > 1 {
            let group = summands.drain(..summands.len().min(3)).collect_vec();
            let pairs =
                group.iter().array_combinations().map(|[&a, &b]| encoder.and([a, b])).collect_vec();
            carries.push_back(encoder.or(pairs));
            summands.push_back(encoder.xor(group));
        }
        // `reached` says that the sum's digits so far are at least the bound's.
        reached = match (summands.pop_front(), bound.bit(digit)) {
            (Some(sum), true) => encoder.and([sum, reached]),
            (Some(sum), false) => encoder.or([sum, reached]),
            (None, true) => encoder.constant(false),
            (None, false) => reached,
        };
    }
    reached
}
