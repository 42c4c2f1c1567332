//! `autodidact learn` as users run it.

use serde_json::json;

use crate::common::Folder;

const ROWS: &str = "1*0|1\n110|1\n0*0|0\n111|0\n***|*\n";
const XOR: &str = "00|0\n**|1\n01|1\n10|1\n11|0\n";

#[test]
fn a_hypothesis_comes_with_its_score() {
    let run = Folder::new().pipe(ROWS, "learn - --class conjunction --minimal --json").exits(0);
    let record = run.record();
    assert_eq!(record["status"], "consistent");
    assert_eq!(record["hypothesis"], json!({"type": "dnf", "terms": [[1, -3]]}));
    let counts = ["size", "conflicts", "abstentions", "correct"].map(|field| &record[field]);
    assert_eq!(counts, [2, 0, 0, 4].map(|count| json!(count)).each_ref());
    assert_eq!(record["minimal"], true);
    let text = Folder::new().pipe(ROWS, "learn - --class conjunction").exits(0).stdout;
    assert!(text.contains("x1 & !x3") && text.contains("0 conflicts"), "{text}");
}

#[test]
fn none_is_an_answer_and_numbers_its_rows_from_1() {
    let folder = Folder::new();
    let record =
        folder.pipe(XOR, "learn - --class threshold --json --out h.json").exits(0).record();
    assert_eq!((&record["status"], &record["clash"]), (&json!("none"), &json!([1, 3, 4, 5])));
    assert!(record["hypothesis"].is_null() && !folder.path("h.json").exists());
}

#[test]
fn a_missing_colour_is_one_of_the_colours() {
    let folder = Folder::new();
    folder.write("colours.csv", "colour,label\n?,1\nr,0\ng,0\nb,0\n");
    for class in ["monotone-disjunction", "parity", "threshold", "decision-list", "function"] {
        let record = folder.run(&format!("learn colours.csv --class {class} --json")).record();
        assert_eq!(record["clash"], json!([1, 2, 3, 4]), "{class}");
    }
}

#[test]
fn the_saved_hypothesis_is_the_one_shown() {
    let folder = Folder::new();
    let record = folder.pipe(ROWS, "learn - --class decision-list --json --out h.json").record();
    let saved: serde_json::Value = serde_json::from_str(&folder.read("h.json")).unwrap();
    assert_eq!(saved["rules"], record["hypothesis"]["rules"]);
    let run = folder.pipe(ROWS, "learn - --class conjunction --out nowhere/h.json");
    assert!(run.stdout.contains("x1 & !x3"));
    run.refuses("nowhere/h.json");
    folder
        .write("rows.obs", ROWS)
        .run("learn rows.obs --class parity -o rows.obs")
        .refuses("input");
    assert_eq!(folder.read("rows.obs"), ROWS);
}

#[test]
fn a_named_learner_that_finds_nothing_does_not_say_none() {
    let folder = Folder::new();
    let winnow = "learn - --class threshold --learner winnow --json";
    assert_eq!(folder.pipe(ROWS, winnow).exits(0).record()["status"], "consistent");
    assert_eq!(folder.pipe(XOR, winnow).exits(3).record()["status"], "unknown");
    folder.pipe(ROWS, "learn - --class parity --learner winnow").refuses("threshold");
    folder.pipe(ROWS, "learn - --class parity --learner magic").refuses("winnow");
}

#[test]
fn theorem_6_1_has_an_improper_and_a_proper_learner() {
    let rows = "11*|1\n0*1|1\n*11|1\n000|0\n010|0\n100|0\n101|0\n";
    let terms = |learner: &str| {
        let command = format!("learn - --class term-dnf --k 2 --learner {learner} --json");
        let record = Folder::new().pipe(rows, &command).exits(0).record();
        record["hypothesis"]["terms"].as_array().unwrap().len()
    };
    assert_eq!(terms("relevant"), 3);
    assert!(terms("relevant-proper") <= 2);
}

#[test]
fn out_of_time_is_unknown() {
    let command = "learn - --class term-dnf --k 2 --timeout 0.000000001 --json";
    assert_eq!(Folder::new().pipe(XOR, command).exits(3).record()["status"], "unknown");
}

#[test]
fn guarantees_are_reported() {
    let command = "learn - --class monotone-conjunction --holdout 0.5 --epsilon 0.1 --json";
    let record = Folder::new().pipe(&"10|1\n01|0\n".repeat(200), command).exits(0).record();
    assert_eq!((&record["correct"], &record["holdout"]["correct"]), (&json!(200), &json!(200)));
    // √(ln 20 / 400), and (ln 5 + ln 20) / 0.1 rounded up.
    assert!((record["holdout"]["conflict_rate_bound"].as_f64().unwrap() - 0.0865).abs() < 1e-4);
    assert_eq!(record["sample_size"], 47.0);
}

#[test]
fn bad_usage_names_its_cause() {
    let folder = Folder::new();
    folder.pipe(ROWS, "learn - --class dnf").refuses("--k");
    folder.pipe(ROWS, "learn - --class parity --any --minimal").refuses("--minimal");
    folder.pipe(ROWS, "learn - --class parity --epsilon 2").refuses("epsilon");
    folder.pipe(ROWS, "learn - --class parity --holdout 7").refuses("held out");
    folder.pipe("01\n10\n", "learn - --class parity").refuses("no row has a label");
}
