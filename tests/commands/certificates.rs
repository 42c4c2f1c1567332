use std::fs;

use crate::common::Folder;
use crate::{folder, pigeons};

const ALL: &str =
    "--reduction parity,monotone-decision-list,decision-list,threshold,read-once-dnf,read-once-cnf";

/// Certifies `file` and returns the certificate's folder.
fn certify(folder: &Folder, file: &str) -> String {
    let record =
        folder.run(&format!("verify {file} --json --certificates proofs {ALL}")).exits(0).record();
    record["certificate"].as_str().unwrap().to_owned()
}

#[test]
fn saved_certificates_hold_and_do_not_overwrite_each_other() {
    let folder = folder();
    folder
        .write("other/sat.cnf", "1 0")
        .write("empty-clause.cnf", "p cnf 1 2\n1 0\n0")
        .write("none.cnf", "p cnf 0 0")
        .write("pigeons.cnf", pigeons(3));
    for solver in ["cadical", "varisat"] {
        folder.run(&format!("verify sat.cnf unsat.cnf other empty-clause.cnf none.cnf pigeons.cnf --solver {solver} --certificates proofs {ALL}")).exits(0);
        let records = folder.run("recheck proofs --json").exits(0).records();
        assert_eq!(records.iter().filter(|record| record["certified"] == true).count(), 6);
        assert_eq!(fs::read_dir(folder.path("proofs")).unwrap().count(), 6);
    }
    folder.run("recheck other").refuses("no certificate here");
}

#[test]
fn a_missing_or_cut_file_is_rejected() {
    let folder = folder();
    for file in ["sat.cnf", "unsat.cnf"] {
        for entry in fs::read_dir(folder.path(&certify(&folder, file))).unwrap() {
            let path = entry.unwrap().path();
            let whole = fs::read(&path).unwrap();
            fs::write(&path, &whole[..whole.len() / 2]).unwrap();
            assert_eq!(folder.run("recheck proofs").code, 1, "half of {path:?}");
            fs::remove_file(&path).unwrap();
            assert_eq!(folder.run("recheck proofs").code, 1, "no {path:?}");
            fs::write(&path, whole).unwrap();
        }
    }
    folder.run("recheck proofs").exits(0);
}

#[test]
fn parts_that_belong_to_another_formula_are_rejected() {
    let folder = folder();
    folder.write("pigeons.cnf", pigeons(2)).write("other.cnf", "p cnf 3 3\n1 0\n-2 0\n3 0\n");
    for (own, other, parts, cause) in [
        ("unsat.cnf", "pigeons.cnf", &["formula.lrat"][..], "the proof is rejected"),
        ("unsat.cnf", "pigeons.cnf", &["formula.cnf", "formula.lrat"], "not the formula's rows"),
        ("unsat.cnf", "pigeons.cnf", &["parity.cnf"], "not the encoding of the rows"),
        (
            "unsat.cnf",
            "pigeons.cnf",
            &["read-once-dnf.cnf", "read-once-dnf.lrat"],
            "not the encoding of the rows",
        ),
        ("sat.cnf", "other.cnf", &["parity.json"], "conflicts with row"),
        ("sat.cnf", "other.cnf", &["certificate.json"], "do not fit the formula"),
        ("sat.cnf", "unsat.cnf", &["certificate.json", "formula.lrat"], "the proof is rejected"),
    ] {
        let (own, other) = (certify(&folder, own), certify(&folder, other));
        for part in parts {
            folder.write(&format!("{own}/{part}"), folder.read(&format!("{other}/{part}")));
        }
        let run = folder.run(&format!("recheck {own}")).exits(1);
        assert!(run.stderr.contains(cause), "{parts:?}: {}", run.stderr);
    }
}

#[test]
fn certificates_inside_a_folder_are_not_taken_for_its_formulas() {
    let folder = folder();
    for _ in 0..2 {
        assert_eq!(folder.run("verify . --certificates proofs --json").exits(0).records().len(), 2);
    }
}

#[test]
fn an_unproved_answer_leaves_no_certificate() {
    let folder = folder();
    folder
        .run("verify unsat.cnf --certificates proofs --solver-cmd 'sh -c \"echo s UNSATISFIABLE\"'")
        .exits(0);
    assert_eq!(fs::read_dir(folder.path("proofs")).unwrap().count(), 0);
}

/// These were saved by the first release. If this fails, an encoding changed: keep the old one for them.
#[test]
fn certificates_of_format_1_still_hold() {
    let records = Folder::new()
        .run(&format!("recheck {}/tests/stored/certificates-1 --json", env!("CARGO_MANIFEST_DIR")))
        .exits(0)
        .records();
    assert_eq!(
        records.iter().map(|record| &record["status"]).collect::<Vec<_>>(),
        ["sat", "unsat"]
    );
}
