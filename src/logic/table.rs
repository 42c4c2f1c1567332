//! Truth tables. Point number i gives attribute x_j the value of bit j − 1 of i.

use std::fmt;
use std::str::FromStr;

use super::Observation;
use crate::logic::{Assignment, Formula, Lit, Row, ShapeError, Truth, Var, bits};

/// The most attributes of a truth table.
pub const MAX_TABLE_ATTRIBUTES: usize = 20;

/// The values of x1, x2, … as in `011`.
pub fn point_text(point: &Assignment) -> String {
    point.0.iter().map(|&value| if value { '1' } else { '0' }).collect()
}

pub(crate) fn point_of(number: usize, attributes: usize) -> Assignment {
    (0..attributes).map(|bit| number >> bit & 1 == 1).collect()
}

pub(crate) fn number_of(point: &Assignment) -> usize {
    point.0.iter().rev().fold(0, |number, &value| number << 1 | usize::from(value))
}

pub(crate) fn check_attributes(attributes: usize) -> Result<(), ShapeError> {
    if attributes <= MAX_TABLE_ATTRIBUTES {
        return Ok(());
    }
    Err(ShapeError::Table(format!(
        "a truth table on {attributes} attributes is past the limit of {MAX_TABLE_ATTRIBUTES}"
    )))
}

/// A Boolean function as its 2ⁿ values, written as in `0110`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TruthTable {
    attributes: usize,
    ones: Vec<u64>,
}

impl TruthTable {
    /// The function that has `value(i)` at point number `i`.
    ///
    /// # Errors
    /// Past 20 attributes.
    pub fn from_fn(attributes: usize, value: impl Fn(usize) -> bool) -> Result<Self, ShapeError> {
        check_attributes(attributes)?;
        let points = 1 << attributes;
        Ok(Self::new(attributes, bits::collect(points, (0..points).filter(|&i| value(i)))))
    }

    pub(crate) fn new(attributes: usize, ones: Vec<u64>) -> Self {
        Self { attributes, ones }
    }

    /// The table of `formula` on the first `attributes` attributes, example by example.
    pub(crate) fn of(formula: &Formula, attributes: usize) -> Self {
        let holds = |&point: &usize| {
            formula.holds(|attribute| bits::contains(&[point as u64], attribute.index()))
        };
        Self::new(attributes, bits::collect(1 << attributes, (0..1 << attributes).filter(holds)))
    }

    /// The table of one attribute.
    pub(crate) fn of_attribute(attribute: Var, attributes: usize) -> Self {
        Self::of(&Formula::Parity { attributes: vec![attribute] }, attributes)
    }

    /// The whole table of at most [`MAX_EXACT_WIDTH`] attributes, as a [`Cube`] takes it.
    pub(crate) fn word(&self) -> u64 {
        self.ones[0]
    }

    /// The number of attributes.
    pub fn attributes(&self) -> usize {
        self.attributes
    }

    /// The points where the function is 1, with 64 to a word.
    pub fn ones(&self) -> &[u64] {
        &self.ones
    }

    /// The value at point number `point`.
    pub fn value(&self, point: usize) -> bool {
        bits::contains(&self.ones, point)
    }

    /// An irredundant DNF of prime implicants.
    pub fn formula(&self) -> Formula {
        let values: Vec<bool> = (0..1 << self.attributes).map(|point| self.value(point)).collect();
        let mut terms = Vec::new();
        cover_interval(&values, &values, &mut Vec::new(), &mut terms);
        terms.sort();
        Formula::dnf(terms)
    }
}

/// Minato and Morreale's recursion: adds terms that cover `must` within `may`, and returns their union.
fn cover_interval(
    must: &[bool],
    may: &[bool],
    prefix: &mut Vec<Lit>,
    terms: &mut Vec<Vec<Lit>>,
) -> Vec<bool> {
    if !must.contains(&true) {
        return must.to_vec();
    }
    if !may.contains(&false) {
        terms.push(prefix.iter().rev().copied().collect());
        return may.to_vec();
    }
    let half = must.len() / 2;
    let last = Var::from_index(half.ilog2() as usize);
    let mut covered = Vec::with_capacity(must.len());
    for (value, here, there) in [(false, 0, half), (true, half, 0)] {
        let only_here: Vec<bool> = (0..half).map(|i| must[here + i] && !may[there + i]).collect();
        prefix.push(last.lit(value));
        covered.extend(cover_interval(&only_here, &may[here..here + half], prefix, terms));
        prefix.pop();
    }
    let open = |i: usize| must[i] && !covered[i];
    let (rest, both): (Vec<bool>, Vec<bool>) =
        (0..half).map(|i| (open(i) || open(half + i), may[i] && may[half + i])).unzip();
    let shared = cover_interval(&rest, &both, prefix, terms);
    covered.iter().zip(shared.iter().cycle()).map(|(own, shared)| own | shared).collect()
}

/// Spaces, commas, semicolons and quotes between the values are skipped.
impl FromStr for TruthTable {
    type Err = ShapeError;

    fn from_str(text: &str) -> Result<Self, ShapeError> {
        let is_filler = |c: &char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
        let value = |c| match c {
            '0' | '1' => Ok(c == '1'),
            _ => Err(ShapeError::Table(format!("a truth table has only 0 and 1, not {c:?}"))),
        };
        let values: Vec<bool> =
            text.chars().filter(|c| !is_filler(c)).map(value).collect::<Result<_, _>>()?;
        if !values.len().is_power_of_two() {
            return Err(ShapeError::Table(format!(
                "the length of a truth table is a power of two, not {}",
                values.len()
            )));
        }
        Self::from_fn(values.len().ilog2() as usize, |point| values[point])
    }
}

impl fmt::Display for TruthTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&point_text(&(0..1 << self.attributes).map(|point| self.value(point)).collect()))
    }
}

/// The most attributes whose truth table is one word.
pub const MAX_EXACT_WIDTH: usize = 6;

/// An observation of at most six attributes, as the set of its completions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cube(u64);

/// The truth tables of x1 to x6.
const ATTRIBUTES: [u64; MAX_EXACT_WIDTH] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

impl Cube {
    /// The completions of `row`.
    ///
    /// # Panics
    /// If it has more than six attributes.
    pub fn of(row: Row<'_>) -> Self {
        let tables = row.shown().map(|lit| {
            let table = ATTRIBUTES[lit.var().index()];
            if lit.is_positive() { table } else { !table }
        });
        Self(tables.fold(u64::MAX >> (64 - (1 << row.width)), |cube, table| cube & table))
    }

    /// The completions, as a truth table.
    #[inline]
    pub fn points(self) -> u64 {
        self.0
    }

    /// The value of the function `table` here.
    #[inline]
    pub fn value(self, table: u64) -> Truth {
        Truth::from_reach(!table & self.0 != 0, table & self.0 != 0)
    }

    /// The cells, for `width` attributes.
    pub fn observation(self, width: usize) -> Observation {
        Var::all(width).map(|attribute| self.value(ATTRIBUTES[attribute.index()])).collect()
    }
}
