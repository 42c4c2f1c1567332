//! `autodidact judge` on other programs, good and bad.

use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::common::{BINARY, Folder, Run};

/// Judges the shell script `script` as a learner of conjunctions.
fn judge(folder: &Folder, options: &str, script: &str) -> Run {
    folder.write("learner.sh", script);
    folder.run(&format!("judge learner --class conjunction {options} -- sh learner.sh"))
}

fn first_failure(options: &str, script: &str) -> Value {
    let record = judge(&Folder::new(), &format!("--json {options}"), script).exits(1).record();
    assert_eq!(record["verdict"], "fail");
    record["failures"][0].clone()
}

fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..1000).any(|_| condition() || (std::thread::sleep(Duration::from_millis(10)), false).1)
}

/// Whether every process listed in the file `pids` is gone, or dead and not yet reaped.
fn all_ended(folder: &Folder) -> bool {
    let state = |pid| std::fs::read_to_string(format!("/proc/{pid}/stat"));
    folder.read("pids").lines().all(|pid| state(pid).map_or(true, |state| state.contains(") Z ")))
}

#[test]
fn our_own_commands_pass() {
    let folder = Folder::new();
    for (subject, command) in [
        ("learner --class threshold", "learn - --format csv --class threshold --json"),
        ("reduction --class parity", "reduce - --to parity"),
    ] {
        let run =
            folder.run(&format!("judge {subject} --cases 100 --json -- '{BINARY}' {command}"));
        let record = run.exits(0).record();
        assert_eq!((&record["verdict"], &record["cases"]), (&json!("pass"), &json!(100)));
    }
    assert!(!folder.path("judge-failures").exists());
}

