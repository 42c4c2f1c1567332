//! Input past a stated limit is refused with its cause, and in little memory.

use std::process::Command;

use crate::common::{BINARY, Folder};

/// Enough for the longest line that a reader accepts.
const CAP_KILOBYTES: usize = 700_000;

#[test]
fn each_limit_refuses_under_a_memory_cap() {
    let folder = Folder::new();
    folder
        .write("x.txt", "x1")
        .write("one.obs", "1|1\n")
        .write("deep.txt", "x1 ^ (x1 & (".repeat(50_000) + "x1" + &")".repeat(100_000));
    folder.write("wide.csv", format!("{}label\n", "a,".repeat(1 << 21)).repeat(2));
    let (open, close) = (r#"{"not":"#.repeat(100_000), "}".repeat(100_000));
    folder.write("deep.json", format!(r#"{{"type":"nested","formula":{open}{{"lit":1}}{close}}}"#));
    for (script, cause) in [
        ("echo p cnf 2000000000 1 | ad verify -", "past the limit"),
        ("echo 2000000000 0 | ad verify - --ignore-header", "past the limit"),
        ("ad verify /dev/zero", "past the limit"),
        ("echo p cnf 9000 0 | ad reduce - --to read-once-dnf", "limit"),
        ("echo p cnf 90000 0 | ad reduce - --to parity", "--format sparse"),
        ("ad gen cnf random -n 100 -m 99999999999", "past the limit"),
        ("ad gen sample --class parity --n 9999 --rows 99999999999", "past the limit"),
        ("echo p sparse 1 99999999999 | ad eval x.txt - --format sparse", "past the limit"),
        ("echo 99999999999 0 | ad learn - --format cubes --class parity", "not a literal from"),
        ("echo '33554432 0|1' | ad learn - --format cubes --class conjunction", "past the limit"),
        ("echo p cnf 33554432 0 | ad query learn --learner horn --target -", "past the limit"),
        (
            "echo p sparse 1 67108864 | ad judge learner --class parity --data - --format sparse -- true",
            "past the limit",
        ),
        ("ad eval deep.txt one.obs", "past the limit"),
        ("ad eval deep.json one.obs", "limit"),
        ("ad learn wide.csv --class conjunction", "past the limit"),
        ("ad bench x.txt --rows 99999999999", "limit"),
        ("ad enumerate --class function --n 6 --count", "limit"),
        ("ad query measure --class threshold --n 19", "limit"),
        ("ad simulate --class parity --trials 99999999999", "trials"),
        ("ad claims --size 9", "cannot finish"),
        ("ad verify - --jobs 99999", "past the limit"),
    ] {
        let capped = format!("ulimit -d {CAP_KILOBYTES}; ad() {{ \"$0\" \"$@\"; }}; {script}");
        let mut command = Command::new("bash");
        // Each thread's stack counts towards the cap.
        command
            .args(["-c", &capped, BINARY])
            .env("RAYON_NUM_THREADS", "2")
            .current_dir(folder.path(""));
        let output = command.output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && errors.contains(cause),
            "{script}: {}: {errors:.300}",
            output.status
        );
    }
}
