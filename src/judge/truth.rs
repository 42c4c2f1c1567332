//! Exact answers about a class: which samples it fits, and which functions it contains.

use std::sync::OnceLock;
use std::time::Duration;

use super::fault::Stop;
use crate::class::Class;
use crate::generate::concepts::Concepts;
use crate::learn;
use crate::logic::{Cube, Domain, Formula, MAX_EXACT_WIDTH, Observation, Sample};
use crate::run::Deadline;
use crate::sat::{Oracle, point_with};

/// Up to this many functions, trying each is quicker than starting a solver.
const MAX_LISTED: usize = 5000;

pub struct GroundTruth {
    pub class: Class,
    timeout: Duration,
    /// For each small width, the class's functions if they are few.
    listed: [OnceLock<Option<Concepts>>; MAX_EXACT_WIDTH],
}

impl GroundTruth {
    pub fn new(class: Class, timeout: Duration) -> Self {
        Self { class, timeout, listed: Default::default() }
    }

    /// The deadline of a question that is asked now.
    pub fn deadline(&self) -> Deadline {
        Deadline::after(Some(self.timeout))
    }

    /// A hypothesis of the class that fits `sample`, if there is one.
    pub fn fit(&self, sample: &Sample) -> Result<Option<Formula>, Stop> {
        self.fit_by(sample, self.deadline())
    }

    pub fn fit_by(&self, sample: &Sample, deadline: Deadline) -> Result<Option<Formula>, Stop> {
        let width = sample.width();
        let list = || Concepts::at_most(self.class, width, MAX_LISTED, Deadline::NEVER).ok();
        let Some(concepts) =
            self.listed.get(width).and_then(|slot| slot.get_or_init(list).as_ref())
        else {
            return Ok(learn::any(self.class, sample, &Oracle::embedded(deadline))?.hypothesis());
        };
        let rows: Vec<_> =
            sample.labelled().map(|(_, row, label)| (Cube::of(row).points(), label)).collect();
        let fits = |table: &[u64]| {
            rows.iter().all(|&(cube, label)| cube & if label { table[0] } else { !table[0] } != 0)
        };
        Ok(concepts.tables().position(fits).map(|index| concepts.formula(index)))
    }

    /// Whether some formula of the class has the function of `formula`, however that is spelt.
    ///
    /// It learns the function from equivalence queries, which a solver answers.
    pub fn contains(&self, formula: &Formula) -> Result<bool, Stop> {
        if self.class.contains(formula) {
            return Ok(true);
        }
        let (width, deadline) = (formula.width(), self.deadline());
        let mut examples = Sample::dense(Domain::boolean(width));
        while let Some(guess) = self.fit_by(&examples, deadline)? {
            deadline.check()?;
            let Some(example) =
                point_with(&[(true, false), (false, true)], [formula, &guess], width, deadline)?
            else {
                return Ok(true);
            };
            let label = formula.holds(|attribute| example[attribute]).into();
            examples.push(Observation::from(&example).row(), label).expect("the widths agree");
        }
        Ok(false)
    }
}
