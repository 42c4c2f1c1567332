//! Conjunctions and k-term DNF, a literal at a time. A step is twice the number of its literal,
//! plus 1 if it starts a new term.
//!
//! Literals stand in order within a term, and terms in the order of their first literals.

mod local;

use super::Form;
use crate::error::Result;
use crate::logic::{Hypothesis, Lit, SeededRng, bits};
use crate::run::Deadline;
use crate::search::fit::bound::{Best, Child, Found, Space, Step, beam, minimise, turn};
use crate::search::fit::matrix::{Matrix, Tally};
use crate::search::fit::rows::Rows;
use crate::search::fit::{CONFLICT, Cost, Problem, Stakes};

pub struct Terms<'a> {
    rows: &'a Rows,
    matrix: Matrix,
    form: Form,
    k: usize,
    /// Terms that every hypothesis starts with, while a guess looks for one more.
    given: Vec<Vec<usize>>,
    /// How many times a negative row counts in that search.
    caution: Cost,
    tally: Tally,
}

/// The rows that no finished term is sure to cover and that the open term may cover.
struct Group {
    rows: Vec<u64>,
    /// Whether a finished term is `*` on them.
    doubted: bool,
    /// Whether the open term is.
    masked: bool,
}

/// What rows cost, as an estimate and at least.
#[derive(Clone, Copy, Default)]
struct Price {
    estimate: Cost,
    least: Cost,
    /// The least that the positive rows cost after more literals.
    lost: Cost,
}

/// What one more literal in the open term does.
#[derive(Clone, Copy, Default)]
struct Effect {
    price: Price,
    /// The least that the negative rows cost for which the open term is still to blame.
    owed: Cost,
}

struct Survey {
    effects: Vec<Effect>,
    /// What the open term owes without one more literal.
    debt: Cost,
    /// What the finished terms cost on the negative rows, whatever follows.
    kept: Cost,
    /// The rows on which the open term is 1 and every finished term 0.
    covered: Vec<u64>,
}

impl Price {
    fn add(&mut self, other: Self, times: Cost) {
        self.estimate = self.estimate.wrapping_add(other.estimate.wrapping_mul(times));
        self.least = self.least.wrapping_add(other.least.wrapping_mul(times));
        self.lost = self.lost.wrapping_add(other.lost.wrapping_mul(times));
    }

    /// The change from `other`. It wraps around where it is negative, and sums wrap back.
    fn minus(mut self, other: Self) -> Self {
        self.add(other, Cost::MAX);
        self
    }
}

/// The cheapest formula of `form` with at most `k` terms.
pub fn fit(form: Form, k: usize, problem: &Problem<'_>) -> Result<Found> {
    // A clause is the negation of a term of the opposite literals.
    let rows = Rows::new(problem, !form.label)?;
    Ok(minimise(Terms::new(&rows, form, k, problem.deadline), rows.unavoidable(), problem))
}

impl<'a> Terms<'a> {
    fn new(rows: &'a Rows, form: Form, k: usize, deadline: Deadline) -> Self {
        // The bounds are strongest when the literals that exclude most negative rows come first.
        let mut literals = rows.literals(form.sign());
        literals.sort_by_cached_key(|&lit| {
            let held = |word| rows.weigh(word, rows.live[word] & rows.columns.shown(lit)[word]);
            rows.classes[0].words.clone().map(held).sum::<Cost>()
        });
        let matrix = Matrix::new(rows, &literals, 1, deadline);
        Self { rows, matrix, form, k, given: Vec::new(), caution: 1, tally: Tally::default() }
    }

    fn terms(&self, path: &[Step]) -> Vec<Vec<usize>> {
        let own = path.chunk_by(|_, next| next % 2 == 0);
        let own = own.map(|term| term.iter().map(|step| *step as usize / 2).collect());
        self.given.iter().cloned().chain(own).collect()
    }

    fn literals(&self, term: &[usize]) -> Vec<Lit> {
        term.iter().map(|&test| self.matrix.tests[test][0]).collect()
    }

    /// The rows of `word` on which `term` is 1, and those on which it is `*`.
    fn value(&self, term: &[usize], word: usize) -> (u64, u64) {
        let tests = term.iter().map(|&test| self.matrix.get(test, word));
        let (sure, possible) = tests.fold((u64::MAX, u64::MAX), |(all, may), (sure, unsure)| {
            (all & sure, may & (sure | unsure))
        });
        (sure, possible & !sure)
    }

