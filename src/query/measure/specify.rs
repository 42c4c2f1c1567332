//! Specifying queries (Definition 4, as its prose reads), and the two teaching dimensions.

use itertools::Itertools;

use super::cover::{Filter, isolate};
use super::{Bounds, Budget, Effort, Game};
use crate::error::{Error, Undecided};
use crate::logic::{TruthTable, Var, bits};
use crate::query::{ConceptClass, OracleKind, Query, QueryError, Relation};
use crate::sat::{Encoder, Incremental};

/// The conflicts allowed to each SAT call at an effort of 1, and the work that a call is charged.
const CONFLICTS: u64 = 20_000;
const CALL_WORK: usize = 10_000;

/// The most queries that any function needs in a fixed set that leaves at most one concept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Specifying {
    /// That number.
    pub queries: Bounds<usize>,
    /// A function that needs as many as the lower bound.
    pub hardest: TruthTable,
    /// A least set for that function, if one was found.
    pub set: Option<Vec<Query<usize, usize>>>,
}

impl Specifying {
    fn new(class: &ConceptClass, upper: Option<usize>) -> Self {
        let lower = usize::from(class.len() > 1);
        Self { queries: Bounds { lower, upper }, hardest: class.table(0), set: None }
    }

    fn is_settled(&self) -> bool {
        self.queries.exact().is_some() && self.set.is_some()
    }

    /// Returns filters that specify `function`, after raising the lower bound if it needs more.
    fn include(
        &mut self,
        class: &ConceptClass,
        function: impl Fn() -> TruthTable,
        filters: &[Filter],
        query: impl Fn(usize) -> Query<usize, usize>,
        budget: &mut Budget,
    ) -> Result<Vec<usize>, Undecided> {
        loop {
            if let Some(found) = isolate(filters, &class.all(), self.queries.lower, budget)? {
                self.set.get_or_insert_with(|| found.iter().copied().sorted().map(query).collect());
                return Ok(found);
            }
            self.queries.lower += 1;
            (self.hardest, self.set) = (function(), None);
        }
    }

    /// The same with membership queries as the filters.
    fn include_points(
        &mut self,
        class: &ConceptClass,
        function: &TruthTable,
        budget: &mut Budget,
    ) -> Result<Vec<usize>, Undecided> {
        let filter = |point| Filter {
            number: point,
            set: class.column(point),
            value: function.value(point),
        };
        let filters = (0..class.points()).map(filter).collect_vec();
        self.include(class, || function.clone(), &filters, Query::Membership, budget)
    }

    /// Runs `include` on each concept, and closes the bounds if it gets through.
    fn over_class(
        mut self,
        class: &ConceptClass,
        mut include: impl FnMut(&mut Self, usize) -> Result<Vec<usize>, Undecided>,
    ) -> Self {
        if (0..class.len()).all(|concept| self.is_settled() || include(&mut self, concept).is_ok())
        {
            self.queries.upper = Some(self.queries.lower);
        }
        self
    }
}

impl Game<'_> {
    /// The least r such that each concept has r queries that leave only it, whatever it answers.
    pub fn specifying(&self) -> Specifying {
        let has = |relation| self.oracles.deciding(relation).is_some();
        let upper = self.plain_bound().map(|plain| match () {
            () if has(Relation::Equivalence) => plain.min(1),
            () if has(Relation::Subset) && has(Relation::Superset) => plain.min(2),
            () => plain,
        });
        let (class, start) = (self.class, Specifying::new(self.class, upper));
        if self.oracles == OracleKind::Membership.into() {
            return teaching_dimension(class, self.effort);
        }
        let Some(moves) = &self.moves else { return start };
        let mut budget = self.effort.budget(2);
        start.over_class(class, |worst, concept| {
            let confusable = |index| {
                budget.charge(moves.work_of(index)).map(|()| moves.confusable(index, concept))
            };
            let sets: Vec<_> = (0..moves.queries.len()).map(confusable).try_collect()?;
            let filter = |number| Filter { number, set: &sets[number], value: true };
            let filters = (0..sets.len()).map(filter).collect_vec();
            worst.include(
                class,
                || class.table(concept),
                &filters,
                |i| moves.queries[i],
                &mut budget,
            )
        })
    }
}

/// The least d such that each concept is the only one of `class` with its values at some d points.
pub fn teaching_dimension(class: &ConceptClass, effort: Effort) -> Specifying {
    let mut budget = effort.budget(2);
    Specifying::new(class, Some(class.points().min(class.len() - 1)))
        .over_class(class, |worst, concept| {
            worst.include_points(class, &class.table(concept), &mut budget)
        })
}

/// Hegedüs's dimension: the least d such that any function at all has d points at which at most one
/// concept agrees with it. `teaching` is the class's [`teaching_dimension`], where the search starts.
///
/// A SAT solver proposes a function that none of the sets found so far specifies, until there is none.
///
/// # Errors
/// If the solver's proof is rejected.
pub fn extended_teaching_dimension(
    class: &ConceptClass,
    teaching: &Specifying,
    effort: Effort,
) -> Result<Specifying, QueryError> {
    let points = class.points();
    let mut worst = teaching.clone();
    worst.queries.upper = Some(points.min(class.len() - 1));
    let mut budget = effort.budget(2);
    let mut solver = Incremental::certified(points);
    while worst.queries.exact().is_none() && budget.charge(CALL_WORK + 64 * points).is_ok() {
        solver.limit_conflicts(
            CONFLICTS.saturating_mul(effort.factor).try_into().unwrap_or(u32::MAX),
        );
        match solver.solve(&[], effort.deadline) {
            Ok(true) => {
                let model = solver.model(points).0;
                let ones = bits::collect(points, model.iter().positions(|&value| value));
                let function = TruthTable::new(class.attributes(), ones);
                let Ok(set) = worst.include_points(class, &function, &mut budget) else { break };
                solver.add(
                    &set.into_iter().map(|at| Var::from_index(at).lit(!model[at])).collect_vec(),
                );
            }
            Ok(false) => worst.queries.upper = Some(worst.queries.lower),
            Err(Error::Undecided(_)) => break,
            Err(error) => return Err(error.into()),
        }
    }
    Ok(worst)
}
