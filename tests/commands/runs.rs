//! A run's exit code and its output tell the truth, however it ends.

use std::io;
use std::process::Stdio;

use itertools::Itertools;
use serde_json::json;

use crate::common::eventually;
use crate::{folder, pigeons};

#[test]
fn a_closed_pipe_hides_no_failure() {
    let folder = folder();
    folder.write("hard.cnf", pigeons(14)).write("r.obs", "***\n");
    folder.shell("autodidact verify unsat.cnf --certificates c; echo > c/*/formula.lrat").exits(0);
    for (command, code) in [
        ("recheck c", 1),
        ("verify missing.cnf sat.cnf --json -j 1", 2),
        ("verify hard.cnf --results r", 3),
        ("verify hard.cnf", 3),
        ("eval sat.cnf r.obs", 0),
        ("gen cnf random -n 9 -m 99999999", 0),
        ("reduce sat.cnf --to parity -o /dev/stdout", 0),
    ] {
        let (_, closed) = io::pipe().unwrap();
        let run = folder.command(command).stdout(closed).output().unwrap();
        assert_eq!(
            (run.status.code(), run.stderr.is_empty()),
            (Some(code), code % 3 == 0),
            "{command}: {run:?}"
        );
    }
    assert_eq!(folder.read("r"), "");
    for (option, code) in [("", "0"), ("--certify", "3")] {
        let script = format!(
            "yes '***' | autodidact eval sat.cnf - {option} | head -1; echo ${{PIPESTATUS[1]}}"
        );
        assert_eq!(folder.shell(&script).stdout, format!("*\n{code}\n"));
    }
}

const NAP: &str = "echo $$ >> naps; exec sleep 600";

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = folder();
    folder.write("solver.sh", "kill -HUP $PPID; sleep 0.2; echo s UNSATISFIABLE");
    folder.shell("nohup autodidact verify unsat.cnf --solver-cmd 'sh solver.sh'").exits(0);
}

#[test]
fn no_signal_leaves_anything_that_a_later_run_does_not_clear() {
    use rustix::process::{Pid, Signal, kill_process};
    for (signal, options) in itertools::iproduct!([Signal::TERM, Signal::KILL], ["", "--results r"])
    {
        let folder = folder();
        folder.write("nap.sh", NAP).write("quick.sh", "echo s UNSATISFIABLE");
        let command = |solver| {
            let mut command = folder.command(&format!(
                "verify unsat.cnf --certificates c --solver-cmd 'sh {solver}.sh' {options}"
            ));
            command.env("TMPDIR", folder.path("")).stdout(Stdio::null()).stderr(Stdio::null());
            command
        };
        let mut child = command("nap").spawn().unwrap();
        eventually(|| folder.path("naps").exists().then_some(())).unwrap();
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().code(), None);
        if signal == Signal::KILL {
            assert!(folder.leftovers().iter().all(|name| name.starts_with('.')));
            assert!(command("quick").status().unwrap().success());
        }
        assert_eq!(folder.leftovers(), [""; 0], "{signal:?} {options}");
    }
}

#[test]
fn an_interrupted_fit_prints_and_saves_its_best_rule() {
    let folder = folder();
    let script = "autodidact gen sample --class parity --rows 500 > r.obs; timeout 1 autodidact fit r.obs --class decision-list --k 2 --timeout 600 -o rule.json";
    assert!(folder.shell(script).stdout.contains("the best found before the interrupt"));
    folder.run("eval rule.json r.obs").exits(0);
}

#[test]
fn cost_follows_what_the_input_holds() {
    let folder = folder();
    let capped = |script: &str| {
        folder
            .shell(&format!("ulimit -d 200000; export RAYON_NUM_THREADS=2; {script}"))
            .exits(0)
            .stdout
    };
    folder
        .write("wide.cnf", "p cnf 5000000 1\n-7 0\n")
        .write("wide.sparse", "p sparse 1 67108864\n9|1\n2|0\n");
    assert!(
        capped("autodidact verify wide.cnf --certificates c && autodidact recheck c")
            .contains("1 of 1 certificate certified")
    );
    for class in [
        "conjunction",
        "dnf --k 2",
        "term-dnf --k 2",
        "threshold",
        "decision-list",
        "function",
        "read-once-cnf --k 2",
    ] {
        assert!(
            capped(&format!("autodidact learn wide.sparse --class {class}")).contains("2 correct"),
            "{class}"
        );
    }
    capped("autodidact fit wide.sparse --class conjunction");
    assert_eq!(
        capped("autodidact gen sample --class parity --n 20 --rows 60000000 | head -2")
            .lines()
            .count(),
        2
    );
    let record = folder.pipe("p cnf 9000 2\n8000 0\n-3 7 0 \n", "verify - --json").record();
    let assignment = record["reductions"][0]["assignment"].as_array().unwrap();
    assert_eq!((assignment.len(), &assignment[2]), (3, &json!(8000)));
}

