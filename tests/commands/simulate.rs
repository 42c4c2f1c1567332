use crate::common::Folder;

const RUN: &str =
    "simulate --class conjunction --n 8 --relevant 2 --sensor independent:0.1,0.5 --rows 4,400";

fn records(folder: &Folder, more: &str) -> Vec<serde_json::Value> {
    folder.run(&format!("{RUN} --json {more}")).exits(0).records()
}

#[test]
fn errors_fall_and_half_of_them_show_as_conflicts() {
    let folder = Folder::new();
    let records = records(&folder, "--plot p.svg");
    let at = |index: usize, path| records[index].pointer(path).unwrap().as_f64().unwrap();
    assert!(
        at(0, "/rates/error") > 0.1
            && at(1, "/rates/error") < 0.01
            && at(1, "/rates/abstention") > 0.0
    );
    assert!((at(0, "/rates/conflict") / at(0, "/rates/error") - 0.5).abs() < 0.05);
    assert!((at(0, "/error_bound") - at(0, "/rates/error")).abs() < 0.02);
    assert!(at(1, "/quantiles/conflict") <= at(1, "/occam_bound"));
    // (ln(3⁸ + 1) + ln 20) / 0.1 = 117.8
    assert_eq!((at(0, "/occam_sample_size"), at(0, "/accurate_sample_size")), (118.0, 236.0));
    assert!(folder.read("p.svg").contains("Theorem 2.2"));
}

#[test]
fn threads_and_shards_do_not_change_a_point() {
    let folder = Folder::new();
    let mut part = records(&folder, "--jobs 1 --shard 2/2").remove(0);
    assert_eq!(part.as_object_mut().unwrap().remove("shard").unwrap(), "2/2");
    assert_eq!(part, records(&folder, "--jobs 3")[1]);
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
