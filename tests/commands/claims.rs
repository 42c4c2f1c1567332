//! `claims`.

use itertools::Itertools;
use serde_json::Value;

use crate::common::Folder;

fn records(arguments: &str) -> Vec<Value> {
    let mut records =
        Folder::new().run(&format!("claims --size 1 --json {arguments}")).exits(0).records();
    records.iter_mut().for_each(|record| record["seconds"] = 0.into());
    records
}

#[test]
fn verdicts_are_as_documented_and_counterexamples_replay() {
    let (records, manual) = (records(""), include_str!("../../docs/claims.md"));
    assert_eq!(records.len(), Folder::new().run("claims --list").stdout.lines().count());
    assert!(records.iter().map(|record| &record["id"]).all_unique());
    for record in &records {
        let [id, verdict] = ["id", "verdict"].map(|field| record[field].as_str().unwrap());
        let line = manual.lines().find(|line| line.starts_with(&format!("| `{id}` |")));
        assert!(line.is_some_and(|line| line.contains(&format!("| {verdict}"))), "{id}");
        assert_ne!(record["cases"], 0, "{id}");
        assert_eq!(record["counterexample"].is_null(), verdict == "holds", "{id}");
        let cases = record["more_counterexamples"]
            .as_array()
            .unwrap()
            .iter()
            .chain([&record["counterexample"]]);
        for replay in cases.filter_map(|case| case["replay"].as_str()) {
            assert_ne!(Folder::new().shell(replay).exits(0).stdout, "", "{replay}");
        }
    }
}

#[test]
fn shards_add_up_to_the_whole_at_any_number_of_threads() {
    let ids = "michael/sec-3.2 michael/thm-2.2 michael/thm-5.2";
    let mut parts =
        (1..=3).flat_map(|part| records(&format!("{ids} --jobs 1 --shard {part}/3"))).collect_vec();
    parts
        .iter_mut()
        .for_each(|record| assert!(record.as_object_mut().unwrap().remove("shard").is_some()));
    let by_id = |records: Vec<Value>| {
        records.into_iter().sorted_by_key(|record| record["id"].to_string()).collect_vec()
    };
    assert_eq!(by_id(parts), by_id(records(&format!("{ids} --jobs 3"))));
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
