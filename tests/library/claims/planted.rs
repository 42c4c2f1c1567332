use itertools::iproduct;
use rand::RngExt;

use crate::eval;
use crate::generate::concepts::Concepts;
use crate::generate::sample;
use crate::learn::relevant;
use crate::logic::{Class, Family, Sample, seeded};
use crate::sat::{Deadline, Oracle};

fn fits(formula: &crate::logic::Formula, sample: &Sample) -> bool {
    sample
        .iter()
        .all(|(row, label)| !eval::reference(formula, row, sample.domain()).conflicts_with(label))
}

#[test]
fn a_planted_concept_is_in_its_class_and_fits_its_rows() {
    let sensor = "bernoulli:0.3".parse().unwrap();
    for (class, width, seed) in iproduct!((1..=3).flat_map(Class::all), [0, 1, 7], 0..3) {
        let rng = &mut seeded(seed, 0);
        let concept = sample::concept(class, width, 5, rng);
        assert!(class.contains(&concept) && concept.width() <= width, "{class}: {concept:?}");
        assert!(fits(&concept, &sample::masked(&concept, width, 20, &sensor, rng).unwrap()));
    }
}

#[test]
fn the_repaired_learner_is_complete_on_any_rows() {
    let class = Class::of(Family::TermDnf(2));
    let (concepts, mut without_fit) = (Concepts::of(class, 3).unwrap(), 0);
    for seed in 0..400 {
        let rng = &mut seeded(seed, 0);
        let negative_cells = if seed % 4 == 0 { 3 } else { 2 };
        let mut row = |cells, label| {
            let cells: String =
                (0..3).map(|_| ['0', '1', '*'][rng.random_range(0..cells)]).collect();
            format!("{cells}|{label} ")
        };
        let rows: String =
            (0..8).map(|at| if at < 3 { row(3, 1) } else { row(negative_cells, 0) }).collect();
        let rows: Sample = rows.parse().unwrap();
        let exists = (0..concepts.len()).any(|index| fits(&concepts.formula(index), &rows));
        let answer = relevant::proper(2, &rows, &Oracle::embedded(Deadline::NEVER)).unwrap();
        assert!(answer.map_or(!exists, |h| class.contains(&h) && fits(&h, &rows)), "{rows}");
        without_fit += usize::from(!exists);
    }
    assert!((20..380).contains(&without_fit));
}
