use std::process::Command;

use autodidact::claims::{self, Context, Record, Verdict};
use autodidact::sat::Deadline;
use itertools::Itertools;

use crate::common::{BINARY, Folder};

fn records(arguments: &str) -> Vec<Record> {
    let run = Folder::new().run(&format!("claims --size 1 --json {arguments}")).exits(0);
    let timeless = |line| Record { seconds: 0.0, ..serde_json::from_str(line).unwrap() };
    run.stdout.lines().map(timeless).collect()
}

#[test]
fn verdicts_are_as_documented_and_counterexamples_replay() {
    let (records, manual) = (records(""), include_str!("../../docs/claims.md"));
    assert_eq!(records.len(), claims::all().count());
    assert!(records.iter().map(|record| &record.id).all_unique());
    for record in &records {
        let (id, verdict) = (&record.id, record.verdict.unwrap());
        let line = manual.lines().find(|line| line.starts_with(&format!("| `{id}` |")));
        assert!(line.is_some_and(|line| line.contains(&format!("| {verdict}"))), "{id}");
        assert!(record.cases > 0, "{id}");
        assert_eq!(record.counterexample.is_none(), verdict == Verdict::Holds, "{id}");
        let cases = record.counterexample.iter().chain(&record.more_counterexamples);
        for replay in cases.filter_map(|case| case.replay.as_ref()) {
            let script = format!("autodidact() {{ \"$BINARY\" \"$@\"; }}; {replay}");
            let folder = Folder::new();
            let mut shell = Command::new("bash");
            shell.args(["-c", &script]).env("BINARY", BINARY).current_dir(folder.path(""));
            let run = shell.output().unwrap();
            assert!(run.status.success() && !run.stdout.is_empty(), "{replay}: {run:?}");
        }
    }
}

#[test]
fn shards_add_up_to_the_whole_at_any_number_of_threads() {
    let ids = "michael/sec-3.2 michael/thm-2.2 michael/thm-5.2";
    let parts = (1..=3).flat_map(|part| records(&format!("{ids} --jobs 1 --shard {part}/3")));
    let parts = parts.map(|record| {
        assert!(record.shard.is_some());
        Record { shard: None, ..record }
    });
    let by_id = |record: &Record| record.id.clone();
    let whole = records(&format!("{ids} --jobs 3")).into_iter().sorted_by_key(by_id);
    assert_eq!(parts.sorted_by_key(by_id).collect_vec(), whole.collect_vec());
}

#[test]
fn a_verdict_does_not_come_from_the_documented_one() {
    let mut claim = *claims::select(&["michael/sec-4.4"]).unwrap()[0];
    claim.documented = Verdict::Holds;
    let record = claim.run(&Context { size: 1, seed: 0, deadline: Deadline::NEVER }).unwrap();
    assert_eq!(record.verdict, Some(Verdict::Refuted));
    assert!(record.differs());
}

#[test]
fn the_detail_shows_the_counterexample() {
    let run = Folder::new().run("claims michael/cor-4.8/conjunction --size 1").exits(0);
    for expected in ["conjunction: gap", "*|1", "x1 & !x1", "by argument", "autodidact learn"] {
        assert!(run.stdout.contains(expected), "{expected} in {}", run.stdout);
    }
}

#[test]
fn bad_requests_are_refused_and_out_of_time_is_no_verdict() {
    let folder = Folder::new();
    folder.run("claims michael/thm-5").refuses("unknown claim");
    folder.run("claims --size 4").refuses("cannot finish");
    folder.run("claims --size 0").refuses("not from 1 to 3");
    let run = folder.run("claims michael/thm-5.2 --timeout 0.000001 --json").exits(3);
    assert!(run.record()["verdict"].is_null());
}

#[test]
fn version_1_stays_readable() {
    let line = r#"{"kind":"claim","version":1,"shard":"1/2","id":"michael/x","statement":"S.",
        "verdict":"gap","documented":"gap","size":2,"seed":0,"range":"all","cases":3,
        "counterexample":{"description":"D","rows":["*|1"]},"more_counterexamples":[],
        "notes":[],"argument":"Nothing.","seconds":0.5}"#;
    let record: Record = serde_json::from_str(line).unwrap();
    assert_eq!(record.counterexample.unwrap().rows, ["*|1"]);
}