    /// The price of a row, given whether some term is 1 on it and how many are `*`.
    /// Two or more such terms may cover every completion between them.
    fn price(&self, label: bool, covered: bool, doubts: usize) -> Price {
        let stakes = self.rows.classes[usize::from(label)].stakes;
        let (Stakes { conflict, abstention }, spoilt) = (stakes, stakes.spoilt());
        let (estimate, least) = match (covered, doubts, label) {
            (true, _, true) | (false, 0, false) => (0, 0),
            (true, _, false) | (false, 0, true) => (conflict, conflict),
            (false, 1, _) => (abstention, abstention),
            (false, _, true) => (abstention, 0),
            (false, _, false) => (abstention, spoilt),
        };
        if label {
            Price { estimate, least, lost: least.min(if doubts == 0 { conflict } else { spoilt }) }
        } else {
            Price { estimate: estimate * self.caution, least: least * self.caution, lost: 0 }
        }
    }

    /// What each literal from `first` on would do to `open`, which follows `finished`.
    fn survey(&mut self, finished: &[Vec<usize>], open: &[usize], first: usize) -> Survey {
        let (rows, words) = (self.rows, self.rows.live.len());
        let kinds = [(false, false), (false, true), (true, false), (true, true)];
        let mut groups =
            kinds.map(|(doubted, masked)| Group { rows: vec![0; words], doubted, masked });
        // The other rows: those that no finished term may cover, that one may, and that one does.
        let mut rest = [(); 3].map(|()| vec![0; words]);
        for (word, &live) in rows.live.iter().enumerate() {
            let values = finished.iter().map(|term| self.value(term, word));
            let (covered, doubted) =
                values.fold((0, 0), |(a, b), (sure, unsure)| (a | sure, b | unsure));
            let (sure, unsure) = self.value(open, word);
            let left = [live & !covered & !doubted, live & !covered & doubted];
            for group in &mut groups {
                group.rows[word] =
                    left[usize::from(group.doubted)] & if group.masked { unsure } else { sure };
            }
            [rest[0][word], rest[1][word]] = left.map(|left| left & !(sure | unsure));
            rest[2][word] = live & covered;
        }
        let doubts = |doubted: bool| usize::from(doubted) * finished.len();
        let stakes = rows.classes[0].stakes;
        let (spoilt, conflict) = (stakes.spoilt() * self.caution, stakes.conflict * self.caution);
        let (mut price, mut kept) = (Price::default(), 0);
        for (set, (covered, doubted)) in
            rest.iter().zip([(false, false), (false, true), (true, false)])
        {
            let counts = [0, 1].map(|class| rows.count(set, class));
            (0..2).for_each(|label| {
                price.add(self.price(label == 1, covered, doubts(doubted)), counts[label])
            });
            kept += counts[0] * if covered { conflict } else { spoilt * Cost::from(doubted) };
        }
        let (mut effects, mut debt) = (vec![Effect::default(); self.matrix.tests.len() - first], 0);
        for group in groups.iter().filter(|group| !bits::is_empty(&group.rows)) {
            let (counts, before) =
                ([0, 1].map(|class| rows.count(&group.rows, class)), doubts(group.doubted));
            let floor = spoilt * Cost::from(group.doubted);
            let (masked_debt, held_debt) =
                (spoilt - floor, if group.masked { spoilt } else { conflict } - floor);
            kept += counts[0] * floor;
            debt += counts[0] * held_debt;
            for label in [false, true].into_iter().filter(|&label| counts[usize::from(label)] > 0) {
                let (failed, masked) =
                    (self.price(label, false, before), self.price(label, false, before + 1));
                let held = if group.masked { masked } else { self.price(label, true, 0) };
                self.matrix.tally(rows, &group.rows, label.into(), first, &mut self.tally);
                price.add(failed, counts[usize::from(label)]);
                let (held, masked) = (held.minus(failed), masked.minus(failed));
                let [held_debt, masked_debt] =
                    if label { [0; 2] } else { [held_debt, masked_debt] };
                let Tally { counts, total } = &self.tally;
                for (effect, test) in effects.iter_mut().zip(first..) {
                    let (sure, unsure) = self.matrix.read(test, counts, *total);
                    effect.price.add(held, sure);
                    effect.owed += sure * held_debt;
                    if !rows.complete {
                        effect.price.add(masked, unsure);
                        effect.owed += unsure * masked_debt;
                    }
                }
            }
        }
        let [Group { rows: covered, .. }, ..] = groups;
        effects.iter_mut().for_each(|effect| effect.price.add(price, 1));
        Survey { effects, debt, kept, covered }
    }

