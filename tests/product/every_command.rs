//! Every command, in the middle of long work, against a time limit, a closed pipe and an interrupt.

use std::fs::File;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use itertools::Itertools;
use rustix::process::{Pid, Signal, kill_process};

use crate::common::Folder;

/// A command; arguments that keep it busy; a line that its input repeats for ever; and its exit
/// codes when time runs out, and when nobody reads either.
const BUSY: [(&str, &str, &str, [i32; 2]); 21] = [
    ("verify", "hard.cnf --certificates c", "", [3, 3]),
    ("recheck", "endless", "c", [3, 3]),
    ("reduce", "- --to parity --out rows.obs", "c", [3, 3]),
    ("eval", "hard.cnf blank.cubes", "", [3, 3]),
    ("bench", "hard.cnf", "", [3, 3]),
    ("learn", "hard.sparse --class parity --out rule.json", "", [3, 3]),
    ("fit", "noisy.obs --class decision-list --k 3 --out rule.json", "", [0, 0]),
    ("gen cnf random", "-n 1000 -m 170000000", "", [3, 0]),
    ("gen cnf planted", "-n 1000 -m 170000000", "", [3, 0]),
    ("gen cnf pigeonhole", "--holes 800", "", [3, 0]),
    ("gen cnf parity", "-n 5000000", "", [3, 0]),
    ("gen sample", "--class parity --n 20 --rows 60000000", "", [3, 0]),
    ("simulate", "--class threshold --trials 1000000 --plot p.svg", "", [3, 3]),
    ("enumerate", "--class monotone-function --n 6 --count --limit 9000000", "", [3, 3]),
    ("claims", "--size 3", "", [3, 3]),
    ("judge learner", "--class parity --shrink-time 0.1 --no-save -- sh nap.sh", "", [1, 1]),
    ("judge reduction", "--class parity --shrink-time 0.1 --no-save -- sh nap.sh", "", [1, 1]),
    ("query learn", "--learner parity --n 5 -- sh nap.sh", "", [3, 3]),
    ("query measure", "--class threshold --n 4 --oracles sub,sup --effort 1000000", "", [3, 3]),
    ("report", "- --out page.html", "", [3, 3]),
    ("completions", "bash", "", [0, 0]),
];

const SETUP: &str = "
autodidact gen cnf pigeonhole --holes 14 > hard.cnf
autodidact reduce hard.cnf --to parity --out hard.sparse
autodidact gen sample --class parity --n 20 --rows 2000 > noisy.obs
autodidact verify <(autodidact gen cnf pigeonhole --holes 2) --certificates endless && ln -sf /dev/stdin endless/*/formula.lrat
echo 0 > blank.cubes
echo 'echo $$ >> naps; exec sleep 600' > nap.sh
mkdir tmp";

struct Busy {
    child: Child,
    feeder: Child,
    name: String,
}

impl Busy {
    fn start(folder: &Folder, name: &str, arguments: &str, line: &str, out: Stdio) -> Self {
        let mut feeder = Command::new("yes")
            .arg(line)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut command = folder.command(&format!("{name} {arguments}"));
        command
            .env("TMPDIR", folder.path("tmp"))
            .stdin(feeder.stdout.take().unwrap())
            .stdout(out)
            .stderr(File::create(folder.path("errors")).unwrap());
        // SAFETY: `signal` may be called after a fork. A shell ignores SIGINT for a test run in the background.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            })
        };
        Self { child: command.spawn().unwrap(), feeder, name: name.into() }
    }

    /// Waits for its end, which has left nothing behind. The work would take far longer than this waits.
    fn end(mut self, folder: &Folder) -> ExitStatus {
        let status = crate::common::eventually(|| self.child.try_wait().unwrap());
        _ = (self.child.kill(), self.feeder.kill(), self.feeder.wait());
        let (name, errors) = (self.name, folder.read("errors"));
        assert!(!errors.contains("panicked") && !errors.contains("pipe"), "{name}: {errors}");
        assert_eq!(folder.leftovers(), [""; 0], "{name}");
        status.unwrap_or_else(|| panic!("{name} runs on"))
    }
}

#[test]
fn every_command_heeds_a_time_limit_a_closed_pipe_and_an_interrupt() {
    let leaves = crate::commands()
        .into_iter()
        .filter(|(_, names)| names.is_empty())
        .map(|(command, _)| command);
    assert_eq!(
        leaves.sorted().collect_vec(),
        BUSY.iter().map(|case| case.0).sorted().collect_vec()
    );
    let folder = Folder::new();
    folder.shell(SETUP).exits(0);
    for (name, arguments, line, [late, unread]) in BUSY {
        let start = |options: &str, out| {
            Busy::start(&folder, &format!("{name} {options}"), arguments, line, out)
        };
        assert_eq!(start("--timeout 0.1", Stdio::null()).end(&folder).code(), Some(late), "{name}");

        let (_, closed) = io::pipe().unwrap();
        let code = start("--timeout 0.1", closed.into()).end(&folder).code().unwrap();
        // A generator may meet its limit before it meets the closed pipe.
        assert!(code == unread || name.starts_with("gen") && code == late, "{name}: {code}");

        let busy = start("", Stdio::null());
        std::thread::sleep(Duration::from_millis(150));
        kill_process(Pid::from_child(&busy.child), Signal::INT).unwrap();
        let status = busy.end(&folder);
        assert!(
            status.signal() == Some(Signal::INT.as_raw()) || name == "completions",
            "{name}: {status}"
        );
    }
}
