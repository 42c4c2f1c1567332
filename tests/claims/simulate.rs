use autodidact::claims::simulate::Record;
use autodidact::report::plot::{self, Axis, Chart, Series};

use crate::common::Folder;

const RUN: &str =
    "simulate --class conjunction --n 8 --relevant 2 --sensor independent:0.1,0.5 --rows 4,400";

fn records(folder: &Folder, more: &str) -> Vec<Record> {
    let run = folder.run(&format!("{RUN} --json {more}")).exits(0);
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn errors_fall_and_half_of_them_show_as_conflicts() {
    let folder = Folder::new();
    let records = records(&folder, "--plot p.svg");
    let [few, many] = [0, 1].map(|index| records[index].rates.unwrap());
    assert!(few.error > 0.1 && many.error < 0.01 && many.abstention > 0.0);
    assert!((few.conflict / few.error - 0.5).abs() < 0.05);
    assert!((records[0].error_bound.unwrap() - few.error).abs() < 0.02);
    assert!(records[1].quantiles.unwrap().conflict <= records[1].occam_bound);
    // (ln(3⁸ + 1) + ln 20) / 0.1 = 117.8
    assert_eq!(records[0].setting.occam_sample_size, Some(118.0));
    assert_eq!(records[0].setting.accurate_sample_size, Some(236.0));
    assert!(folder.read("p.svg").contains("Theorem 2.2"));
}

#[test]
fn threads_and_shards_do_not_change_a_point() {
    let folder = Folder::new();
    let part = records(&folder, "--jobs 1 --shard 2/2").remove(0);
    assert_eq!(Record { shard: None, ..part }, records(&folder, "--jobs 3")[1]);
}

#[test]
fn the_table_gives_the_exact_concealment_of_a_small_class() {
    let run = Folder::new()
        .run("simulate --class parity --n 2 --sensor patterns:t=1/6,=1/3,1+2=1/2 --rows 5");
    assert!(run.exits(0).stdout.contains("exactly 1/3"));
}

#[test]
fn bad_requests_are_refused() {
    let folder = Folder::new();
    folder.run(&format!("{RUN} --trials 0")).refuses("trials");
    folder.run(&format!("{RUN} --delta 2")).refuses("delta");
    folder.run(&format!("{RUN},99999999999")).refuses("past the limit");
    folder
        .write("c.txt", "x1 ^ x2")
        .run("simulate --class conjunction --concept c.txt")
        .refuses("not in the class");
}

#[test]
fn a_plot_keeps_text_as_text_and_takes_any_numbers() {
    let odd = [(0.0, f64::NAN), (-1.0, 1.0), (f64::INFINITY, 2.0), (1e-30, 1e30), (1.0, 1.0)];
    let chart = |points: &[(f64, f64)]| {
        Chart::new("<script>\u{1}", Axis::log("a & b"), Axis::linear("y"))
            .with(Series::scatter("</text><b>", points.to_vec()))
            .with(Series::dashed("", points.to_vec()))
    };
    let picture = plot::svg(&[chart(&odd), chart(&[]), chart(&[(1.0, 0.0)])]);
    assert!(picture.contains("&lt;script&gt;") && picture.contains("a &amp; b"));
    assert!(!picture.contains("<b>") && !picture.contains('\u{1}') && !picture.contains("NaN"));
}

#[test]
fn version_1_stays_readable() {
    let line = r#"{"kind":"simulate","version":1,"class":"parity","attributes":2,"relevant":2,
        "density":0.5,"sensor":"none","goal":"small","trials":1,"test_rows":10,"seed":0,"epsilon":0.1,
        "delta":0.05,"concealment":0.0,"exact_concealment":"0","occam_sample_size":44.0,
        "accurate_sample_size":44.0,"rows":5,"undecided":0,
        "rates":{"conflict":0.5,"error":0.5,"abstention":0.0},"quantiles":null,"occam_bound":0.9,"error_bound":0.5}"#;
    assert!(plot::curves(&[serde_json::from_str(line).unwrap()]).contains("parity, n = 2"));
}
