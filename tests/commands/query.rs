//! `autodidact query`, as users run it.

use serde_json::{Value, json};

use crate::common::{Folder, Run};

fn query(arguments: &str) -> Run {
    Folder::new().run(&format!("query {arguments}"))
}

fn with_concepts(text: impl AsRef<[u8]>, arguments: &str) -> Run {
    Folder::new().write("c.txt", text).run(&format!("query {arguments} --concepts c.txt"))
}

const SINGLETONS: &str = "1000\n0100\n0010\n0001\n";

#[test]
fn measure_has_the_fields_that_scripts_use() {
    let record = with_concepts(SINGLETONS, "measure --oracles mem --json").exits(0).record();
    let fields =
        ["optimal_queries", "teaching_dimension", "extended_teaching_dimension", "goodness"];
    assert_eq!(json!(fields.map(|name| &record[name])), json!([3, 1, 3, "1/4"]));
    assert_eq!(record["witnesses"]["extended_teaching_dimension"]["function"], "0000");
    let alone = with_concepts("01\n", "measure --strategy --fingerprint --json").exits(0).record();
    assert_eq!(json!(fields.map(|name| &alone[name])), json!([0, 0, 0, null]));
}

#[test]
fn a_concepts_file_may_be_saved_in_any_usual_way() {
    let clean = with_concepts(SINGLETONS, "measure --json").exits(0).record();
    for text in [
        "\u{feff}1000\r\n0100\r\n\r\n0010\r\n0001",
        "# four\n1 0 0 0\n0,1,0,0\n\"0010\" # c\n0001\n1000\n",
    ] {
        assert_eq!(with_concepts(text, "measure --json").exits(0).record(), clean);
    }
}

#[test]
fn a_bad_concepts_file_gets_its_line() {
    with_concepts("0110\n\n01\n", "measure")
        .refuses("c.txt:3: this truth table has 2 values, and that on line 1 has 4");
    with_concepts("0110\n011\n", "learn")
        .refuses("c.txt:2: the length of a truth table is a power of two, not 3");
    with_concepts("01*0\n", "measure").refuses("c.txt:1: a truth table has only 0 and 1");
    with_concepts("# none\n", "measure").refuses("c.txt: there is no truth table");
    with_concepts("0".repeat(1 << 21), "measure").refuses("past the limit of 20");
    with_concepts(SINGLETONS, "measure --n 3").refuses("has truth tables for n = 2");
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    for command in ["learn", "measure"] {
        with_concepts("1110\n1101\n", &format!("{command} --oracles wdis"))
            .refuses("1110 and 1101");
        query(&format!("{command} --class function --n 5")).refuses("4294967296 functions");
        query(&format!("{command} --class parity --n 2 --oracles mem,eq"))
            .refuses("unknown oracle \"eq\"");
        query(&format!("{command} --class parity")).refuses("needs --n");
    }
    query("learn --class conjunction --n 200").refuses("--learner conjunction");
    query("learn --learner horn --oracles mem --formula x1").refuses("needs the oracles mem,equ");
    query("learn --learner horn --n 3").refuses("give a teacher");
    query("learn --learner horn --class parity --formula x1").refuses("has its own class");
    query("learn --class parity --n 2 --formula x3").refuses("the target has 3 attributes");
    query("learn --class parity --n 2 --table 01").refuses("the target has 1");
}

#[test]
fn a_target_outside_the_class_is_never_reported_as_learned() {
    for learner in ["learner1", "learner2", "parity"] {
        query(&format!(
            "learn --learner {learner} --class parity --oracles mem --formula 'x1 | x2'"
        ))
        .refuses("only x1 ^ x2 fits the answers, and the target differs from it at 11");
    }
    query("learn --learner monotone-dnf --table 0110").refuses("not monotone");
    query("learn --learner horn --formula 'x1 | x2'").refuses("not Horn");
}

#[test]
fn learn_prints_each_step_and_the_bound() {
    let text = query("learn --class parity --n 2 --oracles mem --table 0110").exits(0).stdout;
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        words.contains("1. mem(10) yes 2 left 2. mem(01) yes 1 left learned x1 ^ x2"),
        "{text}"
    );
    assert!(
        words.contains("2, of total length 4; Theorem 1 allows 3, as each was 1/2-good"),
        "{text}"
    );
    let record = query("learn --class parity --n 2 --oracles mem --table 0110 --json").record();
    let first =
        json!({"number": 1, "oracle": "mem", "point": "10", "answer": true, "candidates": 2});
    assert_eq!(record["transcript"][0], first);
    assert_eq!(record["hypothesis"], json!({"type": "parity", "attributes": [1, 2]}));
}

