use std::process::Stdio;

use serde_json::json;

use crate::common::Folder;
use crate::{SAT, UNSAT, folder, pigeons};

#[test]
fn json_has_the_promised_fields() {
    let records =
        folder().pipe("p cnf 2 2\n1 0\n-2 0\n", "verify - unsat.cnf --json").exits(0).records();
    let fields = |index: usize| {
        ["file", "variables", "clauses", "status", "verdict", "certified"]
            .map(|name| records[index][name].clone())
    };
    assert_eq!(json!(fields(0)), json!(["-", 2, 2, "sat", "agree", true]));
    assert_eq!(json!(fields(1)), json!(["unsat.cnf", 2, 4, "unsat", "agree", true]));
    assert_eq!(
        records[0]["reductions"][0],
        json!({"name": "parity", "consistent": true, "assignment": [1, -2]})
    );
    assert_eq!(
        records[1]["reductions"][1],
        json!({"name": "monotone-decision-list", "consistent": false, "assignment": null})
    );
}

#[test]
fn a_bad_file_does_not_stop_the_batch() {
    let folder = Folder::new();
    folder
        .write("d/a.cnf", SAT)
        .write("d/b.cnf", "p cnf 1 1\nx 0\n")
        .write("d/e/c.DIMACS", UNSAT)
        .write("d/notes.md", "?")
        .write("d/._a.cnf", "?");
    let run = folder.run("verify d missing.cnf").exits(2);
    assert!(
        run.stderr.contains("d/b.cnf:2: expected a DIMACS literal")
            && run.stderr.contains("missing.cnf: No such file"),
        "{run:?}"
    );
    assert!(
        run.stdout.contains("4 files")
            && run.stdout.contains("2 errors, 2 agree (1 sat, 1 unsat, 2 certified)"),
        "{run:?}"
    );
    let verdict_columns: Vec<_> = run.stdout.lines().take(5).map(|line| line.rfind("  ")).collect();
    assert!(verdict_columns.iter().all(|column| *column == verdict_columns[0]), "{}", run.stdout);
    std::fs::create_dir(folder.path("empty")).unwrap();
    folder.run("verify empty").refuses("no .cnf or .dimacs file");
}

#[test]
fn out_of_time_is_its_own_answer_with_every_solver() {
    let folder = folder();
    folder.write("hard.cnf", pigeons(15)).write("bad.cnf", "?");
    for solver in ["--solver cadical", "--solver varisat", "--solver-cmd 'sh -c \"sleep 600\"'"] {
        let record =
            folder.run(&format!("verify hard.cnf --json --timeout 0.1 {solver}")).exits(3).record();
        assert_eq!(
            (&record["status"], &record["verdict"]),
            (&json!("unknown"), &json!("undecided"))
        );
    }
    folder.run("verify hard.cnf bad.cnf --timeout 0.1").exits(2);
}

#[test]
fn output_does_not_depend_on_jobs() {
    let run = |jobs| {
        let mut records = Folder::new()
            .run(&format!("verify {}/instances --json --jobs {jobs}", env!("CARGO_MANIFEST_DIR")))
            .exits(0)
            .records();
        records.iter_mut().for_each(|record| drop(record["seconds"].take()));
        records
    };
    let records = run(1);
    assert!(
        ["sat", "unsat"]
            .iter()
            .all(|status| records.iter().any(|record| record["status"] == *status))
    );
    assert_eq!(records, run(3));
}

#[test]
fn explain_shows_rows_hypothesis_and_assignment() {
    let run = folder().pipe("p cnf 2 2\n1 0\n-2 0\n", "verify - --explain").exits(0);
    for part in [
        "x1+  x1-  x2+  x2-  label",
        "0    0    0    *    1      (!x2)  0001",
        r#""x1+" ^ "x2-""#,
        "lifts to  x1 !x2",
    ] {
        assert!(run.stdout.contains(part), "{part} in {}", run.stdout);
    }
}

#[test]
fn reduce_writes_rows_that_learn_reads() {
    let folder = folder();
    assert_eq!(
        folder.pipe("1 -2 0", "reduce - --to parity").exits(0).stdout,
        "1100|1\n0011|1\n*00*|1\n"
    );
    assert_eq!(
        folder.pipe("1 0", "reduce - --to parity --format csv").exits(0).stdout,
        "x1,x2,label\n1,1,1\n*,0,1\n"
    );
    for (file, status) in [("sat", "consistent"), ("unsat", "none")] {
        for rows in ["rows.obs", "rows.csv", "rows.sparse"] {
            folder
                .run(&format!("reduce {file}.cnf --to monotone-decision-list --out {rows}"))
                .exits(0);
            assert_eq!(
                folder
                    .run(&format!("learn {rows} --class monotone-decision-list --json"))
                    .exits(0)
                    .record()["status"],
                status
            );
        }
    }
}

#[test]
fn a_generated_formula_names_the_command_that_makes_it() {
    let folder = Folder::new();
    for (family, status) in [
        ("random -n 20 -m 200 --seed 3", "unsat"),
        ("planted -n 20 -m 200", "sat"),
        ("pigeonhole --holes 3", "unsat"),
        ("parity -n 6", "unsat"),
        ("parity -n 6 --satisfiable", "sat"),
    ] {
        let formula = folder.run(&format!("gen cnf {family}")).exits(0).stdout;
        let command = formula.lines().next().unwrap().strip_prefix("c autodidact ").unwrap();
        assert_eq!(folder.run(command).stdout, formula);
        assert_eq!(
            folder.pipe(&formula, "verify - --json").exits(0).record()["status"],
            status,
            "{family}"
        );
    }
    let body = |seed| {
        folder
            .run(&format!("gen cnf random -n 9 --seed {seed}"))
            .stdout
            .split_once('\n')
            .unwrap()
            .1
            .to_owned()
    };
    assert_ne!(body(0), body(1));
    folder.run("gen cnf random -n 2").refuses("distinct variables");
    folder.run("gen cnf pigeonhole --holes 99999999999").refuses("past the limit");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = folder();
    for command in ["gen cnf random -n 9000", "verify sat.cnf --json", "reduce sat.cnf --to parity"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output =
            folder.command(command).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{command}");
    }
}
