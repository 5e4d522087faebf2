//! Runs one version of the `policy` command.

use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

pub struct Policy {
    binary: PathBuf,
    /// The warnings that it has been told to let pass.
    pub allowed: Vec<String>,
}

impl Policy {
    pub fn new(binary: &str) -> Self {
        Self { binary: binary.into(), allowed: Vec::new() }
    }

    fn run(&self, arguments: &[&str]) -> Output {
        let flags = self.allowed.iter().flat_map(|warning| ["--allow", warning]);
        Command::new(&self.binary).args(arguments).args(flags).output().expect("the command starts")
    }

    /// A record for each file.
    pub fn check(&self, files: &[&str]) -> Vec<Value> {
        let output = self.run(&[&["check", "--json"], files].concat());
        let lines = String::from_utf8_lossy(&output.stdout);
        let records: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).expect("JSON")).collect();
        assert_eq!(records.len(), files.len(), "{}", String::from_utf8_lossy(&output.stderr));
        records
    }

    /// The same, with every warning allowed that would reject one of the files. None can change a fingerprint.
    pub fn check_leniently(&mut self, files: &[&str]) -> Vec<Value> {
        loop {
            let records = self.check(files);
            let known = self.allowed.len();
            let diagnostics = records.iter().filter_map(|record| record["diagnostics"].as_array()).flatten();
            let errors = diagnostics.filter(|diagnostic| diagnostic["severity"] == "error");
            for code in errors.filter_map(|error| error["code"].as_str()) {
                if !self.allowed.iter().any(|allowed| allowed == code) && self.is_warning(code, files[0]) {
                    self.allowed.push(code.to_owned());
                }
            }
            if self.allowed.len() == known {
                return records;
            }
        }
    }

    /// An unknown warning is a wrong argument.
    fn is_warning(&self, code: &str, file: &str) -> bool {
        self.run(&["check", file, "--allow", code]).status.code() != Some(2)
    }

    /// The output of a run that answers yes, or else its messages.
    pub fn output(&self, arguments: &[&str]) -> Result<String, String> {
        let Output { status, stdout, stderr } = self.run(arguments);
        let printed = String::from_utf8_lossy(&stdout).into_owned();
        if status.success() { Ok(printed) } else { Err(printed + &String::from_utf8_lossy(&stderr)) }
    }
}