#[test]
fn a_dimacs_target_keeps_its_names_and_its_width() {
    let folder = Folder::new();
    folder.write("t.cnf", "c 1 rain\nc 2 wet\np cnf 40 1\n-1 2 0\n");
    let record = folder.run("query learn --learner horn --target t.cnf --json").exits(0).record();
    assert_eq!(
        json!([record["n"], record["text"], record["confirmation"]]),
        json!([40, "!rain | wet", "proved"])
    );
}

#[test]
fn all_compares_oracles_and_is_the_same_on_any_number_of_threads() {
    let run = |jobs| {
        query(&format!("measure --class conjunction --n 2 --all --json --jobs {jobs}")).exits(0)
    };
    let records = run(1).records();
    assert_eq!(records, run(3).records());
    let row = |list: Value| records.iter().find(|record| record["oracles"] == list).unwrap();
    assert_eq!(row(json!(["wequ"]))["optimal_queries"], 9);
    assert!(row(json!(["wexh"]))["error"].as_str().unwrap().contains("separate"));
}

#[test]
fn the_strategy_prints_as_a_tree() {
    let text = with_concepts("00\n01\n11\n", "measure --oracles mem --strategy").exits(0).stdout;
    let tree = "[1] ask mem(0) of 3 candidates\n  yes: it is 11\n  no: [2] ask mem(1) of 2 candidates\n    yes: it is 01\n    no: it is 00\n";
    assert!(text.ends_with(tree), "{text}");
}

#[test]
fn out_of_time_gives_bounds_and_no_value() {
    let record = query("measure --class threshold --n 4 --oracles wsub --timeout 1e-9 --json")
        .exits(3)
        .record();
    assert_eq!(record["optimal_queries"], Value::Null);
    assert_eq!(record["bounds"]["optimal_queries"], json!({"lower": 11, "upper": 1881}));
}

/// Learns a parity of two attributes from a shell script.
fn taught_by(script: &str, options: &str) -> (Run, Folder) {
    let folder = Folder::new();
    folder.write("teacher.sh", script);
    (folder.run(&format!("query learn --class parity --n 2 {options} -- sh teacher.sh")), folder)
}

fn replying(replies: &[&str]) -> String {
    replies
        .iter()
        .map(|reply| format!("read -r line; echo \"$line\" >> log; echo '{reply}'\n"))
        .collect()
}

const YES: &str = r#"{"answer":true}"#;
const NO: &str = r#"{"answer":false}"#;

#[test]
fn an_outside_teacher_speaks_version_1_of_the_protocol() {
    let (run, folder) = taught_by(&replying(&[YES, NO, YES]), "--json");
    let record = run.exits(0).record();
    let fields = ["text", "queries", "confirming_queries", "confirmation"];
    assert_eq!(json!(fields.map(|name| &record[name])), json!(["x1", 2, 1, "affirmed"]));
    let log = r#"{"version":1,"n":2,"oracle":"mem","point":"10"}
{"version":1,"n":2,"oracle":"mem","point":"01"}
{"version":1,"n":2,"oracle":"equ","hypothesis":{"type":"parity","attributes":[1]}}
"#;
    assert_eq!(folder.read("log"), log);
    let (run, _) = taught_by(&replying(&[YES, NO]), "--oracles mem --json");
    assert_eq!(run.exits(0).record()["confirmation"], "assumed");
}

#[test]
fn a_faulty_outside_teacher_is_named() {
    let at = |point| format!(r#"{{"answer":false,"counterexample":"{point}"}}"#);
    for (script, expected) in [
        (replying(&[YES, NO, &at("10")]), "at 10 is 0 by answer 3 (equ) and 1 by answer 1 (mem)"),
        (replying(&[YES, NO, &at("11")]), "outside the class"),
        (replying(&[YES, NO, &at("1x")]), "a string of 0 and 1"),
        (replying(&["maybe"]), "answered a mem query with \"maybe\""),
        ("exit 7".into(), "ended (exit status: 7) before it answered"),
        ("yes | tr -d '\\n'".into(), "answered a mem query with \"yyy"),
    ] {
        taught_by(&script, "").0.refuses(expected);
    }
    query("learn --class parity --n 2 -- ./absent").refuses("did not start");
    assert_eq!(
        taught_by("sleep 600", "--timeout 0.2 --json").0.exits(3).record()["status"],
        "unknown"
    );
}
