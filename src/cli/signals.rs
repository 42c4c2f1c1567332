//! Signals: nothing is left behind, and a search that has something to show gets to show it.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32};
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::run::{Deadline, leftovers};

/// How long a search has to wind down.
const GRACE: Duration = Duration::from_secs(5);

/// Cancels every deadline of the command.
pub static CANCEL: AtomicBool = AtomicBool::new(false);
static WINDS_DOWN: AtomicBool = AtomicBool::new(false);
static CAUGHT: AtomicI32 = AtomicI32::new(0);

/// Starts to watch for the signals that ask a program to end, unless they are ignored, as under `nohup`.
pub fn watch() -> io::Result<()> {
    let mut signals = Signals::new(
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)),
    )?;
    let watch = move || {
        let Some(signal) = signals.forever().next() else { return };
        if WINDS_DOWN.load(Relaxed) {
            CAUGHT.store(signal, Relaxed);
            CANCEL.store(true, Relaxed);
            // `timeout` signals both the command and its group, so a repeat at once is the same request.
            std::thread::sleep(GRACE / 20);
            signals.pending().for_each(drop);
            let grace = Deadline::after(Some(GRACE));
            while !grace.passed() && signals.pending().next().is_none() {
                std::thread::sleep(GRACE / 100);
            }
        }
        die(signal);
    };
    std::thread::Builder::new().stack_size(1 << 17).spawn(watch).map(drop)
}

/// From now on a signal cancels the search, and ends the program only once it has printed and saved.
pub fn wind_down() {
    WINDS_DOWN.store(true, Relaxed);
}

pub fn was_interrupted() -> bool {
    CAUGHT.load(Relaxed) != 0
}

/// Ends the program by the signal that it wound down for, if any, so that a calling script stops too.
pub fn finish() {
    if was_interrupted() {
        die(CAUGHT.load(Relaxed));
    }
}

fn die(signal: i32) {
    let _nothing_new_starts = leftovers::clear();
    _ = emulate_default_handler(signal);
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and a null action only reads the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
