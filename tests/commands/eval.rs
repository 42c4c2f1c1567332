//! `eval` and `bench` as a user runs them.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use autodidact::logic::{Cnf, Formula, Lit, Var};
use itertools::Itertools;
use serde_json::json;

use crate::common::Folder;

const MODEL: &str = "c 1 Tls\nc 2 Crypto\nc 3 Tiny\np cnf 3 2\n-1 2 0\n-2 -3 0\n";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("m.cnf", MODEL);
    folder
}

#[test]
fn every_row_format_gives_the_same_values() {
    let folder = folder();
    folder
        .write("r.obs", "1*1\n00*\n1**\n")
        .write("r.sparse", "p sparse 1 3\n1 2* 3\n3*\n1 2* 3*\n")
        .write("r.cubes", "a 1 3 0\n-1 -2\n1 0\n")
        .write("r.csv", "Tiny,Tls,Crypto\ny,y,?\n?,n,n\n?,y,?\n");
    for rows in ["r.obs", "r.sparse", "r.cubes", "r.csv"] {
        for options in ["", "--method solver", "--certify"] {
            assert_eq!(
                folder.run(&format!("eval m.cnf {rows} {options}")).exits(0).stdout,
                "0\n1\n*\n"
            );
        }
    }
    let kleene = folder.run("eval m.cnf r.obs --method kleene").exits(0);
    assert_eq!(kleene.stdout, "*\n1\n*\n");
    assert!(kleene.stderr.contains("inexact"));
}

#[test]
fn explanations_use_names() {
    let folder = folder();
    let run = folder.pipe("1*1\n1**\n", "eval m.cnf - --explain --implied").exits(0);
    let (first, second) = run.stdout.lines().collect_tuple().unwrap();
    assert_eq!(first, "0\tbecause Tls & Tiny");
    assert!(second.ends_with("\t1 on Crypto & !Tiny\timplies Crypto & !Tiny"), "{second}");
    let record = folder.pipe("*0*\n", "eval m.cnf - --implied --certify --json").record();
    let implied = json!([{"literal": -1, "name": "Tls"}]);
    assert_eq!(record, json!({"row": 1, "value": "*", "certified": true, "implied": implied}));
    folder.write("no.cnf", "p cnf 2 2\n2 0\n-2 0\n");
    assert_eq!(
        folder.pipe("1*\n", "eval no.cnf - --explain").stdout,
        "0\tfalse whatever is observed\n"
    );
}

#[test]
fn labelled_rows_get_a_summary() {
    let rows = "1*1|1\n00*|1\n1**|0\n000\n";
    let run = folder().pipe(rows, "eval m.cnf -").exits(0);
    assert_eq!(run.stderr, "3 labelled rows: 1 conflict, 1 abstention, 1 correct\n");
    let summary = folder().pipe(rows, "eval m.cnf - --json").records().pop().unwrap();
    assert_eq!((&summary["kind"], &summary["conflicts"]), (&json!("summary"), &json!(1)));
}

#[test]
fn bad_input_is_refused_after_the_rows_before_it() {
    let folder = folder();
    let run = folder.pipe("000\n00\n", "eval m.cnf -");
    assert_eq!(run.stdout, "1\n");
    run.refuses("-:2: the row has 2 attributes where 3");
    folder.pipe("4 0\n", "eval m.cnf - --format cubes").refuses("-:1: there is no variable 4");
    folder.pipe("Tls,Huge\n1,0\n", "eval m.cnf - --format csv").refuses("Huge");
    folder.write("f.txt", "x1 | x3").write("named.txt", "a | b");
    assert_eq!(folder.pipe("0010\n", "eval f.txt -").stdout, "1\n");
    folder.pipe("00\n", "eval f.txt -").refuses("at least 3");
    folder.pipe("00\n", "eval named.txt -").refuses("uses names");
    folder.write("deep.txt", format!("{}x1{}", "!(x2 & ".repeat(100_000), ")".repeat(100_000)));
    folder.pipe("00\n", "eval deep.txt -").refuses("limit");
}

