use autodidact::eval;
use autodidact::generate::concepts::Concepts;
use autodidact::generate::sample;
use autodidact::learn::relevant;
use autodidact::logic::{Class, Family, Sample, seeded};
use autodidact::sat::{Deadline, Oracle};
use itertools::iproduct;
use rand::RngExt;

use crate::common::Folder;

fn fits(formula: &autodidact::logic::Formula, sample: &Sample) -> bool {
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

#[test]
fn the_seed_decides_the_sample_and_the_saved_concept_labels_it() {
    let folder = Folder::new();
    let run = |more: &str| {
        folder.run(&format!("gen sample --class dnf --k 2 --n 9 --rows 40 {more}")).exits(0).stdout
    };
    let rows = run("--save-concept c.json");
    assert_eq!(rows, run("--jobs 1"));
    assert_ne!(rows, run("--seed 1"));
    let sample: Sample = rows.parse().unwrap();
    assert_eq!((sample.len(), sample.width()), (40, 9));
    assert!(fits(&serde_json::from_str(&folder.read("c.json")).unwrap(), &sample));
    folder.write("c.txt", "x1 & x2");
    let given =
        folder.run("gen sample --concept c.txt --n 3 --density 1 --rows 1 --sensor relevant");
    assert_eq!(given.exits(0).stdout, "11*|1\n");
}

#[test]
fn a_table_keeps_its_names_and_values() {
    let folder = Folder::new();
    let body = "yes,\"red, dark\",y\nno,green,n\nyes,blue,n\n".repeat(5);
    folder.write("t.csv", format!("class,colour,tall\n{body}"));
    let run = |sensor| folder.run(&format!("gen sample --from t.csv --sensor {sensor}"));
    assert_eq!(run("none").exits(0).stdout, folder.read("t.csv"));
    assert!(run("fixed:1+t").exits(0).stdout.starts_with("class,colour,tall\n?,?,y\n?,?,n\n"));
    run("by-value:0,1").refuses("categorical");
}

#[test]
fn text_that_a_spreadsheet_would_run_is_written_inert_and_reads_back() {
    let body = "yes,\"=SUM(1,2)\",-1\nno,@a,1\nyes,blue,1\n".repeat(5);
    let mask = |table: &str| {
        Folder::new().pipe(table, "gen sample --from - --format csv --sensor none").exits(0).stdout
    };
    let written = mask(&format!("class,=cmd(),sign\n{body}"));
    assert!(
        written.starts_with("class,'=cmd(),sign\nyes,\"'=SUM(1,2)\",-1\nno,'@a,1\n"),
        "{written}"
    );
    assert_eq!(mask(&written), written);
}

#[test]
fn bad_requests_are_refused() {
    let folder = Folder::new();
    folder.pipe("01|1\n0*|1\n", "gen sample --from -").refuses("row 2 has a missing cell");
    folder
        .pipe("01|1\n", "gen sample --from - --sensor relevant")
        .refuses("depends on the concept");
    folder.run("gen sample --class parity --rows 99999999999").refuses("past the limit");
    folder.run("gen sample --class threshold --n 99999999999 --rows 0").refuses("past the limit");
    folder.write("c.txt", "x5").run("gen sample --concept c.txt --n 3").refuses("uses x5");
}
