//! The negative results: Theorems 5.1 to 5.3, and the reductions that refute Corollary 4.8.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};

use super::exactness;
use super::exactness::Methods;
use super::formulas::Formulas;
use super::samples::LearnerUnderTest;
use super::small::{
    Checked, FUNCTIONS, Tally, fits, for_learn, functions, labelled, pick, show, table, tables,
};
use crate::claims::{Context, Counterexample, Finding, randomised};
use crate::error::Result;
use crate::logic::{Cnf, Formula, Lit, Var, seeded};
use crate::reduce::{Parity, SatReduction, Unate};

/// Theorems 5.2 and 5.3.
pub fn theorem(context: &Context, reduction: &dyn SatReduction) -> Checked {
    let (two, three) = pick(context, [(2, 1), (16, 7), (16, 26)]);
    let (range, mut tally) =
        ([Formulas::two(two), Formulas::three(three, context.deadline)?], Tally::default());
    for formulas in &range {
        let methods = Methods { brute_force: true, solved_clauses: usize::MAX };
        exactness::check(context, &mut tally, reduction, formulas, methods)?;
    }
    let note = format!("{} of the formulas are unsatisfiable", tally.marked);
    let range = range.iter().map(|formulas| &formulas.description).join(", and ");
    Ok(tally
        .finding(format!("{range}; every hypothesis and witness, the learner, CaDiCaL and varisat"))
        .note(note))
}

/// A claim of learnability, which falls (unless RP = NP) if all the `reductions` are exact.
pub fn refutation(context: &Context, reductions: &[&dyn SatReduction]) -> Checked {
    let (two, solved_clauses, three) = pick(context, [(2, 1, 1), (16, 3, 3), (16, 16, 7)]);
    let (two, three) = (Formulas::two(two), Formulas::three(three, context.deadline)?);
    let mut finding = Finding::new(
        format!(
            "for {}: every hypothesis and witness on {}; the learner and both solvers on those of up to {solved_clauses} clauses, and on {}",
            reductions.iter().map(|reduction| reduction.class()).join(", "),
            two.description,
            three.description
        ),
        0,
    );
    for &reduction in reductions {
        let (class, mut tally) = (reduction.class(), Tally::default());
        exactness::check(
            context,
            &mut tally,
            reduction,
            &two,
            Methods { brute_force: true, solved_clauses },
        )?;
        let methods = Methods { brute_force: false, solved_clauses: usize::MAX };
        exactness::check(context, &mut tally, reduction, &three, methods)?;
        finding.cases += tally.cases;
        if let Some(fault) = tally.refutation {
            finding.refutations.clear();
            let (description, rows) = (fault.description, fault.rows.join(" "));
            return Ok(finding
                .note(format!("an inexact reduction shows nothing: {description}, on {rows}")));
        }
        finding = finding
            .refuted_by([contradiction(reduction)?])
            .note(format!("{class} has a fit iff the formula is satisfiable"));
    }
    Ok(finding)
}

/// The rows of (v) ∧ (¬v), the smallest on which a learner has to notice unsatisfiability.
fn contradiction(reduction: &dyn SatReduction) -> Result<Counterexample> {
    let cnf = Cnf::new(1, [0, 1].map(|code| [Lit::from_code(code)]).into_iter().collect());
    let (class, sample) = (reduction.class(), reduction.rows(&cnf)?);
    let (tables, rows) = (tables(class, sample.width())?, labelled(&sample));
    let description = format!(
        "a proper learner of {class} would decide satisfiability: {} of its {} functions fit the rows of this unsatisfiable formula",
        tables.iter().filter(|&&table| fits(table, &rows)).count(),
        tables.len()
    );
    Ok(for_learn(description, class, &sample).cnf(&cnf))
}

/// The abstract's claim, which falls if the class of `reduction` is read-once and hard.
pub fn read_once_classes(context: &Context, reduction: &dyn SatReduction) -> Checked {
    let (width, class) = (4, reduction.class());
    let (members, read_once) = (tables(class, width)?, read_once_functions(width));
    let outside = members.iter().filter(|table| !read_once.contains(table)).count();
    let mut finding = refutation(context, &[reduction])?;
    finding.cases += members.len() as u64;
    if outside > 0 {
        finding.refutations.clear();
    }
    let inside = members.len() - outside;
    Ok(finding.note(format!(
        "{inside} of the {} functions of {class} at n = {width} are read-once",
        members.len()
    )))
}

/// The functions with a formula of `&`, `|` and `!` in which no attribute occurs twice.
fn read_once_functions(width: usize) -> BTreeSet<u64> {
    let all = table(&Formula::constant(true), width);
    // Entry s has the functions that use exactly the set s of attributes.
    let mut on = vec![vec![0, all]];
    for set in 1usize..1 << width {
        let mut found = Vec::new();
        if set.is_power_of_two() {
            found.push(table(
                &Formula::dnf([[Var::from_index(set.ilog2() as usize).positive()]]),
                width,
            ));
        }
        for part in (1..set).filter(|part| part & !set == 0) {
            found.extend(iproduct!(&on[part], &on[set ^ part]).map(|(left, right)| left & right));
        }
        on.push(found.into_iter().flat_map(|table| [table, table ^ all]).unique().collect());
    }
    on.into_iter().flatten().collect()
}

