//! What the test programs share: running the binary, and seeded property tests.

#![allow(dead_code, reason = "each test program uses its own part")]

pub mod formulas;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

/// Cargo names it only to the test programs, not to the tests within the library.
pub const BINARY: &str = match option_env!("CARGO_BIN_EXE_autodidact") {
    Some(path) => path,
    None => "",
};

/// The same `cases` cases on every run.
pub fn seeded_cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

/// What `look` finds within half a minute.
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    (0..3000).find_map(|_| {
        look().or_else(|| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            None
        })
    })
}

/// A scratch folder in which the binary runs.
pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Hidden files, and the processes listed in the file `naps` that do not end.
    pub fn leftovers(&self) -> Vec<String> {
        let entries = walkdir::WalkDir::new(&self.0).min_depth(1).into_iter().flatten();
        let hidden = entries
            .map(|entry| entry.file_name().display().to_string())
            .filter(|name| name.starts_with('.'));
        let is_asleep = |pid: &str| {
            std::fs::read_to_string(format!("/proc/{pid}/stat"))
                .is_ok_and(|stat| stat.contains("(sleep) S"))
        };
        let naps = std::fs::read_to_string(self.path("naps")).unwrap_or_default();
        hidden
            .chain(
                naps.lines()
                    .filter(|pid| eventually(|| (!is_asleep(pid)).then_some(())).is_none())
                    .map(String::from),
            )
            .collect()
    }

    /// The binary with `arguments`, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.0);
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    /// Runs a bash `script`, with the binary on its path.
    pub fn shell(&self, script: &str) -> Run {
        let binaries = std::path::Path::new(BINARY).parent().unwrap().display();
        let path = format!("{binaries}:{}", std::env::var("PATH").unwrap());
        Run::of(
            Command::new("bash").args(["-c", script]).env("PATH", path).current_dir(&self.0),
            "",
        )
    }

    pub fn pipe(&self, input: &str, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments), input)
    }
}

impl Run {
    fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Asserts the exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts exit code 2 and a message that contains `expected`.
    #[track_caller]
    pub fn refuses(self, expected: &str) {
        let run = self.exits(2);
        assert!(run.stderr.contains(expected), "expected {expected:?} in {:?}", run.stderr);
    }

    pub fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The only JSON line.
    #[track_caller]
    pub fn record(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}