#[test]
fn a_judge_that_decides_nothing_passes_nothing() {
    let folder = folder();
    folder.write("hard.cnf", pigeons(14));
    let judge = "judge reduction --class parity --no-save --cases 0 --data hard.cnf --timeout 1 --json -- printf '1|1'";
    assert_eq!(folder.run(judge).exits(3).record()["verdict"], "undecided");
}

#[test]
fn a_fault_that_does_not_recur_is_flaky() {
    let folder = folder();
    folder.write("learner.sh", format!("echo >> calls; [ $(($(wc -l < calls) % 20)) = 0 ] && exit 9; exec '{}' learn - --format csv --class conjunction --json", crate::common::BINARY));
    let record = folder
        .run("judge learner --class conjunction --cases 25 -j 1 --json -- sh learner.sh")
        .exits(1)
        .record();
    let failure = &record["failures"][0];
    assert_eq!(
        json!([failure["kind"], failure["flaky"], failure["minimal"], failure["saved"]]),
        json!(["crash", true, false, null])
    );
}

#[test]
fn floats_are_read_exactly() {
    let folder = folder();
    for (name, formula, values) in [
        ("f.txt", "1e-3*x1 > 0", "0 1 1"),
        ("f.txt", "0.1*x1 + .2*x2 >= 0.30000000000000004", "0 0 0"),
        ("f.txt", "1.5e+300*x1 + 5e-324*x2 > 1.5E300", "0 0 1"),
        ("f.json", r#"{"type":"threshold","weights":[0.1,2e-1],"threshold":0.3}"#, "0 0 1"),
        (
            "f.json",
            r#"{"hypothesis":{"type":"threshold","weights":[1e-30,1.0],"threshold":1e-30}}"#,
            "0 1 1",
        ),
    ] {
        let run = folder
            .write(name, formula)
            .pipe("00\n10\n11\n", &format!("eval {name} - --certify"))
            .exits(0);
        assert_eq!(run.stdout.lines().join(" "), values, "{formula}");
    }
}

#[test]
fn json_is_json_in_every_command_and_for_errors() {
    let folder = folder();
    assert_eq!(folder.run("reduce sat.cnf --to parity --json").record()["rows"][0], "110000|1");
    assert_eq!(folder.run("reduce sat.cnf --to parity --json -o r.obs").record()["written"], 6);
    assert_eq!(
        folder.run("gen cnf pigeonhole --holes 1 --json").record()["clauses"],
        json!([[1], [2], [-1, -2]])
    );
    assert_eq!(
        folder.run("gen sample --class parity --n 3 --rows 0 --json").record(),
        json!({"attributes": 3, "rows": []})
    );
    assert!(folder.run("--json verify sat.cnf --explain").record()["explanation"].is_string());
    assert!(folder.run("completions fish --json").record()["script"].is_string());
    let error = folder.pipe("0|1\n2|1\n", "learn - --class parity --json").exits(2).record();
    assert_eq!(
        json!([error["kind"], error["file"], error["line"], error["exit"]]),
        json!(["error", "-", 2, 2])
    );
    let cut = folder.run("gen cnf random -n 9 -m 99999999 --json --timeout 0.02").exits(3).stdout;
    assert!(cut.lines().last().unwrap().starts_with(r#"{"kind":"error""#));
    folder.run("simulate --class parity --json --plot -").refuses("no room");
    assert_eq!(folder.run("learn --json --no-such-option").exits(2).record()["kind"], "error");
}

#[test]
fn fit_takes_exactly_the_classes_that_its_help_lists() {
    let folder = folder();
    let help = folder.write("r.obs", "1|1\n0|0\n").run("fit --help").stdout;
    let listed = help
        .split("--class <CLASS>")
        .nth(2)
        .unwrap()
        .split("--k")
        .next()
        .unwrap()
        .split([' ', ',', '\n'])
        .collect_vec();
    for family in autodidact::logic::Family::all(2) {
        let run = folder.run(&format!(
            "fit r.obs --class {} {}",
            family.name(),
            family.k().map_or("", |_| "--k 2")
        ));
        assert_eq!(run.code == 0, listed.contains(&family.name()), "{family:?}");
    }
}
