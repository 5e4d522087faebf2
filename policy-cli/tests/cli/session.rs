//! Runs the binary in a folder of its own, and keeps a transcript.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const ACCESS: &str = "(test(submit) ; (test(approve) ; act(provision) | test(reject) ; act(close)))*";
pub const DOOR: &str =
    "chart { start shut  from shut on push act(creak) goto open  from open on pull goto shut  state shut accept }";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The binary, whatever the environment of the tests says about colour.
pub fn policy() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_policy"));
    command.env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE").env("TERM", "xterm");
    command
}

/// A file to read `bytes` from. Unlike a pipe, it cannot fill up or close early.
pub fn file_of(bytes: &[u8]) -> fs::File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    file.rewind().unwrap();
    file
}

#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn json_lines(&self) -> Vec<serde_json::Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub struct Session {
    folder: TempDir,
    pub transcript: String,
}

impl Session {
    /// The folder holds `access.policy` and `door.policy`.
    pub fn new() -> Self {
        let session = Self { folder: TempDir::new().unwrap(), transcript: String::new() };
        session.write("access.policy", ACCESS);
        session.write("door.policy", DOOR);
        session
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = policy();
        command.current_dir(&self.folder).args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&mut self, arguments: &str) -> Ran {
        self.pipe("", arguments)
    }

    pub fn pipe(&mut self, stdin: impl AsRef<[u8]>, arguments: &str) -> Ran {
        let output = self.command(arguments).stdin(file_of(stdin.as_ref())).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let code = output.status.code().unwrap();
        let input = match stdin.as_ref() {
            [] => String::new(),
            bytes if bytes.len() > 200 => format!(" <<< ({} bytes)", bytes.len()),
            bytes => format!(" <<< {:?}", String::from_utf8_lossy(bytes)),
        };
        self.transcript.extend(["$ policy ", arguments, &input, "\n", &stdout]);
        self.transcript.extend(stderr.lines().flat_map(|line| ["[stderr] ", line, "\n"]));
        self.transcript.extend(["[exit ", &code.to_string(), "]\n\n"]);
        Ran { code, stdout, stderr }
    }
}
