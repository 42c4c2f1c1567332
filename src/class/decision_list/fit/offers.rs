//! The best literal and class for a rule at one place in a list, in one pass over the rows.
//!
//! Masked tests are taken as independent, so what it finds is only a proposal.

use std::ops::Range;

use itertools::izip;

use crate::logic::{Label, Lit, bits};
use crate::search::fit::matrix::{Matrix, Tally, extends};
use crate::search::fit::reach::{Reach, Rule};
use crate::search::fit::rows::Rows;
use crate::search::fit::{CONFLICT, Cost};

/// What happens to the rows that pass the new rule.
#[derive(Clone, Copy)]
pub enum Rest<'a> {
    /// These rules and this default.
    Rules(&'a [Rule<'a>], Label),
    /// Rules yet to be found, which get this share of them wrong.
    Unknown(f32),
}

/// Where a rule goes, and what is wanted of it.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub before: &'a [Rule<'a>],
    pub rest: Rest<'a>,
    /// The literals that its test has so far.
    pub term: &'a [Lit],
    /// How much the harm that it does counts. Less than 1 suits a rule that others will mend.
    pub caution: f32,
}

#[derive(Clone, Copy)]
pub struct Offer {
    pub lit: Lit,
    pub class: Label,
    /// What the rule adds to the cost of the rows.
    pub change: f32,
}

/// Rows to which a rule does the same.
struct Layer {
    rows: Vec<u64>,
    /// In conflicts, by whether the rule has the row's label: the change where the literal is 1.
    sure: [f32; 2],
    /// The same where it is `*`.
    unsure: [f32; 2],
}

/// Changes in cost by plane of the matrix: if the plane is where a literal is 1, and where it is `*`.
#[derive(Default)]
struct Changes {
    sure: Vec<f32>,
    unsure: Vec<f32>,
    total: f32,
}

impl Changes {
    fn clear(&mut self, planes: usize) {
        for changes in [&mut self.sure, &mut self.unsure] {
            changes.clear();
            changes.resize(planes, 0.0);
        }
        self.total = 0.0;
    }

    fn add(&mut self, tally: &Tally, sure: f32, unsure: f32) {
        self.total += sure * tally.total as f32;
        for (changes, each) in [(&mut self.sure, sure), (&mut self.unsure, unsure)] {
            if each != 0.0 {
                add_multiples(changes, &tally.counts, each);
            }
        }
    }

    /// What the masked rows add for a test whose plane is among those with this `mask`, and for its negation.
    #[inline]
    fn offsets(&self, mask: usize) -> [f32; 2] {
        [self.unsure[mask], self.total - self.sure[mask] + self.unsure[mask]]
    }
}

/// By plane: the best relief of its test so far, and the class that gives it.
#[derive(Default)]
struct Leaders {
    reliefs: Vec<f32>,
    classes: Vec<u32>,
}

