//! No command destroys a file, or writes one that belies its name.

use std::fs;

use crate::folder;

#[test]
fn standard_output_is_added_to() {
    let folder = folder();
    folder
        .shell("echo old > log; autodidact reduce sat.cnf --to parity --out /dev/stdout >> log")
        .exits(0);
    assert!(folder.read("log").starts_with("old\n110000|1\n"));
}

#[test]
fn a_packed_name_gets_packed_content() {
    let folder = folder();
    let rows = folder.run("reduce sat.cnf --to parity").stdout;
    for packing in ["gz", "xz", "bz2", "zst"] {
        folder.run(&format!("reduce sat.cnf --to parity --out rows.obs.{packing}")).exits(0);
        assert_ne!(fs::read(folder.path(&format!("rows.obs.{packing}"))).unwrap(), rows.as_bytes());
        folder.run(&format!("learn rows.obs.{packing} --class parity")).exits(0);
    }
    let script = "echo a > f.txt; printf 'a,label\\n1,?\\n' | gzip > t.csv.gz; autodidact eval f.txt t.csv.gz --fill t.csv.gz; gunzip < t.csv.gz";
    assert_eq!(folder.shell(script).exits(0).stdout, "a,label\n1,1\n");
    folder.run("verify sat.cnf --results r.jsonl.gz").refuses("not compressed");
}

#[test]
fn other_files_are_no_result_files() {
    let folder = folder();
    for content in [&b"\0\0\0\x01data"[..], b"\0\0\0", b"{\"mine\": [1", b"notes"] {
        folder
            .write("mine", content)
            .run("verify sat.cnf --results mine")
            .refuses("not a result of verify");
        assert_eq!(fs::read(folder.path("mine")).unwrap(), content);
    }
}

#[test]
fn results_and_inputs_are_never_replaced() {
    let folder = folder();
    folder.shell("autodidact verify sat.cnf --results a; autodidact verify unsat.cnf --results b; ln sat.cnf linked").exits(0);
    let before = folder.read("a");
    for command in [
        "report b -o a",
        "report b --json -o a",
        "reduce sat.cnf --to parity -o a",
        "bench sat.cnf --plot a",
    ] {
        folder.run(command).refuses("would replace");
    }
    assert_eq!(folder.read("a"), before);
    folder.run("reduce sat.cnf --to parity -o linked").refuses("would replace an input");
    folder
        .shell("autodidact reduce - --to parity -o linked < linked")
        .refuses("would replace an input");
    folder
        .shell("echo 000 > r.obs; autodidact eval sat.cnf r.obs >> r.obs")
        .refuses("leads into this input");
    for inputs in ["a", "a b", "a b"] {
        folder.run(&format!("report {inputs} --json -o merged.jsonl")).exits(0);
    }
}

#[test]
fn a_filled_table_keeps_its_mode_and_its_spelling() {
    let folder = folder();
    folder.write("t.csv", "a,class\n1,+ve\n0,-ve\n1,?\n0,?\n").write("new.csv", "a\n1\n");
    let script = "chmod 664 t.csv; autodidact learn t.csv --class conjunction -o r.json >&2; autodidact eval r.json t.csv --fill t.csv; ls -l t.csv";
    assert!(folder.shell(script).exits(0).stdout.starts_with("-rw-rw-r--"));
    assert_eq!(folder.read("t.csv"), "a,class\n1,+ve\n0,-ve\n1,+ve\n0,-ve\n");
    assert_eq!(folder.run("eval r.json new.csv --fill").stdout, "a,class\n1,+ve\n");
    folder.write("r.json", folder.read("r.json").replace("+ve", "=cmd()"));
    assert_eq!(folder.run("eval r.json new.csv --fill").stdout, "a,class\n1,'=cmd()\n");
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let folder = folder();
    folder.write("r.obs", "1|1\n");
    for command in [
        "simulate --class parity --plot c.pdf",
        "bench sat.cnf --plot c.pdf",
        "learn r.obs --class parity -o c.pdf",
        "reduce sat.cnf --to parity -o c.pdf",
        "judge learner --class parity --junit c.pdf -- true",
    ] {
        folder.run(command).refuses("cannot be written as .pdf");
    }
    assert!(!folder.path("c.pdf").exists());
}

#[test]
fn odd_names_stay_text_and_stay_apart() {
    let folder = folder();
    folder.shell(r"mkdir odd; for name in $'\e[2J' $'\xfe' $'\xff'; do cp sat.cnf odd/$name.cnf; done; echo x > odd/$'\e]0;x\a'.cnf").exits(0);
    let commands = [
        "verify odd --results r --certificates c",
        "recheck c",
        "report r",
        "verify odd --explain",
    ];
    for run in commands.map(|command| folder.run(command)) {
        assert!(
            !(run.stdout.clone() + &run.stderr).contains(['\x1b', '\x07'])
                && run.stdout.contains(r"\u001b[2J"),
            "{run:?}"
        );
    }
    let records = folder.run("report r --json").records();
    assert_eq!(
        (&records[2]["file"], &records[3]["file"]),
        (&r"odd/\xFE.cnf".into(), &r"odd/\xFF.cnf".into())
    );
    folder.shell(r"autodidact reduce odd/$'\xff'.cnf --to parity").exits(0);

    let run = folder.run("judge learner --class parity --no-save --cases 1 --junit j.xml -- printf '\u{fffe}\x1b[2J'").exits(1);
    assert!(
        [run.stdout, folder.read("j.xml")]
            .iter()
            .all(|text| !text.contains(['\u{fffe}', '\x1b']) && text.contains(r"\ufffe"))
    );
}
