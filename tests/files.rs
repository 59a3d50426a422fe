//! Runs every `.ll` and `.mir` file under `tests/` that has a `; RUN:` or `; CHECK:` line. `tests/README.md` describes
//! the format.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};

/// All that follows this line is the expected output, as comments.
const DIVIDER: &str = "; ---- expected ----\n";

/// One command of a test.
#[derive(Clone)]
struct Run {
    /// `RUN`, `CHECK` or `TOOL`.
    kind: String,
    line: String,
    words: Vec<String>,
    /// Pieces of text, each with whether the output must have it or must lack it.
    demands: Vec<(bool, String)>,
}

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let mut trials = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry.expect("the tests folder can be read").into_path();
        if path.extension().is_some_and(|extension| extension == "ll" || extension == "mir") {
            let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
            trials.extend(trials_of(name, path));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// The outside tools are a test of their own, so that only they are skipped where a tool is missing.
fn trials_of(name: String, path: PathBuf) -> Vec<Trial> {
    let text = String::from_utf8_lossy(&fs::read(&path).expect("a test can be read")).into_owned();
    let runs = match runs(&text) {
        Ok(runs) if runs.is_empty() => return Vec::new(),
        Ok(runs) => runs,
        Err(fault) => return vec![Trial::test(name, || Err(fault))],
    };
    let mut trials = Vec::new();
    let tools: Vec<&str> = runs.iter().filter(|run| run.kind == "TOOL").map(|run| run.words[0].as_str()).collect();
    if !tools.is_empty() {
        let missing = tools.iter().find(|tool| find_tool(tool).is_none());
        let skipped = missing.is_some() && env::var("CI").as_deref() != Ok("true");
        let note = missing.map_or("outside tools".to_owned(), |tool| format!("{tool} IS NOT INSTALLED"));
        let (path, runs) = (path.clone(), runs.clone());
        trials.push(
            Trial::test(format!("{name} ({note})"), move || check_tools(&path, &runs)).with_ignored_flag(skipped),
        );
    }
    trials.push(Trial::test(name, move || check(&path, &text, &runs)));
    trials
}

fn without_expected(text: &str) -> &str {
    text.split_once(DIVIDER).map_or(text, |(input, _)| input)
}

fn runs(text: &str) -> Result<Vec<Run>, Failed> {
    let mut runs: Vec<Run> = Vec::new();
    let lines = without_expected(text).trim_start_matches('\u{feff}').lines();
    for (kind, rest) in lines.filter_map(|line| line.trim_start().strip_prefix("; ")?.split_once(':')) {
        let line = rest.trim().to_owned();
        match kind {
            "TOOL" if line.is_empty() => return Err("TOOL needs a command".into()),
            "RUN" | "CHECK" | "TOOL" => {
                let words = shlex::split(&line).ok_or("a quote is not closed")?;
                runs.push(Run { kind: kind.to_owned(), line, words, demands: Vec::new() });
            }
            "HAS" | "LACKS" => {
                runs.last_mut().ok_or("HAS and LACKS follow a command")?.demands.push((kind == "HAS", line))
            }
            _ => {}
        }
    }
    Ok(runs)
}

fn check(path: &Path, text: &str, runs: &[Run]) -> Result<(), Failed> {
    let mut expected = String::new();
    for run in runs.iter().filter(|run| run.kind != "TOOL") {
        let mut command = stairwell(path, run);
        command.arg("--verify-machineinstrs");
        if run.words.first().is_none_or(|first| first != "run") && env::var_os("NO_RESUME").is_none() {
            command.arg("--verify-resume");
        }
        let output = judge(run, command.output()?)?;
        if run.kind == "RUN" {
            for line in format!("$ {}\n{output}", run.line).lines() {
                writeln!(expected, "{}", format!("; {line}").trim_end())?;
            }
        }
    }
    let input = without_expected(text);
    let fresh = match expected.is_empty() {
        true => input.to_owned(),
        false => format!("{}\n\n{DIVIDER}{expected}", input.trim_end()),
    };
    if fresh == text {
        Ok(())
    } else if env::var_os("BLESS").is_some() {
        Ok(fs::write(path, fresh)?)
    } else {
        let difference =
            similar::TextDiff::from_lines(text, &fresh).unified_diff().header("expected", "found").to_string();
        Err(format!("{difference}\nIf this is right, run the test again with BLESS=1.").into())
    }
}

/// In a tool's command, `%s` is the output of the compile above it, and `%t` a name for temporary files.
fn check_tools(path: &Path, runs: &[Run]) -> Result<(), Failed> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(path.strip_prefix(env!("CARGO_MANIFEST_DIR"))?);
    fs::create_dir_all(&folder)?;
    let [compiled, temporary] = ["output", "temporary"].map(|name| folder.join(name).to_string_lossy().into_owned());
    for group in runs.chunk_by(|_, next| next.kind == "TOOL").filter(|group| group.len() > 1) {
        let result = stairwell(path, &group[0]).output()?;
        fs::write(&compiled, &result.stdout)?;
        judge(&group[0], result)?;
        for run in &group[1..] {
            let tool =
                find_tool(&run.words[0]).ok_or("the tool is not installed; `node scripts/tools.js` installs it")?;
            let words = run.words[1..].iter().map(|word| word.replace("%s", &compiled).replace("%t", &temporary));
            judge(run, Command::new(tool).args(words).current_dir(path.parent().unwrap()).output()?)?;
        }
    }
    Ok(())
}

/// `scripts/tools.js` links each tool into `target/tools` under its plain name.
fn find_tool(name: &str) -> Option<PathBuf> {
    Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tools").join(name)).filter(|path| path.exists())
}

fn stairwell(path: &Path, run: &Run) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stairwell"));
    command.current_dir(path.parent().unwrap()).args(&run.words).arg(path.file_name().unwrap());
    command
}

/// Checks the exit status and the demands. Returns standard output, standard error and any other status than 0.
fn judge(run: &Run, result: Output) -> Result<String, Failed> {
    let mut output = String::from_utf8_lossy(&[result.stdout, result.stderr].concat()).into_owned();
    let asks_for_error = run.demands.iter().any(|(wanted, piece)| *wanted && piece.starts_with("error"));
    match result.status.code() {
        Some(0) => {}
        Some(1) if asks_for_error => output.push_str("exit status 1\n"),
        _ => return Err(format!("`{}` ended with {}:\n{output}", run.line, result.status).into()),
    }
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let whole = squeezed(&output);
    match run.demands.iter().find(|(wanted, piece)| whole.contains(&squeezed(piece)) != *wanted) {
        Some((true, piece)) => Err(format!("the output of `{}` lacks `{piece}`:\n{output}", run.line).into()),
        Some((false, piece)) => Err(format!("the output of `{}` has `{piece}`:\n{output}", run.line).into()),
        None => Ok(output),
    }
}
