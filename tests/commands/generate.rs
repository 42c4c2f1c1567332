//! `gen sample` and `enumerate`.

use autodidact::logic::{Class, Sample};
use itertools::Itertools;

use crate::common::Folder;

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
    assert!(folder.pipe(&rows, "eval c.json -").exits(0).stderr.contains(" 0 conflicts"));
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

fn masked_by(masks: &[(&str, &str, &str)]) -> crate::common::Run {
    let line = |(example, observation, p): &(&str, &str, &str)| {
        format!(r#"{{"example": "{example}", "observation": "{observation}", "probability": {p}}}"#)
    };
    let json =
        format!("{{\"version\": 1, \"masks\": [\n{}\n]}}", masks.iter().map(line).join(",\n"));
    Folder::new().write("s.json", json).pipe("01|1\n10|0\n", "gen sample --from - --sensor s.json")
}

#[test]
fn a_sensor_file_is_read_exactly() {
    let tenths = [("01|1", "0*|1", "0.1"), ("01|1", "0*|1", "0.2"), ("01|1", "0*|1", "\"7/10\"")];
    assert_eq!(masked_by(&tenths).exits(0).stdout, "0*|1\n10|0\n");
}

#[test]
fn a_faulty_sensor_is_refused_with_its_cause() {
    masked_by(&[("01|1", "0*|1", "0.9")]).refuses("example 01|1: the probabilities sum to 9/10");
    masked_by(&[("01|1", "1*|1", "1")]).refuses("changes a value");
    masked_by(&[("01|1", "01|0", "1")]).refuses("s.json:");
    masked_by(&[("0*|1", "0*|1", "1")]).refuses("must be complete");
    masked_by(&[("01|1", "0|1", "1")]).refuses("has 1 attributes");
    masked_by(&[("011|1", "0**|1", "1")]).refuses("has 3 attributes");
    masked_by(&[("", "", "1")]).refuses("no label");
    masked_by(&[("01|1", "0*|1", "-1")]).refuses("not a probability");
    let with =
        |sensor| Folder::new().run(&format!("gen sample --class parity --n 3 --sensor {sensor}"));
    with("independent:1.5").refuses("not a probability");
    with("patterns:1=0.5,2=0.6").refuses("sum to 11/10");
    with("fixed:4").refuses("has 4 attributes");
    with("blur").refuses("independent:P");
}

#[test]
fn the_command_lists_counts_and_refuses() {
    let folder = Folder::new();
    let run = |options: &str| folder.run(&format!("enumerate --class {options}"));
    assert_eq!(run("parity --n 2").exits(0).stdout, "0000  0\n0101  x1\n0011  x2\n0110  x1 ^ x2\n");
    assert_eq!(run("threshold --n 3 --count --json").exits(0).record()["functions"], 104);
    run("function --n 5").refuses("has 4294967296 functions, past the limit");
    run("threshold --n 5 --limit 90000").refuses("has 94572 functions");
    run("cnf --k 2 --n 4 --limit 4169").refuses("at least 4170");
    for class in Class::all(2) {
        let k = class.family.k().map_or(String::new(), |k| format!("--k {k}"));
        run(&format!("{} {k} --n 4000000000", class.name())).refuses("at least 2^12");
    }
}