#[test]
fn kinds_of_failure_are_told_apart() {
    for (script, kind, rows) in [
        ("echo 0", "conflict", json!(["0|1"])),
        ("echo None", "wrong-none", json!([])),
        (r#"echo '{"type":"dnf","terms":[[9]]}'"#, "outside-class", json!([])),
        ("echo 'x1 &'", "unreadable", json!([])),
        ("true", "unreadable", json!([])),
        ("echo 1; exit 3", "crash", json!([])),
        ("kill -SEGV $$", "crash", json!([])),
    ] {
        let failure = first_failure("", script);
        assert_eq!((&failure["kind"], &failure["rows"]), (&json!(kind), &rows), "{script}");
    }
    assert_eq!(first_failure("", "echo oops >&2; false")["stderr"], "oops");
    assert_eq!(first_failure("--cases 1", "yes")["kind"], "unreadable");
}

#[test]
fn hanging_programs_and_their_children_are_stopped() {
    for (script, kind) in
        [("wait", "timeout"), ("exec >&-; wait", "timeout"), ("echo 0", "conflict")]
    {
        let folder = Folder::new();
        let script = format!("sleep 100 & echo $! >> pids; {script}");
        let timeout = if kind == "timeout" { 0.2 } else { 10.0 };
        let run =
            judge(&folder, &format!("--json --cases 3 --timeout {timeout}"), &script).exits(1);
        assert_eq!(run.record()["failures"][0]["kind"], kind);
        assert!(eventually(|| all_ended(&folder)));
    }
}

#[test]
fn an_interrupt_leaves_no_process() {
    let folder = Folder::new();
    folder.write("pids", "");
    let arguments =
        "judge learner --class parity -j 1 -- sh -c 'sleep 100 & echo $! >> pids; wait'";
    let mut child = folder.command(arguments).spawn().unwrap();
    assert!(eventually(|| folder.read("pids").ends_with('\n')));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(!child.wait().unwrap().success());
    assert!(eventually(|| all_ended(&folder)));
}

#[test]
fn a_program_need_not_read_a_large_table() {
    let folder = Folder::new();
    folder.write("large.obs", "0101010101|1\n".repeat(20_000)).write("bad.obs", "01|1\n0|1\n");
    assert_eq!(
        judge(&folder, "--cases 0 --data large.obs --json", "echo 1").exits(0).record()["cases"],
        1
    );
    let run = judge(&folder, "--cases 0 --data bad.obs large.obs", "echo 1");
    assert!(run.stdout.starts_with("pass"));
    run.refuses("bad.obs:2");
}

#[test]
fn bad_usage_is_refused() {
    let folder = Folder::new();
    folder.run("judge learner --class parity -- ./absent").refuses("cannot run ./absent");
    folder.run("judge reduction --class parity -- 'echo 1'").refuses("cannot run echo 1");
    judge(&folder, "--pac 2 0.1", "").refuses("epsilon");
    judge(&folder, "--pac 1e-9 0.1", "").refuses("past the limit");
    judge(&folder, "--cases 0", "").refuses("no case");
    folder.write("new.json", r#"{"version":2}"#);
    judge(&folder, "--replay new.json --junit new.json", "").refuses("new.json");
    assert_eq!(folder.read("new.json"), r#"{"version":2}"#);
    judge(&folder, "--replay new.json", "").refuses("version 2");
}

#[test]
fn failures_are_saved_replayed_and_run_first() {
    let folder = Folder::new();
    let first = judge(&folder, "--json --junit out.xml", "printf '0 # <&\\033'").exits(1).record();
    let xml = folder.read("out.xml");
    assert!(xml.contains(r#"type="conflict""#) && xml.contains("&lt;- wrong here"), "{xml}");
    let replay = first["failures"][0]["replay"].as_str().unwrap().split_once(" judge ").unwrap().1;
    let text = folder.run(&format!("judge {replay}")).exits(1).stdout;
    assert!(text.contains("0|1  <- wrong here") && text.contains("right answer  1"), "{text}");
    let again = judge(&folder, "--json --cases 0", "echo 0").exits(1).record();
    assert_eq!(again["failures"][0]["group"], "saved");
    folder.write("learner.sh", "echo 1").run(&format!("judge {replay}")).exits(0);
}

#[test]
fn version_1_files_stay_readable() {
    let folder = Folder::new();
    folder.write(
        "judge-failures/learner-conjunction/a.json",
        r#"{"version":1,"attributes":2,"rows":["1*|0"]}"#,
    );
    assert_eq!(
        judge(&folder, "--cases 0 --json", "echo x1").exits(1).record()["failures"][0]["rows"],
        json!(["1|0"])
    );
    folder.write("b.json", r#"{"version":1,"variables":2,"clauses":[[2],[1,2],[-2]]}"#);
    let run = folder.run("judge reduction --class parity --replay b.json --json -- true").exits(1);
    assert_eq!(run.record()["failures"][0]["clauses"], json!([[1], [-1]]));
}

#[test]
fn the_report_is_the_same_at_any_number_of_threads() {
    let script = "grep -q '^.,.,.,0' && echo none || echo 'x1 | !x1'";
    let report = |jobs| judge(&Folder::new(), &format!("--jobs {jobs}"), script).exits(1).stdout;
    assert_eq!(report(1), report(5));
}

#[test]
fn a_stream_has_one_process_until_it_breaks() {
    let folder = Folder::new();
    folder.write("a.obs", "1*|1\n");
    let script =
        "echo >> starts; while read -r line; do echo \"$line\" >> seen; echo '\"x1\"'; done";
    judge(&folder, "--stream --cases 0 --data a.obs a.obs", script).exits(0);
    assert_eq!(folder.read("starts"), "\n");
    assert_eq!(folder.read("seen"), "{\"attributes\":2,\"rows\":[\"1*|1\"]}\n".repeat(2));
    assert_eq!(first_failure("--stream", "read -r line")["kind"], "crash");
    assert_eq!(first_failure("--stream --timeout 0.2", "cat > /dev/null")["kind"], "timeout");
}
