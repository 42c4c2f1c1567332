//! The calls at the crate's root, from files and from memory.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde_json::json;

use super::common::formulas::{UNSAT, cnf, pigeonhole};
use crate::class::{Class, Family};
use crate::formats::Input;
use crate::formats::table::{Model, Table};
use crate::jobs::{EvalOptions, Given, Reading};
use crate::logic::{Cnf, Hypothesis, Sample};
use crate::run::Deadline;
use crate::tests::common::Folder;

const CLASS: Class = Class::of(Family::Conjunction);
const TABLE: &str = "colour,big,eat\nred,y,yes\nred,n,yes\ngreen,y,no\nblue,n,no\nred,?,?\n";

#[test]
fn a_file_its_text_and_its_value_give_the_same_result() {
    let folder = Folder::new();
    folder.write("f.cnf", UNSAT);
    let options =
        crate::verify::Options { certificates: Some(folder.path("c")), ..Default::default() };
    let givens: [Given<Cnf>; 3] =
        [folder.path("f.cnf").into(), Input::text("g.cnf", UNSAT).into(), cnf(UNSAT).into()];
    for formula in givens {
        let report = json!(crate::verify(formula.clone(), &options, Deadline::NEVER).unwrap());
        assert_eq!((&report["status"], &report["certified"]), (&json!("unsat"), &json!(true)));
        assert_eq!(
            crate::reduce(formula, "parity", &Default::default(), Deadline::NEVER).unwrap().len(),
            6
        );
    }
    assert_eq!(
        crate::recheck(folder.path("c"), Deadline::NEVER)
            .unwrap()
            .iter()
            .filter(|found| found.certified)
            .count(),
        3
    );
}

#[test]
fn a_learned_rule_evaluates_and_fills_other_rows() {
    let table = || Input::text("t.csv", TABLE);
    let learned = crate::learn(table(), CLASS, &Default::default(), Deadline::NEVER).unwrap();
    assert_eq!(json!(learned)["text"], "colour=red");
    let options = EvalOptions { explain: true, ..Default::default() };
    let by_name =
        crate::evaluate(learned.model().unwrap(), table(), &options, Deadline::NEVER).unwrap();
    let in_memory =
        crate::evaluate(learned.model().unwrap(), learned.data.clone(), &options, Deadline::NEVER)
            .unwrap();
    assert_eq!(by_name, in_memory);
    assert_eq!(json!(by_name.values), json!(["1", "1", "0", "0", "1"]));
    let mut filled = Vec::new();
    crate::fill(
        learned.model().unwrap(),
        table(),
        &mut filled,
        &Default::default(),
        Deadline::NEVER,
    )
    .unwrap();
    assert!(filled.ends_with(b"red,?,yes\n"));
}

#[test]
fn rows_in_memory_are_matched_by_name_or_refused() {
    let learned =
        crate::learn(Input::text("t.csv", TABLE), CLASS, &Default::default(), Deadline::NEVER)
            .unwrap();
    let values = |formula: Given<Model<Hypothesis>>, rows: Given<Table>| {
        crate::evaluate(formula, rows, &Default::default(), Deadline::NEVER)
            .map(|found| json!(found.values))
            .ok()
    };
    let load = |text| Reading::default().load(Input::text("o.csv", text), Deadline::NEVER).unwrap();
    let (rule, other) = (
        || learned.model().unwrap().into(),
        load("big,colour,eat\nn,red,yes\ny,green,no\ny,blue,no\nn,?,no\n"),
    );
    assert_eq!(values(rule(), other.clone().into()), Some(json!(["1", "0", "0", "*"])));
    assert_eq!(values(rule(), other.sample.into()), None);
    assert_eq!(values(rule(), load("big,eat\nn,yes\ny,no\n").into()), None);
    let rows = |text: &str| text.parse::<Sample>().unwrap().into();
    let declared = || Input::text("f.cnf", "p cnf 2 1\n1 0\n").into();
    assert_eq!(
        ["1", "10", "100"].map(|row| values(declared(), rows(row))),
        [None, Some(json!(["1"])), None]
    );
}

#[test]
fn a_flag_cancels_a_search_from_another_thread() {
    static STOP: AtomicBool = AtomicBool::new(false);
    let rows =
        crate::reduce(pigeonhole(15, 14).unwrap(), "parity", &Default::default(), Deadline::NEVER)
            .unwrap();
    std::thread::spawn(|| {
        std::thread::sleep(Duration::from_millis(50));
        STOP.store(true, Relaxed);
    });
    let found = crate::learn(
        rows,
        Class::of(Family::Parity),
        &Default::default(),
        Deadline::NEVER.cancelled_by(&STOP),
    )
    .unwrap();
    assert_eq!((found.status, found.reason.as_deref()), ("unknown", Some("cancelled")));
}

#[test]
fn errors_name_options_and_no_flags() {
    let three = Input::text("t.csv", "a,class\n1,x\n0,y\n1,z\n");
    let error =
        crate::learn(three, CLASS, &Default::default(), Deadline::NEVER).unwrap_err().to_string();
    assert!(error.contains("the option `positive`") && !error.contains("--"), "{error}");
}
