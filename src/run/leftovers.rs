//! The process groups and scratch folders that must not outlive this process.
//!
//! Their owners drop them as a rule. A signal skips that, so its handler calls [`clear`]. SIGKILL
//! skips even the handler: then a keeper process ends the groups, and the next run in the same
//! place clears the folders.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;
use std::{fs, io};

use itertools::Itertools;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::{Deadline, lock};

/// Each line lists the live groups. The pipe closes when this process ends, however it does.
const KEEPER: &str = "while read -r line; do live=$line; done; kill -s KILL -- $live";

/// How long a group has to clear up after itself before it is killed.
const GRACE: Duration = Duration::from_secs(1);

static LEFTOVERS: Mutex<Leftovers> =
    Mutex::new(Leftovers { groups: Vec::new(), folders: Vec::new(), keeper: None });

pub struct Leftovers {
    /// A leader stays unreaped while it is listed, so that its number is still ours.
    groups: Vec<Pid>,
    pub(super) folders: Vec<PathBuf>,
    keeper: Option<Child>,
}

pub(super) fn list() -> MutexGuard<'static, Leftovers> {
    lock(&LEFTOVERS)
}

impl Leftovers {
    /// Starts `command` as the leader of a new group.
    pub(super) fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
        if self.keeper.is_none() {
            let mut keeper = Command::new("/bin/sh");
            keeper.args(["-c", KEEPER]).env_clear().current_dir("/").process_group(0);
            // A system with no shell loses only the cover against SIGKILL.
            self.keeper = keeper
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .ok();
        }
        let leader = command.process_group(0).spawn()?;
        self.groups.push(Pid::from_child(&leader));
        self.tell_keeper();
        Ok(leader)
    }

    /// Kills the group of `leader`, unless that is done.
    pub(super) fn kill(&mut self, leader: &mut Child) {
        if let Some(place) = self.groups.iter().position(|&group| group == Pid::from_child(leader))
        {
            // Both fail only if there is nothing left to kill. The leader may have left its group.
            _ = kill_process_group(self.groups.swap_remove(place), Signal::KILL);
            _ = leader.kill();
            self.tell_keeper();
        }
    }

    fn tell_keeper(&mut self) {
        let line = self.groups.iter().map(|group| -group.as_raw_pid()).join(" ") + "\n";
        if let Some(Child { stdin: Some(pipe), .. }) = &mut self.keeper {
            _ = pipe.write_all(line.as_bytes());
        }
    }
}

/// Whether the child `leader` has ended. It is left unreaped.
pub(super) fn has_ended(leader: Pid) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(waitid(WaitId::Pid(leader), options), Ok(None))
}

/// Ends every group and removes every folder, for a process that is about to die.
///
/// While the result is held, no thread starts a child, reports one's end or publishes a file.
pub fn clear() -> MutexGuard<'static, Leftovers> {
    let mut list = list();
    let signal =
        |signal| list.groups.iter().for_each(|&group| _ = kill_process_group(group, signal));
    signal(Signal::TERM);
    let grace = Deadline::after(Some(GRACE));
    while !list.groups.iter().copied().all(has_ended) && !grace.passed() {
        std::thread::sleep(GRACE / 500);
    }
    signal(Signal::KILL);
    list.groups.clear();
    list.tell_keeper();
    for folder in &list.folders {
        // Another thread may add a file while the first try runs.
        _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder));
    }
    list
}