    /// Lists the literals from `first` on that can be added to `open`, which follows `finished`.
    fn extend(
        &mut self,
        finished: &[Vec<usize>],
        open: &[usize],
        first: usize,
        limit: Cost,
        ordered: bool,
        children: &mut Vec<Child>,
    ) {
        let size = finished.iter().map(Vec::len).sum::<usize>() + open.len() + 1;
        if size > self.rows.max_size {
            return;
        }
        let Survey { effects, debt, kept, mut covered } = self.survey(finished, open, first);
        let (rows, costs, known) = (self.rows, self.rows.costs, self.literals(open));
        let paid = rows.set_aside + costs.size(size);
        let is_last = finished.len() + 1 == self.k;
        // Where abstentions cost no more than conflicts and terms cannot conspire, the gain is all that a literal saves.
        let gain_is_all = costs.abstention <= CONFLICT && (self.k == 1 || rows.complete);
        let is_viable = |effect: &Effect| {
            let is_idle = gain_is_all && debt - effect.owed <= costs.literal && !open.is_empty();
            !is_idle && (!is_last || paid + kept + effect.price.lost < limit)
        };
        let viable = || effects.iter().enumerate().filter(|(_, effect)| is_viable(effect));
        let mut later_gain =
            viable().filter(|_| !ordered).map(|(_, effect)| debt - effect.owed).max().unwrap_or(0);
        let mut is_any_stuck = true;
        for (at, &Effect { price, owed }) in viable().rev() {
            let test = first + at;
            // The negative rows that neither this literal nor a later one excludes stay conflicts.
            let mut stuck = 0;
            if ordered && is_last && is_any_stuck {
                let (negatives, lit) = (&rows.classes[0], self.matrix.tests[test][0]);
                let words = negatives.words.clone();
                let shown = &rows.columns.shown(lit)[words.clone()];
                bits::update(&mut covered[words], shown, |a, b| a & b);
                stuck = rows.count(&covered, 0) * negatives.stakes.conflict;
                is_any_stuck = stuck > 0;
            }
            // Each further literal has its price, and saves no more than it would now.
            let mend = |owed: Cost| match later_gain {
                gain if gain <= costs.literal => owed,
                gain => owed / gain * costs.literal + (owed % gain).min(costs.literal),
            };
            let longer = costs.literal
                + stuck
                + mend((owed - stuck).saturating_sub(later_gain))
                + price.lost;
            let future = if is_last { longer } else { longer.min(costs.literal + mend(owed)) };
            let (least, bound) = (paid + price.least, paid + kept + future);
            if least.min(bound) < limit
                && rows.domain.implied(&known, self.matrix.tests[test][0]).is_none()
            {
                let step = (2 * test + usize::from(open.is_empty())) as Step;
                children.push(Child { step, estimate: paid + price.estimate, least, bound });
            }
            later_gain = later_gain.max(debt - owed);
        }
    }

    fn priced(&self, terms: &[Vec<usize>]) -> (Hypothesis, Cost) {
        let terms: Vec<Vec<Lit>> = terms.iter().map(|term| self.literals(term)).collect();
        let rules: Vec<_> = terms.iter().map(|term| (&term[..], 1)).collect();
        (
            self.form.formula(&terms).into(),
            self.rows.costs_by_default(&rules, &self.rows.reach(&rules))[0],
        )
    }
}

impl Space for Terms<'_> {
    fn expand(&mut self, path: &[Step], limit: Cost, ordered: bool, children: &mut Vec<Child>) {
        let terms = self.terms(path);
        let open = terms.last().filter(|_| !path.is_empty());
        let from = |test: Option<usize>| test.filter(|_| ordered).unwrap_or(0);
        if let Some(open) = open {
            let first = from(open.last().map(|last| last + 1));
            self.extend(&terms[..terms.len() - 1], open, first, limit, ordered, children);
        }
        if terms.len() < self.k {
            self.extend(&terms, &[], from(open.map(|open| open[0])), limit, ordered, children);
        }
    }

    fn hypothesis(&mut self, path: &[Step]) -> (Hypothesis, Cost) {
        let found = self.priced(&self.terms(path));
        // The empty path stands for both constants.
        let truth = path.is_empty().then(|| self.priced(&[Vec::new()]));
        truth.filter(|truth| truth.1 < found.1).unwrap_or(found)
    }

    fn guess(&mut self, effort: usize, best: &mut Best, rng: &mut SeededRng) -> usize {
        if self.k == 1 {
            turn(beam(self, effort, 1, best) + beam(self, effort, 4, best))
        } else {
            turn(self.search_locally(2 * effort, best, rng))
        }
    }
}
