//! Sequential covering: grow a term around an uncovered row, then choose among the terms grown.
//!
//! On complete rows this always finds a DNF if there is one. On partial rows, and for a class with a
//! bound, it is a guess that is usually right when a short concept labelled the rows.

use itertools::Itertools;
use rand::seq::IteratorRandom;

use super::Form;
use crate::class::Definition;
use crate::error::Result;
use crate::logic::{Columns, Formula, Lit, Sample, Var, bits, seeded};
use crate::run::Deadline;
use crate::search::{fits, terms};

/// Passes over the rows, each of which adds to the pool of terms.
const PASSES: u64 = 3;

/// The unusable terms after which a pass is given up.
pub const SETBACKS: usize = 12;

/// A hypothesis of `class` that fits a dense sample, if a few passes find one.
///
/// A pass grows at most `most_terms` terms, and keeps those of at most `longest` literals.
pub fn guess(
    class: &dyn Definition,
    form: Form,
    [most_terms, longest]: [usize; 2],
    sample: &Sample,
    deadline: Deadline,
) -> Result<Option<Formula>> {
    if sample.words().is_none() {
        return Ok(None);
    }
    let (columns, mut pool) = (Columns::new(sample), Vec::new());
    // Other seeds find nothing new in a handful of rows.
    for pass in 0..if sample.len() > 16 { PASSES } else { 1 } {
        pool.extend(terms_of_pass(form, &columns, most_terms, longest, pass, deadline)?);
        let offered = pool.iter().map(Vec::as_slice);
        if let Some(chosen) =
            terms::cover(&columns, offered, columns.labelled(form.label), deadline)?
        {
            let hypothesis = form.formula(chosen);
            if class.contains(&hypothesis) && fits(&hypothesis, sample, deadline)? {
                return Ok(Some(hypothesis));
            }
        }
    }
    Ok(None)
}

/// Terms that fit complete rows, of which no two clash.
pub fn separate(form: Form, columns: &Columns, deadline: Deadline) -> Result<Option<Formula>> {
    let pool = terms_of_pass(form, columns, usize::MAX, usize::MAX, 0, deadline)?;
    let offered = pool.iter().map(Vec::as_slice);
    let chosen = terms::cover(columns, offered, columns.labelled(form.label), deadline)?;
    Ok(chosen.map(|chosen| form.formula(chosen)))
}

fn terms_of_pass(
    form: Form,
    columns: &Columns,
    most_terms: usize,
    longest: usize,
    pass: u64,
    deadline: Deadline,
) -> Result<Vec<Vec<Lit>>> {
    let mut rng = seeded(0, pass);
    let mut left = columns.labelled(form.label).to_vec();
    let (mut found, mut setbacks) = (Vec::new(), 0);
    while found.len() < most_terms
        && setbacks < SETBACKS
        && let Some(seed) = bits::members(&left).choose(&mut rng)
    {
        deadline.check()?;
        match grow(form, columns, seed, &left) {
            Some(term) if term.len() <= longest => {
                let covered = terms::possible(columns, &term, &left);
                bits::update(&mut left, &covered, |a, b| a & !b);
                found.push(term);
            }
            Some(_) => {
                bits::remove(&mut left, seed);
                setbacks += 1;
            }
            None => break,
        }
    }
    Ok(found)
}

/// A term that possibly holds on the row `seed` and on many of `wanted`, and surely on no row of the other label.
fn grow(form: Form, columns: &Columns, seed: usize, wanted: &[u64]) -> Option<Vec<Lit>> {
    let others = columns.labelled(!form.label);
    let mut rows = [others.to_vec(), wanted.to_vec()];
    let mut unused = Var::all(columns.width()).collect_vec();
    let mut term = Vec::new();
    while !bits::is_empty(&rows[0]) {
        let totals = [0, 1].map(|side| bits::count(&rows[side]));
        let base = (totals[1] as f64 / (totals[0] + totals[1]) as f64).ln();
        let mut best: Option<(f64, Lit)> = None;
        for &attribute in &unused {
            let shown = [false, true].map(|value| {
                let column = columns.shown(attribute.lit(value));
                [0, 1].map(|side| bits::count_common(column, &rows[side]))
            });
            for sign in [true, false] {
                let (lit, same) = (attribute.lit(sign), shown[usize::from(sign)]);
                if form.sign() == Some(!sign)
                    || same[0] == totals[0]
                    || bits::contains(columns.shown(!lit), seed)
                {
                    continue;
                }
                // Quinlan's gain. A masked cell counts as half, so hiding alone gains nothing.
                let opposite = shown[usize::from(!sign)];
                let [bad, good] = [0, 1].map(|s| (totals[s] + same[s] - opposite[s]) as f64);
                let gain = good * ((good / (good + bad)).ln() - base);
                if best.is_none_or(|(most, _)| gain > most) {
                    best = Some((gain, lit));
                }
            }
        }
        let (_, lit) = best?;
        rows = [terms::sure(columns, &[lit], &rows[0]), terms::possible(columns, &[lit], &rows[1])];
        unused.retain(|&attribute| attribute != lit.var());
        term.push(lit);
    }
    // Early literals are chosen on the weakest evidence, and later ones often make them needless.
    let mut position = 0;
    while position < term.len() {
        let lit = term.remove(position);
        if !bits::is_empty(&terms::sure(columns, &term, others)) {
            term.insert(position, lit);
            position += 1;
        }
    }
    Some(term)
}
