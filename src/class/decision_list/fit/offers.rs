//! The best literal and class for a rule at one place in a list, in one pass over the rows.
//!
//! Masked tests are taken as independent, so what it finds is only a proposal.

use itertools::izip;

use crate::logic::{Label, Lit};
use crate::search::fit::matrix::{Matrix, Tally, extends};
use crate::search::fit::reach::Rule;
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

    #[inline]
    fn of(&self, matrix: &Matrix, test: usize) -> f32 {
        matrix.read(test, &self.sure, self.total).0 + matrix.read(test, &self.unsure, 0.0).1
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
    /// By literal: the best such relief, and its class.
    best: Vec<(f32, Label)>,
    pub passes: usize,
}

impl<'a> Offers<'a> {
    /// `matrix` has a test for each literal.
    pub fn new(rows: &'a Rows, matrix: &'a Matrix) -> Self {
        let (tally, harm, relief, best, passes) = Default::default();
        Self { rows, matrix, tally, harm, relief, best, passes }
    }

    /// The best literal to add in `slot` among those that are `allowed` and seem to change a cost.
    pub fn best(&mut self, slot: Slot<'_>, allowed: impl Fn(Lit) -> bool) -> Option<Offer> {
        let Self { rows, matrix, tally, harm, relief, best, passes } = self;
        *passes += 1;
        let layers = layers(rows, slot);
        harm.clear(matrix.planes());
        best.clear();
        best.resize(matrix.tests.len(), (0.0, 0));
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
            for (test, best) in best.iter_mut().enumerate() {
                let relief = relief.of(matrix, test);
                *best = if relief < best.0 { (relief, class as Label) } else { *best };
            }
        }
        let mut found: Option<Offer> = None;
        for (test, &lit, &(relief, class)) in izip!(0.., matrix.tests.items(), best.iter()) {
            let change = harm.of(matrix, test) + relief;
            if found.is_none_or(|found| change < found.change)
                && relief < 0.0
                && allowed(lit)
                && extends(&rows.domain, slot.term, lit)
            {
                found = Some(Offer { lit, class, change });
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
    for word in 0..words {
        let before = rows.kleene(slot.before, word);
        let (sure, unsure) = rows.term(slot.term, word);
        if before.passed & (sure | unsure) == 0 {
            continue;
        }
        let after = match slot.rest {
            Rest::Rules(rules, default) => {
                before.join(rows.kleene(rules, word).end(default == rows.class_of[word]))
            }
            Rest::Unknown(_) => before.end(true),
        };
        let only = |set: u64, wanted: bool| if wanted { set } else { !set };
        let starts = BEFORE.map(|(r, w)| sure & only(before.right, r) & only(before.wrong, w));
        let ends = AFTER.map(|(r, w)| before.passed & only(after.right, r) & only(after.wrong, w));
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
