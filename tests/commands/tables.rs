//! `autodidact fit`.

use serde_json::json;

use crate::common::Folder;

fn folder() -> Folder {
    let rows = [
        "sun,no,go",
        "sun,yes,go",
        "rain,no,stay",
        "rain,yes,stay",
        "cloud,no,go",
        "cloud,yes,stay",
    ];
    let folder = Folder::new();
    folder.write(
        "days.csv",
        format!(
            "sky,windy,plan\n{}cloud,?,go\nsun,no,stay\n",
            format!("{}\n", rows.join("\n")).repeat(4)
        ),
    );
    folder
}

#[test]
fn json_has_the_contracts_fields() {
    let record = folder().run("fit days.csv --class decision-list --json").exits(0).record();
    let fields =
        ["status", "cost", "lower_bound", "size", "conflicts", "abstentions", "correct", "target"]
            .map(|field| &record[field]);
    assert_eq!(json!(fields), json!(["optimal", 4.5, 4.5, 3, 1, 1, 24, "plan"]));
    assert_eq!(record["hypothesis"]["type"], "decision-list");
}

#[test]
fn people_see_the_tables_names_and_values() {
    let run = folder().run("fit days.csv --class decision-list --folds 3").exits(0);
    for expected in
        ["target: plan (1 is stay, 0 is go)", "if sky=", "# stay", "cost 4.5: optimal", "held out:"]
    {
        assert!(run.stdout.contains(expected), "{expected} in {}", run.stdout);
    }
}

#[test]
fn the_output_does_not_depend_on_jobs() {
    let run = |jobs| {
        folder()
            .run(&format!("fit days.csv --class term-dnf --k 2 --folds 4 --json --jobs {jobs}"))
            .exits(0)
            .stdout
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn out_of_time_is_a_feasible_answer() {
    let record = folder()
        .run("fit days.csv --class decision-list --timeout 0.000000001 --json")
        .exits(0)
        .record();
    assert_eq!(record["status"], "feasible");
    assert!(record["lower_bound"].as_f64() < record["cost"].as_f64());
}

#[test]
fn other_rows_are_fitted_too() {
    let run =
        Folder::new().pipe("10|1\n11|1\n10|1\n01|0\n00|0\n0*|0\n", "fit - --class parity --json");
    assert_eq!(run.exits(0).record()["hypothesis"], json!({"type": "parity", "attributes": [1]}));
}

#[test]
fn bad_usage_is_refused() {
    let folder = folder();
    folder.run("fit days.csv --class parity --out days.csv").refuses("would replace an input");
    folder.run("fit days.csv --class threshold").refuses("not threshold");
    folder.run("fit days.csv --class parity --size-cost -1").refuses("and must be from 0 to");
    folder.run("fit days.csv --class parity --abstain-cost NaN").refuses("and must be from 0 to");
    folder.run("fit days.csv --class parity --folds 1").refuses("number of folds");
    folder.run("fit days.csv --class parity --target sky").refuses("--positive");
    folder.pipe("10|1\n", "fit - --class parity --target 1").refuses("--format csv");
}
