//! DIMACS files that must never get the wrong answer, and the names in them.

use std::fs;

use crate::common::Folder;

#[test]
fn a_file_cut_short_anywhere_is_never_satisfiable() {
    let whole = "p cnf 12 2\n12 0\n-12 0\n";
    for end in 1..whole.len() {
        let run = Folder::new().pipe(&whole[..end], "verify - --json");
        assert_ne!(run.record()["status"], "sat", "{:?}", &whole[..end]);
    }
    Folder::new().pipe("p cnf 12 2\n12 0\n-1", "verify -").refuses("-:3: the file is cut short");
    for complete in ["p cnf 2 1\n1 2\n", "p cnf 2 1\n1 2 0", "p cnf 2 1\n1 2\nc end"] {
        Folder::new().pipe(complete, "verify -").exits(0);
    }
}

#[test]
fn a_packed_file_is_read_to_its_checksum() {
    let folder = Folder::new();
    folder
        .shell("(printf 'p cnf 1 1\\n1 0\\n%%\\n0\\n'; yes '' | head -999999) | gzip > f.cnf.gz")
        .exits(0);
    folder.run("verify f.cnf.gz").exits(0);
    let mut packed = fs::read(folder.path("f.cnf.gz")).unwrap();
    *packed.iter_mut().nth_back(5).unwrap() ^= 1;
    folder.write("f.cnf.gz", packed).run("verify f.cnf.gz").refuses("checksum");
}

#[test]
fn no_clause_is_dropped_in_silence() {
    let folder = Folder::new();
    folder
        .pipe("1 0\n% a comment\n-1 0\n", "verify -")
        .refuses("-:3: this clause follows the end mark on line 2");
    folder.pipe("1 0 % -1 0\n", "verify -").refuses("end mark");
    folder.pipe("1 0\n\x1a-1 0\n", "verify -").refuses("end mark");
    folder.pipe("1 0\n%\n0\nmade in 1993\n\x1a", "verify -").exits(0);
    let status = |options| {
        folder.pipe("p cnf 1 1\n1 0\n0\n", &format!("verify - --json {options}")).record()["status"]
            .clone()
    };
    assert_eq!([status(""), status("--ignore-header")], ["sat", "unsat"]);
}

#[test]
fn feature_models_keep_their_names_and_a_name_wins_over_a_number() {
    let folder = Folder::new();
    let names = "c 1 IPV4 choice_bool\nc 2 Air  Bag\nc 3 PORT hidden_nonbool 80\nc 4 2\nc 5 1\nc 1 2 0\nc 1 = x2\nc 5 clauses in all\n";
    folder.write("m.cnf", format!("{names}p cnf 5 5\n1 0 -2 0 3 0 4 0 5 0\n"));
    assert_eq!(
        folder.pipe("*****\n", "eval m.cnf - --implied").stdout,
        "*\timplies IPV4 & !Air Bag & PORT & 2 & 1\n"
    );
    folder.write("prose.cnf", "c 2 colours a node\np cnf 2 1\n2 0\n");
    assert_eq!(folder.pipe("**\n", "eval prose.cnf - --implied").stdout, "*\timplies x2\n");
    let values = |table| folder.pipe(table, "eval m.cnf - --format csv").exits(0).stdout;
    assert_eq!(values("2,PORT\n1,1\n0,1\n"), "*\n0\n");
    assert_eq!(values("1,0,1,1,1\n"), "1\n");
    let target = folder.pipe(
        "3,b,c\n1,x,y\n0,x,y\n",
        "learn - --format csv --header yes --target 3 --class conjunction --json",
    );
    assert_eq!(target.record()["target"], "3");
}

#[test]
fn a_contradictory_cube_marks_its_own_row_alone() {
    let folder = crate::folder();
    let cubes = format!("{0}1 -1 0\n{0}", "1 0\n".repeat(2500));
    folder.write("r.cubes", &cubes);
    for run in [
        folder.run("eval sat.cnf r.cubes"),
        folder.pipe(&cubes, "eval sat.cnf - --format cubes --certify"),
    ] {
        assert_eq!(run.stdout, format!("{0}!\tcontradictory\n{0}", "*\n".repeat(2500)));
        run.refuses(":2501: the cube is contradictory");
    }
    assert_eq!(folder.run("eval sat.cnf r.cubes --json").records()[2500]["contradictory"], true);
}

#[test]
fn an_old_result_for_a_file_cut_short_is_not_reused() {
    let folder = crate::folder();
    folder
        .write("cut.cnf", "p cnf 12 2\n12 0\n-1\n")
        .run("verify cut.cnf sat.cnf --results r")
        .exits(0);
    let digest =
        |text: &str| Folder::new().write("f", text).shell("sha256sum f").stdout[..64].to_owned();
    let old = folder
        .read("r")
        .replace(env!("CARGO_PKG_VERSION"), "0.1.0")
        .replace(&digest("p cnf 12 2\n12 0\n-1\n"), &digest("p cnf 12 2\n12 0\n-1"));
    let run = folder
        .write("r", old)
        .write("cut.cnf", "p cnf 12 2\n12 0\n-1")
        .run("verify cut.cnf sat.cnf --results r");
    assert!(run.stdout.contains("1 taken from the result file"));
    run.refuses("cut short");
}