/// Lets `class` lead where its `relief` is better: for the tests, and for their negations.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn contest(
    leaders: &mut [Leaders; 2],
    runs: &[(Range<usize>, usize)],
    relief: &Changes,
    class: u32,
) {
    for (planes, mask) in runs {
        for (leaders, offset, sign) in izip!(&mut *leaders, relief.offsets(*mask), [1.0, -1.0]) {
            let (reliefs, classes) =
                (&mut leaders.reliefs[planes.clone()], &mut leaders.classes[planes.clone()]);
            for (best, leader, sure) in izip!(reliefs, classes, &relief.sure[planes.clone()]) {
                let relief = offset + sign * sure;
                let is_better = u32::from(relief < *best).wrapping_neg();
                *leader = class & is_better | *leader & !is_better;
                *best = if relief < *best { relief } else { *best };
            }
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn add_multiples(sums: &mut [f32], counts: &[Cost], each: f32) {
    // Only the narrower integers turn into floats many at a time.
    sums.iter_mut().zip(counts).for_each(|(sum, &count)| *sum += each * count as i32 as f32);
}

pub struct Offers<'a> {
    rows: &'a Rows,
    matrix: &'a Matrix,
    tally: Tally,
    /// If the rule were wrong on every row.
    harm: Changes,
    /// What being right on one class changes in that.
    relief: Changes,
    leaders: [Leaders; 2],
    runs: Vec<(Range<usize>, usize)>,
    pub passes: usize,
}

impl<'a> Offers<'a> {
    /// `matrix` has a test for each literal.
    pub fn new(rows: &'a Rows, matrix: &'a Matrix) -> Self {
        let (tally, harm, relief, leaders, passes) = Default::default();
        Self { rows, matrix, tally, harm, relief, leaders, runs: matrix.runs(), passes }
    }

    /// The best literal to add in `slot` among those that are `allowed` and seem to change a cost.
    pub fn best(&mut self, slot: Slot<'_>, allowed: impl Fn(Lit) -> bool) -> Option<Offer> {
        let Self { rows, matrix, tally, harm, relief, leaders, runs, passes } = self;
        *passes += 1;
        let layers = layers(rows, slot);
        harm.clear(matrix.planes());
        for Leaders { reliefs, classes } in leaders.iter_mut() {
            reliefs.clear();
            reliefs.resize(matrix.planes(), 0.0);
            classes.resize(matrix.planes(), 0);
        }
        for (class, stratum) in rows.classes.iter().enumerate() {
            let has_rows =
                |layer: &&Layer| layer.rows[stratum.words.clone()].iter().any(|&w| w != 0);
            let mut layers = layers.iter().filter(has_rows).peekable();
            if layers.peek().is_none() {
                continue;
            }
            relief.clear(matrix.planes());
            let unit = stratum.stakes.conflict as f32;
            for Layer { rows: set, sure, unsure } in layers {
                matrix.tally(rows, set, class, 0, tally);
                harm.add(tally, unit * sure[0], unit * unsure[0]);
                relief.add(tally, unit * (sure[1] - sure[0]), unit * (unsure[1] - unsure[0]));
            }
            contest(leaders, runs, relief, class as u32);
        }
        let (mut found, mut least) = (None, f32::MAX);
        for (test, &lit) in matrix.tests.items().iter().enumerate() {
            let (plane, is_negated) = matrix.plane(test);
            let leaders = &leaders[usize::from(is_negated)];
            let relief = leaders.reliefs[plane];
            let sure = matrix.read(test, &harm.sure, harm.total).0;
            let change = sure + matrix.read(test, &harm.unsure, 0.0).1 + relief;
            if change < least
                && relief < 0.0
                && allowed(lit)
                && extends(&rows.domain, slot.term, lit)
            {
                found = Some(Offer { lit, class: leaders.classes[plane] as Label, change });
                least = change;
            }
        }
        found
    }
}

/// Whether some completion gets the right label, and whether some gets a wrong one.
type Outcome = (bool, bool);

fn layers(rows: &Rows, slot: Slot<'_>) -> Vec<Layer> {
    const BEFORE: [Outcome; 3] = [(false, false), (true, false), (false, true)];
    const AFTER: [Outcome; 3] = [(true, false), (false, true), (true, true)];
    let words = rows.live.len();
    // By the outcome before the rule, or 3 where its test is already masked; and by that at the end.
    let mut sets: [[Vec<u64>; 3]; 4] = Default::default();
    let (before, term) = (rows.kleene(slot.before), rows.shown(slot.term));
    let after = match slot.rest {
        Rest::Rules(rules, default) => before.clone().join(&rows.kleene(rules).end(rows, default)),
        Rest::Unknown(_) => {
            let mut after = before.clone();
            bits::update(&mut after.right, &before.passed, |a, b| a | b);
            after
        }
    };
    for word in (0..words).filter(|&word| before.passed[word] & !term.fails[word] != 0) {
        let having = |reach: &Reach, (right, wrong): Outcome| {
            let only = |set: u64, wanted: bool| if wanted { set } else { !set };
            only(reach.right[word], right) & only(reach.wrong[word], wrong)
        };
        let starts = BEFORE.map(|outcome| term.holds[word] & having(&before, outcome));
        let ends = AFTER.map(|outcome| before.passed[word] & having(&after, outcome));
        let unsure = !term.holds[word] & !term.fails[word];
        for (sets, start) in sets.iter_mut().zip(starts.into_iter().chain([unsure])) {
            for (set, end) in sets.iter_mut().zip(ends).filter(|(_, end)| start & end != 0) {
                set.resize(words, 0);
                set[word] = start & end;
            }
        }
    }

    let abstention = rows.costs.abstention as f32 / CONFLICT as f32;
    let cost = |outcome| match outcome {
        (true, false) => 0.0,
        (true, true) => abstention,
        (false, _) => 1.0,
    };
    let mut layers = Vec::new();
    for (start, sets) in sets.into_iter().enumerate() {
        for (after, rows) in AFTER.into_iter().zip(sets).filter(|(_, set)| !set.is_empty()) {
            let before = BEFORE.get(start).copied();
            // The ends that these rows may come to without the rule, with their chances.
            let ends = match slot.rest {
                Rest::Rules(..) => [(after, 1.0), (after, 0.0)],
                Rest::Unknown(share) => {
                    [(after, 1.0 - share), ((before.is_some_and(|b| b.0), true), share)]
                }
            };
            let change = |kept: Option<Outcome>, is_right: bool| {
                let changes = ends.map(|(end, chance)| {
                    let (right, wrong) = kept.unwrap_or(end);
                    chance * (cost((right | is_right, wrong | !is_right)) - cost(end))
                });
                let change = changes[0] + changes[1];
                if change > 0.0 { change * slot.caution } else { change }
            };
            let [sure, unsure] = [before, None].map(|kept| [false, true].map(|r| change(kept, r)));
            if sure != [0.0; 2] || unsure != [0.0; 2] {
                layers.push(Layer { rows, sure, unsure });
            }
        }
    }
    layers
}