/// Theorem 5.1, around `learner` and around one that guesses.
pub fn wrapper(context: &Context, learner: LearnerUnderTest) -> Checked {
    let (clauses, trials) = pick(context, [(2, 3), (3, 6), (5, 12)]);
    let (formulas, mut tally) = (Formulas::two(clauses), Tally::default());
    for reduction in [&Parity as &dyn SatReduction, &Unate::MonotoneDecisionList] {
        let (class, hypotheses) = (reduction.class(), functions(reduction.class(), 4)?);
        tally.sweep(context, &formulas.sets, |tally, &set| {
            let (cnf, mut rng) = (formulas.cnf(set), seeded(context.seed, set.into()));
            let case = |fault: &str| {
                Counterexample::new(format!("around a learner of {class}, {fault}")).cnf(&cnf)
            };
            let mut found = 0;
            for trial in 0..trials {
                let learned = randomised::solve(&cnf, reduction, &mut rng, |mut rows| {
                    let enough = rows.guarantee().sample_size(class, rows.width());
                    learner(class, &rows.draw(enough as usize), context.deadline)
                })?;
                let guess = hypotheses[(set as usize + trial) % hypotheses.len()].1.clone();
                let guessed = randomised::solve(&cnf, reduction, &mut rng, |_| Ok(Some(guess)))?;
                found += usize::from(learned.is_some());
                for model in [learned, guessed] {
                    tally.check(
                        model.is_none_or(|model| cnf.first_falsified(&model).is_none()),
                        || case("a wrong model is accepted"),
                    );
                }
            }
            let satisfiable = table(&Formula::Cnf { clauses: cnf.clauses().clone() }, 2) != 0;
            tally.require(!satisfiable || 3 * found >= 2 * trials, || {
                case(&format!("only {found} of {trials} runs find a model"))
            });
            Ok(())
        })?;
    }
    // The proof's step size(c) ≤ log|C|, on every class of functions of one attribute.
    for class in functions(FUNCTIONS, 1)?.into_iter().map(|(_, concept)| concept).powerset().skip(1)
    {
        let (bits, size) =
            ((class.len() as f64).log2(), class.iter().map(Formula::size).max().unwrap_or(0));
        tally.cases += 1;
        tally.gap_if(size as f64 > bits, || {
            Counterexample::new(format!(
                "the class {{{}}} has log|C| = {bits} and a concept of size {size}, so the proof's time limit can cut a learner short",
                class.iter().map(show).join(", ")
            ))
        });
    }
    Ok(tally.finding(format!(
        "{}, with both reductions and {trials} runs each of a complete learner and a guess",
        formulas.description
    )))
}

#[cfg(test)]
mod tests {
    use super::super::small::{learned, verdict};
    use super::*;
    use crate::claims::Verdict::{Holds, Refuted};
    use crate::class::Class;
    use crate::logic::{Assignment, Sample};
    use crate::reduce::{ReadOnce, Witness};

    #[derive(Clone, Copy)]
    enum Fault {
        DropsRow,
        FlipsModel,
        WrongWitness,
    }

    struct Broken<'a>(&'a dyn SatReduction, Fault);

    impl SatReduction for Broken<'_> {
        fn class(&self) -> Class {
            self.0.class()
        }

        fn rows(&self, cnf: &Cnf) -> Result<Sample> {
            let mut rows = self.0.rows(cnf)?;
            if let (Fault::DropsRow, Some(last)) = (self.1, rows.labels_mut().last_mut()) {
                *last = crate::logic::Truth::Star;
            }
            Ok(rows)
        }

        fn lift(&self, cnf: &Cnf, hypothesis: &Formula) -> Assignment {
            let flip = matches!(self.1, Fault::FlipsModel);
            self.0.lift(cnf, hypothesis).0.into_iter().map(|value| value ^ flip).collect()
        }

        fn witness(&self, cnf: &Cnf, model: &Assignment) -> Witness {
            let flip = matches!(self.1, Fault::WrongWitness);
            self.0.witness(cnf, &model.0.iter().map(|value| value ^ flip).collect())
        }
    }

    #[test]
    fn a_broken_reduction_changes_the_verdict() {
        for fault in [Fault::DropsRow, Fault::FlipsModel, Fault::WrongWitness] {
            assert_eq!(verdict(|c| theorem(c, &Broken(&Parity, fault))), Refuted);
            assert_eq!(verdict(|c| refutation(c, &[&Broken(&Unate::Threshold, fault)])), Holds);
        }
        let list = Broken(&Unate::MonotoneDecisionList, Fault::DropsRow);
        assert_eq!(verdict(|c| theorem(c, &list)), Refuted);
        assert_eq!(verdict(|c| read_once_classes(c, &list)), Holds);
        let read_once = ReadOnce::dnf(2).unwrap();
        assert_eq!(verdict(|c| refutation(c, &[&Broken(&read_once, Fault::FlipsModel)])), Holds);
    }

    #[test]
    fn a_hard_class_that_is_not_read_once_refutes_nothing() {
        assert_eq!(verdict(|c| read_once_classes(c, &Parity)), Holds);
        assert_eq!(read_once_functions(2).len(), 14);
    }

    #[test]
    fn a_learner_that_reads_one_row_misses_models() {
        let hasty: LearnerUnderTest =
            |class, sample, deadline| learned(class, &sample.select([0]), deadline);
        assert_eq!(verdict(|c| wrapper(c, hasty)), Refuted);
    }
}
