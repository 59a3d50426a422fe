//! Runs the samples in the manual. `tests/README.md` says what is done with each kind.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use stairwell::{Options, compile};

use super::{STAIRWELL, files, root, scratch};

/// A fenced block.
struct Sample {
    page: String,
    language: String,
    /// What follows the language on the fence's line.
    file: Option<String>,
    text: String,
}

fn samples() -> Vec<Sample> {
    let readme = fs::read_to_string(root().join("README.md")).ok().map(|text| ("README.md".into(), text));
    let mut samples = Vec::new();
    for (path, text) in files("docs", "md").into_iter().chain(readme) {
        for block in text.split("\n```").skip(1).step_by(2) {
            let (fence, text) = block.split_once('\n').unwrap();
            let (language, file) =
                fence.split_once(' ').map_or((fence, None), |(language, file)| (language, Some(file.to_owned())));
            let page = path.file_name().unwrap().display().to_string();
            samples.push(Sample { page, language: language.to_owned(), file, text: format!("{text}\n") });
        }
    }
    samples
}

#[test]
fn commands_print_what_the_manual_says() {
    let programs = Path::new(STAIRWELL).parent().unwrap().to_owned();
    let path = env::join_paths([programs].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    for page in samples().chunk_by(|first, second| first.page == second.page) {
        let folder = scratch(&page[0].page);
        for sample in page {
            if let Some(file) = &sample.file {
                fs::write(folder.join(file), &sample.text).unwrap();
            }
            for exchange in format!("\n{}", sample.text).split("\n$ ").skip(1).filter(|_| sample.language == "console")
            {
                let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
                let script = format!("exec 2>&1; set -o pipefail; {command}");
                let output = Command::new("bash")
                    .args(["-c", &script])
                    .env("PATH", &path)
                    .current_dir(&folder)
                    .output()
                    .unwrap();
                let printed = String::from_utf8_lossy(&output.stdout);
                let ended_right = output.status.code() == Some(expected.starts_with("error").into());
                assert!(ended_right && shows(expected, &printed), "in {}, `{command}` prints:\n{printed}", sample.page);
            }
        }
    }
}

/// Whether the lines are the same, however they are spaced. A line of `...` stands for any lines.
fn shows(expected: &str, printed: &str) -> bool {
    let lines = |text: &str| -> String {
        let words = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        words.filter(|line| !line.is_empty()).map(|line| line + "\n").collect()
    };
    let (expected, printed) = (lines(expected), lines(printed));
    let pieces: Vec<&str> = expected.split("...\n").collect();
    let rest = pieces.iter().try_fold(printed.as_str(), |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some()
        && printed.starts_with(pieces[0])
        && printed.ends_with(pieces[pieces.len() - 1])
        && (pieces.len() > 1 || printed == expected)
}

#[test]
fn ir_samples_are_accepted() {
    for sample in samples().iter().filter(|sample| sample.file.is_none()) {
        let options = match sample.language.as_str() {
            "llvm" => Options::new().target("nvptx64").stop_after("retarget"),
            "mir" => Options::new().verify(true),
            _ => continue,
        };
        compile(&sample.text, &options).unwrap_or_else(|error| panic!("in {}: {error}\n{}", sample.page, sample.text));
    }
}

#[test]
fn rust_samples_are_taken_from_the_source() {
    let words = |text: &str| {
        text.split_whitespace().filter(|word| !matches!(*word, "///" | "//!")).collect::<Vec<_>>().join(" ")
    };
    let sources: Vec<String> = files("src", "rs").iter().map(|(_, text)| words(text)).collect();
    for sample in samples().iter().filter(|sample| sample.language == "rust") {
        let wanted = words(&sample.text);
        assert!(
            sources.iter().any(|source| source.contains(&wanted)),
            "in {}, this is not in src:\n{}",
            sample.page,
            sample.text
        );
    }
}

#[test]
fn the_pass_reference_is_fresh() {
    let (page, output) =
        (root().join("docs/passes.md"), Command::new(STAIRWELL).arg("--pass-reference").output().unwrap());
    assert!(output.status.success());
    if env::var_os("BLESS").is_some() {
        fs::write(&page, &output.stdout).unwrap();
    }
    assert!(
        fs::read(page).unwrap() == output.stdout,
        "docs/passes.md is stale: run `BLESS=1 cargo test --test interfaces reference`"
    );
}
