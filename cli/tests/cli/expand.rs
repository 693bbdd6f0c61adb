//! `chat-template expand`. Its snapshots show changes of the generated code in review.
//!
//! Each `snapshots/NAME.jinja` has its code in `snapshots/NAME.txt`. To update them all, run
//! `UPDATE_EXPECT=1 cargo test -p chat-template-cli`.

use std::fs;
use std::path::Path;

use expect_test::expect_file;

use crate::Folder;

#[test]
fn the_generated_code_is_as_in_the_snapshots() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let snapshots = package.join("tests/cli/snapshots");
    let files = fs::read_dir(&snapshots).unwrap().map(|entry| entry.unwrap().path());
    let templates = files.filter(|path| path.extension().is_some_and(|it| it == "jinja"));
    for path in templates.chain([package.join("../templates/chatml.jinja")]) {
        let code = Folder::new(&fs::read_to_string(&path).unwrap(), "").run("expand t.jinja").ok();
        let snapshot = snapshots.join(path.file_name().unwrap()).with_extension("txt");
        expect_file![snapshot].assert_eq(&code);
    }
}

#[test]
fn a_fixed_variable_is_folded_in() {
    let folder = Folder::new("{% if loud %}{{ 'a' * 5 }}{% endif %}", "");
    assert!(folder.run("expand t.jinja --fixed loud=true").ok().contains("aaaaa"));
    assert!(!folder.run("expand t.jinja --fixed loud=false").ok().contains("aaaaa"));
    folder.run("expand t.jinja --fixed loud=[]").fails(&["cannot fix `loud`"]);
    folder.run("expand t.jinja --fixed loud=1 --fixed loud=2").fails(&["`loud` is fixed twice"]);
}
