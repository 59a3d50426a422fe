//! Tests of the ways in: the command line, the trace behind the page, and the manual's samples.

mod command;
mod docs;
mod growth;
mod trace;

use std::fs;
use std::path::{Path, PathBuf};

const STAIRWELL: &str = env!("CARGO_BIN_EXE_stairwell");

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files under a folder of the project that have this extension, each with its text.
fn files(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let paths =
        walkdir::WalkDir::new(root().join(folder)).sort_by_file_name().into_iter().map(|it| it.unwrap().into_path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|it| it == extension));
    wanted.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// A fresh folder that holds the playground's examples.
fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("interfaces").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    for (path, text) in files("www/examples", "ll") {
        fs::write(folder.join(path.file_name().unwrap()), text).unwrap();
    }
    folder
}
