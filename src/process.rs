//! Child processes that end together with everything they started.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

/// The groups that are running. A leader stays unreaped while it is listed, so its number is ours.
static RUNNING: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<Pid>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A child in a process group of its own. Dropping it kills the whole group.
#[derive(Debug)]
pub struct Group {
    leader: Child,
}

impl Group {
    /// Starts `command`.
    ///
    /// # Errors
    /// If it cannot be started.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut running = running();
        let leader = command.process_group(0).spawn()?;
        running.push(Pid::from_child(&leader));
        Ok(Self { leader })
    }

    /// The child, for its pipes.
    pub fn leader(&mut self) -> &mut Child {
        &mut self.leader
    }

    /// Waits for the child for at most `limit`, then kills what is left of the group.
    ///
    /// Returns `None` if the time ran out first.
    ///
    /// # Errors
    /// If the system cannot wait for the child.
    pub fn wait(&mut self, limit: Option<Duration>) -> io::Result<Option<ExitStatus>> {
        let pid = Pid::from_child(&self.leader);
        let (ended, end) = mpsc::channel();
        let in_time = std::thread::scope(|scope| {
            scope.spawn(move || {
                let exit =
                    || waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
                ended.send(rustix::io::retry_on_intr(exit).is_ok())
            });
            let in_time = end.recv_timeout(limit.unwrap_or(Duration::MAX)).is_ok();
            self.kill();
            in_time
        });
        Ok(in_time.then_some(self.leader.wait()?))
    }

    fn kill(&mut self) {
        let pid = Pid::from_child(&self.leader);
        let mut running = running();
        if let Some(position) = running.iter().position(|&listed| listed == pid) {
            // Both fail only if there is nothing left to kill. The leader may have left its group.
            let _ = kill_process_group(running.swap_remove(position), Signal::KILL);
            let _ = self.leader.kill();
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
        let _ = self.leader.wait();
    }
}

/// Makes Ctrl-C, `SIGTERM` and `SIGHUP` kill every [`Group`] before they end this process.
///
/// Groups do not get the terminal's signals. A program calls this once, before it starts any.
///
/// # Errors
/// If the handlers cannot be installed.
pub fn kill_groups_on_signal() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // The lock stays held, so that no thread starts another group or reports these.
            let running = running();
            for &group in running.iter() {
                let _ = kill_process_group(group, Signal::KILL);
            }
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}