#[test]
fn a_row_is_answered_while_the_pipe_stays_open() {
    let folder = folder();
    for jobs in [1, 2] {
        let mut command = folder.command(&format!("eval m.cnf - --jobs {jobs}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for (row, value) in [("1*1", "0"), ("00*", "1")] {
            writeln!(child.stdin.as_ref().unwrap(), "{row}").unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), value);
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn output_is_the_same_at_any_number_of_threads() {
    let folder = Folder::new();
    folder.shell("autodidact gen cnf planted -n 40 -m 160 --json > f.json && autodidact gen sample --concept f.json --n 40 --rows 3000 --sensor independent:0.9,1 > r.obs && head -300 r.obs > few.obs").exits(0);
    let expected = folder.run("eval f.json r.obs --method solver -j 1").exits(0).stdout;
    assert!(expected.matches('0').count() > 100 && expected.matches('*').count() > 100);
    assert_eq!(folder.run("eval f.json r.obs -j 3").stdout, expected);
    assert_eq!(folder.pipe(&folder.read("r.obs"), "eval f.json - -j 2").stdout, expected);
    let explained =
        |jobs| folder.run(&format!("eval f.json few.obs --explain -j {jobs}")).exits(0).stdout;
    assert_eq!(explained(1), explained(3));
}

#[test]
fn a_row_out_of_time_spoils_no_other() {
    // x1 switches off 15 pigeons in 14 holes.
    let mut cnf = Cnf::new(1, Default::default());
    let off = Var::from_index(0).positive();
    let sits: Vec<Vec<Lit>> =
        (0..15).map(|_| (0..14).map(|_| cnf.push_variable().positive()).collect()).collect();
    sits.iter().for_each(|pigeon| cnf.push(pigeon.iter().copied().chain([off])));
    for [a, b] in sits.iter().array_combinations() {
        a.iter().zip(b).for_each(|(&a, &b)| cnf.push([!a, !b]));
    }
    let folder = Folder::new();
    folder.write("f.json", json!(Formula::Cnf { clauses: cnf.into_clauses() }).to_string());
    for easy_rows in [1, 100] {
        folder.write("r.cubes", format!("-1 0\n{}", "1 0\n".repeat(easy_rows)));
        let run = folder.run("eval f.json r.cubes --timeout 0.5").exits(3);
        assert_eq!(run.stdout, format!("?\n{}", "*\n".repeat(easy_rows)));
    }
}

#[test]
fn a_saved_hypothesis_fills_another_table() {
    let folder = Folder::new();
    folder.write(
        "old.csv",
        format!("colour,big,eat\n{}", "red,y,yes\nred,n,yes\ngreen,y,no\nblue,n,no\n".repeat(3)),
    );
    folder.run("fit old.csv --class conjunction --out rule.json").exits(0);
    folder.write("new.csv", "eat,big,colour\n?,n,red\n?,y,?\nyes,y,blue\n");
    assert_eq!(folder.run("eval rule.json new.csv").exits(0).stdout, "1\n*\n0\n");
    let run = folder.run("eval rule.json new.csv --fill new.csv").exits(0);
    assert_eq!(folder.read("new.csv"), "eat,big,colour\nyes,n,red\n?,y,?\nyes,y,blue\n");
    assert!(run.stderr.contains("filled 1 of 2 missing targets"));
}

#[test]
fn bench_measures_each_method_and_goes_on_after_a_bad_file() {
    let folder = folder();
    let run = folder
        .run("bench none.cnf m.cnf --mask-rates 0,0.5 --rows 500 --json --plot p.svg")
        .exits(2);
    let lines = run.records();
    assert_eq!((&lines[0]["kind"], &lines[0]["file"]), (&json!("error"), &json!("none.cnf")));
    let wrong = lines[1..]
        .iter()
        .map(|line| (line["method"].as_str().unwrap(), line["false_stars"] != 0))
        .collect_vec();
    assert_eq!(
        wrong[2..],
        [("kleene", false), ("auto", false), ("solver", false), ("kleene", true)]
    );
    assert!(folder.read("p.svg").contains("m.cnf: time"));
    assert!(folder.run("bench m.cnf --rows 50").exits(0).stdout.contains("speed-up"));
    folder.run("bench m.cnf --rows 99999999999").refuses("past the limit");
}
