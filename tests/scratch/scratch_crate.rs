use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A library or program that depends on policy-core under the name `fsm`.
pub struct ScratchCrate {
    pub root: PathBuf,
}

impl ScratchCrate {
    pub fn new(name: &str, edition: &str, features: &[&str]) -> Self {
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().find(|it| it.join("policy-core").is_dir());
        let workspace = workspace.unwrap();
        let scratch = Self { root: Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch").join(name) };
        let _ = fs::remove_dir_all(&scratch.root);
        fs::create_dir_all(scratch.root.join("src")).unwrap();
        fs::copy(workspace.join("Cargo.lock"), scratch.root.join("Cargo.lock")).unwrap();
        let path = workspace.join("policy-core");
        let manifest = format!(
            "[workspace]\n[package]\nname = '{name}'\nedition = '{edition}'\n\
             [dependencies]\nfsm = {{ package = 'policy-core', path = '{}', features = {features:?} }}\n",
            path.display()
        );
        scratch.write("Cargo.toml", manifest);
        scratch
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.root.join(path), contents).unwrap();
    }

    /// Runs Cargo, which must succeed with no warning, and returns what it printed.
    pub fn cargo(&self, arguments: &[&str]) -> String {
        let Output { status, stdout, stderr } = self.try_cargo(arguments);
        assert!(status.success() && stderr.is_empty(), "cargo {arguments:?}\n{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    pub fn try_cargo(&self, arguments: &[&str]) -> Output {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments).current_dir(&self.root).env("CARGO_TARGET_DIR", self.target());
        cargo.env("CARGO_TERM_QUIET", "true").env("CARGO_TERM_COLOR", "never");
        cargo.output().unwrap()
    }

    /// All scratch crates share it, so that the macro is built once.
    pub fn target(&self) -> PathBuf {
        self.root.with_file_name("target")
    }
}
