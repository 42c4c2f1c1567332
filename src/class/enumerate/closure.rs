//! Classes whose formulas grow from a constant one part at a time: a term, a clause or a rule.
//!
//! The search is breadth first over functions, so each gets a formula with the fewest parts. Where
//! the order of parts does not matter they are only added in increasing order. That loses nothing:
//! the first shortest formula of a function, less its last part, is the first shortest of another.

use std::sync::Arc;

use super::{Listing, Members};
use crate::error::Result;
use crate::logic::{DecisionList, Formula, Lists, Lit, TruthTable, Var, bits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Parity,
    Dnf,
    Cnf,
    DecisionList,
}

/// How the formulas of a class grow.
#[derive(Clone, Copy)]
pub struct Growth {
    pub shape: Shape,
    /// The most literals in a part.
    pub widest: usize,
    pub most_parts: usize,
    pub read_once: bool,
    pub monotone: bool,
}

impl Growth {
    /// With no bound on the parts or their number.
    pub fn free(shape: Shape, monotone: bool) -> Self {
        Self { shape, widest: usize::MAX, most_parts: usize::MAX, read_once: false, monotone }
    }
}

/// How each function was reached.
struct Derivations {
    form: Shape,
    parts: Lists<Lit>,
    steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    /// The earlier function, and the part that was added to it. A constant has none.
    from: Option<(u32, u32)>,
    /// The value of the constant, or the value that the part forces.
    value: bool,
    /// The attributes in use, a bit each.
    used: u32,
}

/// The conjunctions of at most `widest` literals, shortest first, and their truth tables.
fn terms(attributes: usize, widest: usize, monotone: bool) -> (Lists<Lit>, Vec<u64>) {
    let examples = 1 << attributes;
    let columns: Vec<_> =
        Var::all(attributes).map(|x| TruthTable::of_attribute(x, attributes)).collect();
    let (mut terms, mut tables) = (Lists::<Lit>::from_iter([[]]), bits::full(examples));
    let (stride, mut next) = (tables.len(), 0);
    while next < terms.len() && terms[next].len() < widest {
        let term = terms[next].to_vec();
        for attribute in Var::all(attributes).skip(term.last().map_or(0, |l| l.var().number())) {
            for &sign in if monotone { &[true][..] } else { &[true, false] } {
                terms.push(term.iter().copied().chain([attribute.lit(sign)]));
                let start = tables.len();
                tables.extend_from_within(next * stride..(next + 1) * stride);
                let narrow = |table, column: u64| table & if sign { column } else { !column };
                bits::update(&mut tables[start..], columns[attribute.index()].ones(), narrow);
            }
        }
        next += 1;
    }
    (terms, tables)
}

/// Fills `listing` with the functions that grow in this way.
pub fn list(growth: Growth, listing: &mut Listing) -> Result<Members> {
    let (Growth { shape: form, widest, most_parts, read_once, monotone }, attributes) =
        (growth, listing.attributes);
    let (parts, mut part_tables) = terms(attributes, widest, monotone);
    let (mut table, ones) = (bits::empty(1 << attributes), bits::full(1 << attributes));
    let stride = table.len();
    if form == Shape::Cnf {
        // A clause forces 0 where the term of its negated literals holds: on the mirrored table.
        for part in part_tables.chunks_exact_mut(stride) {
            part.reverse();
            part.iter_mut().for_each(|word| *word = word.reverse_bits() >> ones[0].leading_zeros());
        }
    }
    let mask = |part: &[Lit]| part.iter().fold(0, |mask, lit| mask | 1 << lit.var().index());
    let masks: Vec<u32> = parts.iter().map(mask).collect();
    let forced: &[bool] = match form {
        Shape::Parity | Shape::Dnf => &[true],
        Shape::Cnf => &[false],
        Shape::DecisionList => &[true, false],
    };

    let mut steps = Vec::new();
    for &value in forced {
        listing.insert(if value { &table } else { &ones })?;
        steps.push(Step { from: None, value: !value, used: 0 });
    }
    let (mut level, mut depth) = (0..steps.len(), 0);
    while depth < most_parts && !level.is_empty() {
        for parent in level.clone() {
            listing.deadline.check()?;
            let Step { from, used, .. } = steps[parent];
            let first = match (form, from) {
                (Shape::DecisionList, _) | (Shape::Parity, None) => 1,
                (_, Some((_, last))) => last as usize + 1,
                (_, None) => 0,
            };
            for part in (first..parts.len()).filter(|&part| !read_once || masks[part] & used == 0) {
                for &value in forced {
                    let (old, test) =
                        (listing.tables.get(parent), &part_tables[part * stride..][..stride]);
                    let mut changed = 0;
                    for ((new, &old), &test) in table.iter_mut().zip(old).zip(test) {
                        let flips = match (form, value) {
                            (Shape::Parity, _) => test,
                            (_, true) => test & !old,
                            (_, false) => test & old,
                        };
                        (*new, changed) = (old ^ flips, changed | flips);
                    }
                    if changed != 0 && listing.insert(&table)? {
                        let from = Some((parent as u32, part as u32));
                        steps.push(Step { from, value, used: used | masks[part] });
                    }
                }
            }
        }
        (level, depth) = (level.end..steps.len(), depth + 1);
    }
    let derivations = Derivations { form, parts, steps };
    Ok(Arc::new(move |index| derivations.formula(index)))
}

impl Derivations {
    fn formula(&self, index: usize) -> Formula {
        let (mut step, mut rules) = (self.steps[index], Vec::new());
        while let Some((parent, part)) = step.from {
            rules.push((self.parts[part as usize].iter().copied(), step.value));
            step = self.steps[parent as usize];
        }
        let parts = rules.iter().rev().map(|(part, _)| part.clone());
        match self.form {
            Shape::Parity => {
                Formula::Parity { attributes: parts.flatten().map(Lit::var).collect() }
            }
            Shape::Dnf => Formula::dnf(parts),
            Shape::Cnf => Formula::cnf(parts),
            Shape::DecisionList => Formula::DecisionList(DecisionList::new(rules, step.value)),
        }
    }
}
