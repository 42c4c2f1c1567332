use std::process::Command;

use serde_json::{Value, json};

use crate::ROOT;
use crate::common::Folder;

const HOSTILE: &str = "<img src=x onerror=\"document.title='run'\">&amp;.cnf";

/// A line of `verify`, changed from the stored one.
fn line(file: &str, verdict: &str, seconds: f64) -> String {
    let mut record: Value =
        serde_json::from_str(include_str!("../stored/results-1.jsonl").lines().next().unwrap())
            .unwrap();
    (record["file"], record["verdict"], record["certified"]) =
        (json!(file), json!(verdict), json!(verdict == "agree"));
    (record["seconds"]["total"], record["limits"]["timeout"], record["solver"]) =
        (json!(seconds), json!(10), json!(HOSTILE));
    format!("{record}\n")
}

fn mixed_results() -> String {
    [
        line("a.cnf", "agree", 9.0),
        line("b.cnf", "agree", 100.0),
        line("c.cnf", "undecided", 10.0),
        line(HOSTILE, "disagree", 0.5),
    ]
    .concat()
}

#[test]
fn the_page_puts_disagreements_first_and_keeps_names_as_text() {
    let page = Folder::new().pipe(&mixed_results(), "report -").exits(0).stdout;
    assert!(
        page.find("&lt;img src=x").unwrap() < page.find("c.cnf").unwrap()
            && page.find("c.cnf") < page.find("a.cnf")
    );
    assert!(!page.contains("<img"));
    // PAR-2 is (9 + 100 + 2 × 10) / 3.
    assert!(page.contains(">43.000<") && page.contains("Cactus plot") && page.contains("<svg"));
}

#[test]
fn a_later_result_counts_but_never_hides_a_disagreement() {
    let lines =
        [("a", "undecided"), ("a", "agree"), ("a", "undecided"), ("b", "disagree"), ("b", "agree")];
    let text: String = lines.iter().map(|(file, verdict)| line(file, verdict, 1.0)).collect();
    let records = Folder::new()
        .pipe(&format!("{text}{{\"kind\":\"ver"), "report - --json")
        .exits(0)
        .records();
    assert_eq!(
        records.iter().map(|record| &record["verdict"]).collect::<Vec<_>>(),
        ["agree", "disagree"]
    );
}

#[test]
fn missing_and_unfinished_shards_are_named() {
    let folder = Folder::new();
    for part in 1..=3 {
        folder
            .run(&format!("verify {ROOT}/instances --shard {part}/3 --results {part}.jsonl"))
            .exits(0);
    }
    assert_eq!(folder.run("report 1.jsonl 2.jsonl 3.jsonl").exits(0).stderr, "");
    folder.write("1.jsonl", folder.read("1.jsonl").lines().next().unwrap());
    let run = folder.run("report 1.jsonl 3.jsonl").exits(0);
    for sentence in [
        "shard 1/3 of verify is unfinished: it has 1 of its 3 files",
        "shard 2/3 of verify is missing",
    ] {
        assert!(run.stdout.contains(sentence) && run.stderr.contains(sentence), "{}", run.stderr);
    }
    let claims = folder
        .run("claims michael/table-1 michael/thm-2.3 --size 1 --shard 1/2 --json")
        .exits(0)
        .stdout;
    assert!(
        folder.pipe(&claims, "report -").exits(0).stdout.contains("shard 2/2 of claims is missing")
    );
}

#[test]
fn every_kind_of_result_gets_its_section() {
    let folder = Folder::new();
    folder.write("<b>.cnf", "1 -2 0 2 3 0");
    let commands = [
        "bench '<b>.cnf' --rows 64",
        "claims michael/table-1 --size 1",
        "simulate --class conjunction --n 4 --trials 2",
    ];
    let lines =
        commands.map(|command| folder.run(&format!("{command} --json")).exits(0).stdout).concat();
    let page = folder.pipe(&lines, "report -").exits(0).stdout;
    for part in [
        "<h2>Claims",
        "michael/table-1",
        "<h2>Cost of evaluation",
        "&lt;b&gt;.cnf",
        "<h2>Learning curves",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert_eq!((page.matches("<svg").count(), page.contains("<b>.cnf")), (2, false));
}

#[test]
fn other_input_is_refused_and_never_replaced() {
    let folder = Folder::new();
    folder.write(
        "r.jsonl",
        format!("{}{{\"kind\":\"ver\n{}", line("a", "agree", 1.0), line("b", "agree", 1.0)),
    );
    folder.run("report r.jsonl").refuses("r.jsonl:2: not a JSON line");
    folder.pipe("{\"kind\":\"bench\",\"version\":7}", "report -").refuses("version 7");
    folder.pipe("", "report -").refuses("no results");
    folder
        .write("r.jsonl", mixed_results())
        .run("report r.jsonl --out ./r.jsonl")
        .refuses("would replace an input");
    assert_eq!(folder.read("r.jsonl"), mixed_results());
}

#[test]
#[ignore = "needs chromium; .ci/run installs it and runs this"]
fn the_table_sorts_in_a_browser() {
    const PROBE: &str = r#"<script>
        const table = document.querySelector("table");
        const files = () => [...table.tBodies[0].rows].map((row) => row.cells[0].textContent[0]).join("");
        const seconds = [...table.querySelectorAll("button")].find((button) => button.textContent === "seconds");
        const seen = [files(), (seconds.click(), files()), (seconds.click(), files())];
        const drawn = document.querySelector("svg").getBoundingClientRect().height > 100;
        document.body.dataset.probe = [...seen, document.images.length, drawn].join(" ").replaceAll("<", "H");
        </script></body>"#;
    let folder = Folder::new();
    folder.write(
        "report.html",
        folder.pipe(&mixed_results(), "report -").exits(0).stdout.replace("</body>", PROBE),
    );
    let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --user-data-dir=profile --dump-dom";
    let output = Command::new("chromium")
        .args(quiet.split_whitespace())
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(folder.path("report.html"))
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    assert!(
        dom.contains(r#"data-probe="Hcab Hacb bcaH 0 true""#)
            && dom.contains("<title>autodidact report"),
        "{dom}"
    );
}
