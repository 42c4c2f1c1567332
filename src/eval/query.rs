//! Questions about one row, put to an incremental solver.

use super::tally::candidates;
use crate::error::Result;
use crate::logic::{Assignment, Domain, Formula, Lit, Row, Truth, Var};
use crate::run::Deadline;
use crate::sat::{Encoder, Incremental};

/// A formula's clauses in a solver, which takes the cells of a row as assumptions.
pub(super) struct Query<'a> {
    domain: &'a Domain,
    /// The attributes that matter, in order. Attribute `attributes[i]` is the solver's variable `i`.
    attributes: Vec<Var>,
    solver: Incremental,
    /// The literal that equals the formula.
    output: Lit,
    /// For each category that matters, its index and the literal that makes exactly one value hold.
    guards: Vec<(usize, Lit)>,
}

/// Adds clauses that bind only while a literal is assumed.
struct Conditional<'a>(&'a mut Incremental, Lit);

impl Encoder for Conditional<'_> {
    fn fresh(&mut self) -> Lit {
        self.0.fresh()
    }

    fn add(&mut self, clause: &[Lit]) {
        self.0.add(&[clause, &[!self.1]].concat());
    }
}

impl<'a> Query<'a> {
    /// `start` is [`Incremental::new`] or [`Incremental::certified`].
    pub fn new(formula: &Formula, domain: &'a Domain, start: fn(usize) -> Incremental) -> Self {
        let mut attributes: Vec<Var> = formula.literals().iter().map(|lit| lit.var()).collect();
        attributes.sort_unstable();
        let cells = |category: usize| domain.categories()[category].clone().map(Var::from_index);
        let categories: Vec<usize> = (0..domain.categories().len())
            .filter(|&category| cells(category).any(|cell| attributes.binary_search(&cell).is_ok()))
            .collect();
        let mut chains: Vec<_> =
            attributes.iter().filter_map(|&cut| domain.chain_of(cut)).collect();
        chains.dedup();
        attributes.extend(categories.iter().copied().flat_map(cells));
        attributes.extend(chains.iter().cloned().flatten().map(Var::from_index));
        attributes.sort_unstable();
        attributes.dedup();

        let mut solver = start(attributes.len());
        let input = |attribute| variable(&attributes, attribute).positive();
        let output = solver.formula(formula, &input);
        for cut in chains.into_iter().flat_map(|chain| chain.skip(1)) {
            solver.add(&[input(Var::from_index(cut - 1)), !input(Var::from_index(cut))]);
        }
        let guard = |&category: &usize| {
            let guard = solver.fresh();
            Conditional(&mut solver, guard)
                .exactly_one(&cells(category).map(input).collect::<Vec<_>>());
            (category, guard)
        };
        let guards = categories.iter().map(guard).collect();
        Var::all(attributes.len()).chain([output.var()]).for_each(|var| solver.freeze(var));
        Self { domain, attributes, solver, output, guards }
    }

    /// The exact value on `row`.
    pub fn value(&mut self, row: Row<'_>, deadline: Deadline) -> Result<Truth> {
        if !self.reaches(row, true, None, deadline)? {
            return Ok(Truth::Zero);
        }
        Ok(Truth::from_reach(self.reaches(row, false, None, deadline)?, true))
    }

    /// Whether some completion of `row`, in which `also` holds, gives `value`.
    pub fn reaches(
        &mut self,
        row: Row<'_>,
        value: bool,
        also: Option<Lit>,
        deadline: Deadline,
    ) -> Result<bool> {
        let mut assumptions = vec![self.output.negate_if(!value)];
        assumptions.extend(also.map(|lit| self.inner(lit)));
        let cells = Var::all(self.attributes.len()).zip(&self.attributes);
        assumptions.extend(cells.filter_map(|(var, &cell)| Some(var.lit(row.get(cell).known()?))));
        for &(category, guard) in &self.guards {
            let category = self.domain.categories()[category].clone();
            if candidates(row, category.clone()).next().is_some() {
                assumptions.push(guard);
            } else {
                let masked =
                    category.map(Var::from_index).filter(|&cell| row.masked.contains(cell));
                assumptions.extend(masked.map(|cell| self.inner(cell.lit(false))));
            }
        }
        self.solver.solve(&assumptions, deadline)
    }

    /// Moves `example` to a model near it, if `row` has a completion that is one.
    pub fn approach(
        &mut self,
        example: &mut Assignment,
        row: Row<'_>,
        deadline: Deadline,
    ) -> Result<()> {
        for (var, &cell) in Var::all(self.attributes.len()).zip(&self.attributes) {
            self.solver.prefer(var.lit(example[cell]));
        }
        if self.reaches(row, true, None, deadline)? {
            for (var, value) in Var::all(self.attributes.len()).zip(&self.attributes) {
                example.0[value.index()] = self.solver.value(var.positive());
            }
        }
        Ok(())
    }

    /// Whether the completion that was just found sets `attribute`.
    pub fn is_one(&mut self, attribute: Var) -> bool {
        self.attributes.binary_search(&attribute).is_ok()
            && self.solver.value(self.inner(attribute.positive()))
    }

    /// Whether the shown `cell` had a part in the "no" that was just given.
    pub fn needed(&mut self, cell: Lit) -> bool {
        self.solver.failed(self.inner(cell))
    }

    /// Makes the solver try `lit` before its negation.
    pub fn prefer(&mut self, lit: Lit) {
        self.solver.prefer(self.inner(lit));
    }

    /// The solver's literal for a literal of an attribute that matters.
    fn inner(&self, lit: Lit) -> Lit {
        variable(&self.attributes, lit.var()).lit(lit.is_positive())
    }
}

fn variable(attributes: &[Var], attribute: Var) -> Var {
    Var::from_index(attributes.partition_point(|&other| other < attribute))
}
