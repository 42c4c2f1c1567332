//! Values in time that follows a row's cells that are not 0, whatever the size of the formula.

use std::ops::Range;

use super::form::Rules;
use crate::logic::{
    Assignment, Domain, Lists, Lit, Row, Threshold, Truth, Var, WideThreshold, bits,
};

/// The masked cells of `category`, one of which is 1; none if the row shows a 1 there.
pub(super) fn candidates(
    row: Row<'_>,
    category: Range<usize>,
) -> impl Iterator<Item = Var> + Clone {
    let cells = category.map(Var::from_index);
    let is_open = !cells.clone().any(|cell| row.ones.contains(cell));
    cells.filter(move |&cell| is_open && row.masked.contains(cell))
}

/// The least and the most that each masked column can add to a weighted sum.
fn spans<'a>(
    row: Row<'a>,
    domain: &'a Domain,
    weight: impl Fn(Var) -> i64 + 'a,
) -> impl Iterator<Item = (i64, i64)> + 'a {
    let mut next = 0;
    row.masked.iter().filter_map(move |cell| match domain.category_of(cell) {
        None => Some((weight(cell).min(0), weight(cell).max(0))),
        Some(category) if category.start < next => None,
        Some(category) => {
            next = category.end;
            let weights = candidates(row, category).map(&weight);
            weights.clone().min().zip(weights.max())
        }
    })
}

/// The exact value of the parity of `set`.
pub(super) fn parity(set: &[u64], row: Row<'_>, domain: &Domain) -> Truth {
    let mut sum = row.ones.count_in(set) as i64;
    for (least, most) in spans(row, domain, |cell| bits::contains(set, cell.index()).into()) {
        if least != most {
            return Truth::Star;
        }
        sum += least;
    }
    (sum % 2 == 1).into()
}

/// The exact value of `function`.
pub(super) fn threshold(function: &Threshold, row: Row<'_>, domain: &Domain) -> Truth {
    let weight = |cell: Var| function.weights.get(cell.index()).copied().unwrap_or(0);
    let shown: i128 = row.ones.iter().map(|cell| i128::from(weight(cell))).sum();
    let (least, most) = spans(row, domain, weight).fold((shown, shown), |sums, span| {
        (sums.0 + i128::from(span.0), sums.1 + i128::from(span.1))
    });
    Truth::from_reach(least < function.threshold.into(), most >= function.threshold.into())
}

/// The exact value of `function`, from its two extreme completions.
pub(super) fn wide_threshold(
    function: &WideThreshold,
    ranks: &[i64],
    row: Row<'_>,
    domain: &Domain,
) -> Truth {
    let reaches = |value| {
        extreme(ranks, row, domain, value, None)
            .is_some_and(|example| function.holds(|cell| example[cell]) == value)
    };
    Truth::from_reach(reaches(false), reaches(true))
}

/// The completion that sets each free masked cell with a positive `merit`, and the masked value of
/// each category with the most.
pub(super) fn complete(
    row: Row<'_>,
    domain: &Domain,
    mut merit: impl FnMut(Var) -> i128,
) -> Assignment {
    let mut example = Assignment::from_lits(row.width, row.ones.iter().map(Var::positive));
    for cell in row.masked.iter().filter(|&cell| domain.category_of(cell).is_none()) {
        example.0[cell.index()] = merit(cell) > 0;
    }
    for category in domain.categories() {
        if let Some(best) = candidates(row, category.clone()).max_by_key(|&cell| merit(cell)) {
            example.0[best.index()] = true;
        }
    }
    example
}

/// Of the completions in which `also` holds, the one with the greatest sum if `value`, else the
/// least. If it does not give `value` none does, where a proof about adders could take ages.
pub(super) fn extreme(
    weights: &[i64],
    row: Row<'_>,
    domain: &Domain,
    value: bool,
    also: Option<Lit>,
) -> Option<Assignment> {
    let merit = |cell: Var| match also {
        Some(lit) if lit.var() == cell => [i128::MIN, i128::MAX][usize::from(lit.is_positive())],
        _ => {
            let weight = i128::from(weights.get(cell.index()).copied().unwrap_or(0));
            if value { weight } else { -weight }
        }
    };
    Some(complete(row, domain, merit))
        .filter(|example| also.is_none_or(|lit| example.satisfies(lit)))
}

/// Kleene's value of a list, from the rules that a row's cells touch.
pub(super) struct RuleIndex {
    /// By attribute: twice the index of each rule that tests it, plus 1 where it is negated.
    occurrences: Lists<usize>,
    /// By rule: the number of unnegated literals.
    positives: Vec<u32>,
    /// The rules that fire on the row of zeros, in order.
    firing_on_zeros: Vec<usize>,
    touches: Vec<Touch>,
    touched: Vec<usize>,
}

/// What the cells that are not 0 do to a rule.
#[derive(Clone, Copy, Default, PartialEq)]
struct Touch {
    positives_met: u32,
    fails: bool,
    is_masked: bool,
}

impl RuleIndex {
    pub fn new(rules: &Rules, width: usize) -> Self {
        let pairs = rules.tests.iter().enumerate().flat_map(|(rule, test)| {
            test.iter().map(move |lit| (lit.var().index(), 2 * rule + lit.code() % 2))
        });
        let count = |test: &[Lit]| test.iter().filter(|l| l.is_positive()).count();
        let positives: Vec<u32> = rules.tests.iter().map(|test| count(test) as u32).collect();
        Self {
            occurrences: Lists::grouped(width, pairs),
            firing_on_zeros: (0..positives.len()).filter(|&rule| positives[rule] == 0).collect(),
            touches: vec![Touch::default(); positives.len()],
            positives,
            touched: Vec::new(),
        }
    }

    pub fn kleene(&mut self, rules: &Rules, row: Row<'_>) -> Truth {
        for (cells, is_masked) in [(row.ones, false), (row.masked, true)] {
            for cell in cells.iter().take_while(|cell| cell.index() < self.occurrences.len()) {
                for &occurrence in &self.occurrences[cell.index()] {
                    let (rule, is_negated) = (occurrence / 2, occurrence % 2 == 1);
                    let touch = &mut self.touches[rule];
                    if *touch == Touch::default() {
                        self.touched.push(rule);
                    }
                    touch.positives_met += u32::from(!is_negated);
                    touch.fails |= is_negated && !is_masked;
                    touch.is_masked |= is_masked;
                }
            }
        }
        let touches = &self.touches;
        let may_fire = self.touched.iter().copied().filter(|&rule| {
            !touches[rule].fails && touches[rule].positives_met == self.positives[rule]
        });
        let untouched =
            self.firing_on_zeros.iter().find(|&&rule| touches[rule] == Touch::default());
        let fires = may_fire.clone().filter(|&rule| !touches[rule].is_masked);
        let last = fires.chain(untouched.copied()).min().unwrap_or(usize::MAX);
        let decision = rules.decisions.get(last).copied().unwrap_or(rules.default);
        let differs = may_fire.clone().any(|rule| rule < last && rules.decisions[rule] != decision);
        self.touched.drain(..).for_each(|rule| self.touches[rule] = Touch::default());
        if differs { Truth::Star } else { decision.into() }
    }
}
