//! Values in time that follows a row's cells that are not 0, whatever the size of the formula.

use std::ops::Range;

use num_traits::Signed;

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

/// The masked cuts of `chain`, some first few of which are 1.
fn open_cuts(row: Row<'_>, chain: Range<usize>) -> impl Iterator<Item = Var> {
    chain.map(Var::from_index).filter(move |&cut| row.masked.contains(cut))
}

/// The least and the most that each masked column can add to a weighted sum.
fn spans<'a>(
    row: Row<'a>,
    domain: &'a Domain,
    weight: impl Fn(Var) -> i128 + 'a,
) -> impl Iterator<Item = (i128, i128)> + 'a {
    let mut next = 0;
    row.masked.iter().filter_map(move |cell| {
        if cell.index() < next {
            return None;
        }
        if let Some(category) = domain.category_of(cell) {
            next = category.end;
            let weights = candidates(row, category).map(&weight);
            return weights.clone().min().zip(weights.max());
        }
        next = domain.chain_of(cell).map_or(cell.number(), |chain| chain.end);
        let (mut sum, mut span) = (0, (0, 0));
        for cut in open_cuts(row, cell.index()..next) {
            sum += weight(cut);
            span = (sum.min(span.0), sum.max(span.1));
        }
        Some(span)
    })
}

/// The exact value of the parity of `set`.
pub(super) fn parity(set: &[u64], row: Row<'_>, domain: &Domain) -> Truth {
    let mut sum = row.ones.count_in(set) as i128;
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
    let weight = |cell| weight(function, cell);
    let shown: i128 = row.ones.iter().map(weight).sum();
    let (least, most) = spans(row, domain, weight)
        .fold((shown, shown), |sums, span| (sums.0 + span.0, sums.1 + span.1));
    Truth::from_reach(least < function.threshold.into(), most >= function.threshold.into())
}

/// The weight of `attribute`, with room for sums.
pub(super) fn weight(function: &Threshold, attribute: Var) -> i128 {
    function.weights.get(attribute.index()).copied().unwrap_or(0).into()
}

/// The exact value of `function`, from its two extreme completions.
pub(super) fn wide_threshold(function: &WideThreshold, row: Row<'_>, domain: &Domain) -> Truth {
    let reaches = |value| {
        extreme(|cell| function.weight(cell), row, domain, value, None)
            .is_some_and(|example| function.holds(|cell| example[cell]) == value)
    };
    Truth::from_reach(reaches(false), reaches(true))
}

/// The completion whose ones have the most `merit` in all, among those in which `also` holds if
/// there are any. A free cell or a cut is 1 only where that gains something.
pub(super) fn complete<M: Signed + Ord + Clone>(
    row: Row<'_>,
    domain: &Domain,
    also: Option<Lit>,
    mut merit: impl FnMut(Var) -> M,
) -> Assignment {
    // Goes before the merit: what setting a cell does for `also`.
    let duty = |cell: Var| {
        i8::from(also == Some(cell.positive())) - i8::from(also == Some(!cell.positive()))
    };
    let mut example = Assignment::from_lits(row.width, row.ones.iter().map(Var::positive));
    for category in domain.categories() {
        let values = candidates(row, category.clone());
        if let Some(best) = values.max_by_key(|&cell| (duty(cell), merit(cell))) {
            example.0[best.index()] = true;
        }
    }
    // A free cell is a chain of one cut.
    let free = row.masked.iter().filter(|&cell| domain.is_free(cell));
    for chain in free.map(|cell| cell.index()..cell.number()).chain(domain.chains().to_vec()) {
        let (mut sum, mut best, mut end) = ((0, M::zero()), (0, M::zero()), chain.start);
        for cut in open_cuts(row, chain.clone()) {
            sum = (sum.0 + duty(cut), sum.1 + merit(cut));
            if sum > best {
                (best, end) = (sum.clone(), cut.number());
            }
        }
        example.0[chain.start..end].fill(true);
    }
    example
}

/// Of the completions in which `also` holds, the one with the greatest sum if `value`, else the
/// least. If it does not give `value` none does, where a proof about adders could take ages.
pub(super) fn extreme<M: Signed + Ord + Clone>(
    weight: impl Fn(Var) -> M,
    row: Row<'_>,
    domain: &Domain,
    value: bool,
    also: Option<Lit>,
) -> Option<Assignment> {
    let merit = |cell: Var| if value { weight(cell) } else { -weight(cell) };
    Some(complete(row, domain, also, merit))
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
