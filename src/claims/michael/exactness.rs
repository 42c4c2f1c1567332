//! Whether a reduction is exact on a range of formulas, for every hypothesis and every witness.

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::formulas::Formulas;
use super::small::{
    Labelled, Tally, conflicts, fits, for_eval, for_learn, functions, labelled, learned, rows,
    table,
};
use crate::claims::{Context, Counterexample};
use crate::error::Result;
use crate::logic::{Assignment, Cnf, Formula, MAX_EXACT_WIDTH, Sample, Truth, bits};
use crate::reduce::{SatReduction, Witness};
use crate::sat::{Cadical, Decision, Oracle, Solver, Varisat};

/// The ways to decide a formula that are compared with its truth table.
#[derive(Clone, Copy)]
pub struct Methods {
    /// Whether to try every hypothesis of the class.
    pub brute_force: bool,
    /// The learner, CaDiCaL and varisat get the formulas with at most this many clauses.
    pub solved_clauses: usize,
}

/// All hypotheses of a class, and for each row that is asked about, the set of those that fit it.
struct Hypotheses {
    tables: Vec<u64>,
    formulas: Vec<Formula>,
    fitting: FxHashMap<Labelled, OnceLock<Vec<u64>>>,
}

impl Hypotheses {
    fn of(reduction: &dyn SatReduction, width: usize) -> Result<Self> {
        let (tables, formulas) = functions(reduction.class(), width)?.into_iter().unzip();
        let fitting =
            rows(width, &Truth::ALL).into_iter().map(|row| (row, OnceLock::new())).collect();
        Ok(Self { tables, formulas, fitting })
    }

    fn that_fit(&self, rows: &[Labelled]) -> Vec<u64> {
        let mut left = bits::full(self.tables.len());
        for &row in rows {
            let fitting = self.fitting[&row].get_or_init(|| {
                bits::collect(
                    self.tables.len(),
                    self.tables.iter().positions(|&table| !conflicts(table, row)),
                )
            });
            bits::update(&mut left, fitting, |left, fitting| left & fitting);
        }
        left
    }
}

/// Adds to `tally` a refutation if `reduction` is not exact, and a gap if one example of a witness
/// must be shown as two rows. Marks the unsatisfiable formulas.
pub fn check(
    context: &Context,
    tally: &mut Tally,
    reduction: &dyn SatReduction,
    formulas: &Formulas,
    methods: Methods,
) -> Result<()> {
    let (class, variables) = (reduction.class(), formulas.variables);
    let width = reduction.rows(&formulas.cnf(0))?.width();
    let hypotheses = methods.brute_force.then(|| Hypotheses::of(reduction, width)).transpose()?;
    let assignment = |point: usize| (0..variables).map(|bit| point >> bit & 1 == 1).collect();
    let assignments: Vec<Assignment> = (0..1 << variables).map(assignment).collect();
    tally.sweep(context, &formulas.sets, |tally, &set| {
        let cnf = formulas.cnf(set);
        let sample = reduction.rows(&cnf)?;
        let case = |fault: &str| for_learn(format!("{class}: {fault}"), class, &sample).cnf(&cnf);
        let satisfies = |assignment: &Assignment| cnf.first_falsified(assignment).is_none();
        let satisfiable = assignments.iter().any(satisfies);
        tally.marked += u64::from(!satisfiable);

        if let Some(hypotheses) = &hypotheses {
            let fitting = hypotheses.that_fit(&labelled(&sample));
            tally.cases += hypotheses.formulas.len() as u64;
            tally.require(bits::is_empty(&fitting) != satisfiable, || {
                case("enumeration disagrees with the formula")
            });
            for hypothesis in bits::members(&fitting).map(|index| &hypotheses.formulas[index]) {
                tally.require(satisfies(&reduction.lift(&cnf, hypothesis)), || {
                    case("this hypothesis fits and gives no model").formula(hypothesis.clone())
                });
            }
        }
        for model in assignments.iter().filter(|&model| satisfies(model)) {
            let witness = reduction.witness(&cnf, model);
            tally.check(class.contains(&witness.concept) && supports(&witness, &sample), || {
                case("the witness does not give these rows").formula(witness.concept.clone())
            });
            // The paper's formulas have three different variables in each clause.
            let is_strict = variables == 3 && cnf.clauses().iter().all(|clause| clause.len() == 3);
            if is_strict && tally.gap.is_none() {
                tally.gap = ambiguity(&witness, &sample).map(|case| Box::new(case.cnf(&cnf)));
            }
        }
        if cnf.clauses().len() <= methods.solved_clauses {
            let right = learned(class, &sample, context.deadline)?.map_or(!satisfiable, |h| {
                let fits = width > MAX_EXACT_WIDTH || fits(table(&h, width), &labelled(&sample));
                fits && class.contains(&h) && satisfies(&reduction.lift(&cnf, &h))
            });
            tally.check(right, || case("the learner disagrees with the formula"));
            for solver in [&Cadical as &dyn Solver, &Varisat] {
                tally.check(solves(solver, &cnf, context)? == satisfiable, || {
                    case(&format!("{} disagrees with the truth table", solver.name()))
                });
            }
        }
        Ok(())
    })
}

fn solves(solver: &dyn Solver, cnf: &Cnf, context: &Context) -> Result<bool> {
    Ok(matches!(Oracle::new(solver, context.deadline).decide(cnf)?, Decision::Satisfiable(_)))
}

/// Theorem 5.1(iii): each row masks an example that the concept labels as the row is labelled.
fn supports(Witness { concept, examples }: &Witness, rows: &Sample) -> bool {
    examples.labels() == rows.labels()
        && rows.iter().zip(examples.iter()).all(|((row, label), (example, _))| {
            row.masks(example) && label == concept.holds(|x| example.ones.contains(x)).into()
        })
}

/// Two different rows that the witness pairs with the same example.
fn ambiguity(Witness { concept, examples }: &Witness, rows: &Sample) -> Option<Counterexample> {
    let cells = |sample: &Sample, index| sample.row(index).to_string();
    let [first, second] = (0..rows.len()).array_combinations().find(|&[first, second]| {
        cells(examples, first) == cells(examples, second)
            && cells(rows, first) != cells(rows, second)
    })?;
    let description = format!(
        "the proof's mask sends the example {}|{} to each of these rows with probability 1",
        examples.row(first),
        examples.labels()[first]
    );
    Some(for_eval(description, concept, &rows.select([first, second])))
}
