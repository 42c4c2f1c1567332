use std::process::{Command, Stdio};

use itertools::Itertools;
use serde_json::Value;

use crate::common::{BINARY, Folder};
use crate::{SAT, UNSAT, folder, pigeons};

fn results(folder: &Folder) -> Vec<Value> {
    folder.read("r.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_second_run_does_only_what_is_new_or_changed() {
    let folder = folder();
    folder.write("bad.cnf", "?");
    let first = folder.run("verify . --results r.jsonl --json").exits(2).records();
    assert_eq!(first[1]["sha256"].as_str().map(str::len), Some(64));
    assert_eq!(folder.run("verify . --results r.jsonl --json").exits(2).records()[1..], first[1..]);
    assert_eq!(results(&folder).len(), 3);

    folder.write("sat.cnf", UNSAT).write("new.cnf", SAT);
    assert!(
        folder
            .run("verify . --results r.jsonl --jobs 1")
            .stdout
            .contains("1 taken from the result file")
    );
    assert_eq!(
        results(&folder)[3..].iter().map(|record| &record["status"]).collect_vec(),
        ["sat", "unsat"]
    );
    folder.run("verify ./unsat.cnf --results r.jsonl --solver varisat").exits(0);
    assert_eq!(results(&folder).len(), 6);
}

#[test]
fn an_undecided_file_is_redone_only_under_a_larger_limit() {
    let folder = Folder::new();
    folder.write("hard.cnf", pigeons(15));
    for (timeout, lines) in [(0.05, 1), (0.05, 1), (0.01, 1), (0.06, 2)] {
        folder.run(&format!("verify hard.cnf --results r.jsonl --timeout {timeout}")).exits(3);
        assert_eq!(results(&folder).len(), lines);
    }
}

#[test]
fn a_last_line_torn_anywhere_is_mended() {
    let folder = folder();
    folder.run("verify . --results r.jsonl --jobs 1").exits(0);
    let whole = folder.read("r.jsonl");
    let first = whole.find('\n').unwrap() + 1;
    for cut in (first..whole.len()).step_by(23).chain([first + 1, whole.len() - 1]) {
        folder.write("r.jsonl", &whole[..cut]).run("verify . --results r.jsonl").exits(0);
        assert!(folder.read("r.jsonl").starts_with(&whole[..first]));
        assert_eq!(results(&folder).len(), 2, "cut at {cut}");
    }
}

#[test]
fn a_file_that_holds_something_else_is_left_alone() {
    let folder = folder();
    for other in
        [SAT, "notes with no line end", "{\"version\":1}", "{\"kind\":\"verify\",\"version\":99}\n"]
    {
        folder
            .write("r.jsonl", other)
            .run("verify sat.cnf --results r.jsonl")
            .refuses("r.jsonl:1: ");
        assert_eq!(folder.read("r.jsonl"), other);
    }
}

#[test]
fn a_full_disk_loses_no_finished_result() {
    let folder = folder();
    (0..9).for_each(|copy| _ = folder.write(&format!("{copy}.cnf"), SAT));
    let limited = "trap '' XFSZ; ulimit -f 4; exec \"$0\" verify . --results r.jsonl";
    let output = Command::new("sh")
        .args(["-c", limited, BINARY])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    let finished = results(&folder);
    assert!((1..11).contains(&finished.len()));
    folder.run("verify . --results r.jsonl").exits(0);
    assert_eq!((&results(&folder)[..finished.len()], results(&folder).len()), (&finished[..], 11));
}

#[test]
fn a_killed_sweep_keeps_results_that_were_waiting_behind_a_hard_file() {
    let folder = folder();
    folder.write("hard.cnf", pigeons(15)).write("r.jsonl", "");
    let mut sweep = folder
        .command("verify . --results r.jsonl --jobs 2 --timeout 60")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while folder.read("r.jsonl").matches('\n').count() < 2 && sweep.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    sweep.kill().unwrap();
    sweep.wait().unwrap();
    assert!(
        folder
            .run("verify . --results r.jsonl --timeout 0.05")
            .exits(3)
            .stdout
            .contains("2 taken from the result file")
    );
}

#[test]
fn exhausted_memory_and_a_crash_are_recorded_and_the_sweep_goes_on() {
    let folder = folder();
    folder.write("big.cnf", (1..=1_000_000).map(|variable| format!("{variable} 0\n")).join(""));
    let records = folder.run("verify . --memory 60M --json").exits(3).records();
    assert_eq!(
        records.iter().map(|record| &record["verdict"]).collect_vec(),
        ["undecided", "agree", "agree"]
    );
    assert_eq!(records[0]["causes"][0], "out of memory");

    folder.write("solver.sh", "grep -q 'p cnf 3' $1 && kill -ABRT $PPID; echo s UNSATISFIABLE");
    folder
        .run("verify sat.cnf unsat.cnf --jobs 1 --results r.jsonl --solver-cmd 'sh solver.sh'")
        .refuses("crashed");
    assert_eq!(
        results(&folder).iter().map(|record| &record["verdict"]).collect_vec(),
        ["error", "agree"]
    );
}

#[test]
fn shards_are_disjoint_and_add_up() {
    let folder = folder();
    (0..5).for_each(|copy| _ = folder.write(&format!("{copy}.cnf"), SAT));
    let files = |shard| {
        folder
            .run(&format!("verify . --json --shard {shard}"))
            .exits(0)
            .records()
            .into_iter()
            .map(|record| record["file"].to_string())
    };
    assert_eq!(
        ["1/3", "2/3", "3/3"].into_iter().flat_map(files).sorted().collect_vec(),
        files("1/1").collect_vec()
    );
    assert_eq!(files("9/9").count(), 0);
    folder.run("verify . --shard 0/3").refuses("is not a shard");
    folder.run("verify . --shard 4/3").refuses("is not a shard");
}

#[test]
fn results_of_format_1_are_still_reused() {
    let folder = folder();
    folder.write("r.jsonl", include_str!("../stored/results-1.jsonl"));
    assert!(
        folder
            .run("verify sat.cnf unsat.cnf --results r.jsonl")
            .exits(0)
            .stdout
            .contains("2 taken from the result file")
    );
}
