//! What an author reads after each mistake. `TRYBUILD=overwrite` records the messages again.

use std::fs;
use std::path::Path;

#[test]
fn messages() {
    // The cases' paths are relative to the crate that trybuild makes for them.
    let trial_crate = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild").join(env!("CARGO_PKG_NAME"));
    fs::create_dir_all(&trial_crate).unwrap();
    for file in fs::read_dir("tests/ui/files").unwrap().map(Result::unwrap) {
        fs::copy(file.path(), trial_crate.join(file.file_name())).unwrap();
    }
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}
