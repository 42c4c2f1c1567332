//! A sparse sample without its columns of zeros, so that cost follows what it holds.

use itertools::Itertools;

use super::{Checked, Outcome};
use crate::class::Class;
use crate::logic::{Domain, Formula, Lit, Sample, Var};

/// Fewer idle columns than this cost nothing.
const IDLE_COLUMNS: usize = 1 << 12;

pub struct Narrowed {
    pub sample: Sample,
    /// The attribute behind each column.
    attributes: Vec<Var>,
}

impl Narrowed {
    /// The other columns of `sample`, if it has far more columns than cells that are not 0.
    pub fn of(class: Class, sample: &Sample) -> Option<Self> {
        let cells = || sample.iter().flat_map(|(row, _)| row.ones.iter().chain(row.masked.iter()));
        let is_plain = sample.words().is_none() && sample.domain().is_boolean();
        let spare = sample.width().checked_sub(IDLE_COLUMNS).filter(|_| is_plain)?;
        if cells().nth(spare / 2).is_some() || !class.definition().allows_restriction() {
            return None;
        }
        let attributes = cells().sorted_unstable().dedup().collect_vec();
        let column = |cell| Var::from_index(attributes.partition_point(|&other| other < cell));
        let mut narrow = Sample::sparse(Domain::boolean(attributes.len()));
        for (row, label) in sample.iter() {
            narrow.push_cells(row.ones.iter().map(column), row.masked.iter().map(column), label);
        }
        Some(Self { sample: narrow, attributes })
    }

    /// A `hypothesis` about the narrow sample, in the attributes of the whole.
    pub fn widen(&self, hypothesis: &Formula) -> Formula {
        hypothesis.map_literals(|lit| self.wide(lit))
    }

    /// A literal of the narrow sample, in the attributes of the whole.
    pub fn wide(&self, lit: Lit) -> Lit {
        self.attributes[lit.var().index()].lit(lit.is_positive())
    }

    pub fn widen_outcome(&self, outcome: Outcome) -> Outcome {
        match outcome {
            Outcome::Fits(found) => {
                Outcome::Fits(Checked { hypothesis: self.widen(&found.hypothesis), ..found })
            }
            none @ Outcome::None(_) => none,
        }
    }
}
