//! What must hold of every step of every example on every target. The page relies on all of it.

use stairwell::explore::{At, Session};
use stairwell::{Options, compile};

use super::files;

fn at(step: usize) -> At {
    At { step, rewrites: None }
}

fn check_examples(target: &str) {
    let (mut faults, mut compiled) = (Vec::new(), 0);
    for (path, text) in files("www/examples", "ll") {
        let session = Session::open(text.clone(), &[format!("--mtriple={target}")], None);
        let plain = compile(&text, &Options::new().target(target));
        let mut fault = |message: String| faults.push(format!("{}: {message}", path.file_name().unwrap().display()));
        match plain {
            Ok(output) if output.assembly == session.output().assembly => compiled += 1,
            Ok(_) => fault("tracing changes the output".to_owned()),
            Err(error) if error.to_string().contains("internal") => fault(error.to_string()),
            Err(error) => assert_eq!(error.diagnostics, session.summary().diagnostics),
        }
        for unit in -1..session.summary().functions.len() as i32 {
            check_unit(&session, unit, &mut fault);
        }
    }
    assert!(faults.is_empty(), "on {target}:\n{}", faults.join("\n"));
    assert!(compiled >= 5, "only {compiled} examples compile for {target}");
}

fn check_unit(session: &Session, unit: i32, fault: &mut dyn FnMut(String)) {
    let steps = session.summary().steps;
    for (step, stat) in session.history(unit).iter().enumerate().skip(1).filter(|(_, stat)| stat.changed) {
        let (diff, pass) = (session.diff(unit, at(step - 1), at(step)), steps[step].pass);
        assert!(diff.rows.iter().filter_map(|row| row.before).eq(0..diff.before.len()), "{pass}");
        assert!(diff.rows.iter().filter_map(|row| row.after).eq(0..diff.after.len()), "{pass}");
        assert!(session.changed_units(step).contains(&unit), "{pass}");
        if pass == "emit" {
            // A function that was inlined everywhere is gone by now.
            let is_left = diff.before.iter().any(|line| line.id.is_some());
            if unit >= 0 && is_left && diff.after.iter().all(|line| line.id.is_none()) {
                fault("no line of the output leads back to an instruction".to_owned());
            }
            continue;
        }
        assert_eq!(diff.after.iter().filter(|line| line.id.is_some()).count(), stat.instructions, "{pass}");
        if stat.added + stat.removed + stat.rewritten > 0 && session.remarks(unit, step).is_empty() {
            fault(format!("`{pass}` changes instructions without a remark"));
        }
        // The first and the middle rewrite stand for all: each must leave something that can be shown.
        for rewrites in [1, diff.rewrites / 2].into_iter().filter(|&count| 0 < count && count < diff.rewrites) {
            let partial = session.diff(unit, at(step - 1), At { step, rewrites: Some(rewrites) });
            assert!(!partial.after.is_empty(), "{pass}");
        }
    }
}

#[test]
fn nvptx() {
    check_examples("nvptx64");
}

#[test]
fn spirv() {
    check_examples("spirv64");
}

#[test]
fn hexagon() {
    check_examples("hexagon");
}

#[test]
fn amdil() {
    check_examples("amdil");
}

const FUSED: &str = "define float @f(float %a, float %b, float %c) {
  %unused = fsub float %a, %b
  %idle = fdiv float %a, %b
  %product = fmul contract float %a, %b
  %sum = fadd contract float %product, %c
  ret float %sum
}";

fn fused(flags: &[&str]) -> Session {
    let flags: Vec<String> = ["--mtriple=nvptx64"].iter().chain(flags).map(|&flag| flag.to_owned()).collect();
    Session::open(FUSED.to_owned(), &flags, None)
}

#[test]
fn a_replayed_step_is_the_step_that_ran() {
    let session = fused(&[]);
    for (index, step) in
        session.summary().steps.iter().enumerate().filter(|(_, step)| step.changed && step.pass != "emit")
    {
        let stopped = compile(FUSED, &Options::new().target("nvptx64").stop_after(&step.label)).unwrap();
        assert_eq!(session.text(index), stopped.assembly);
    }
}

#[test]
fn an_output_line_leads_back_to_all_that_it_was_made_from() {
    let session = fused(&[]);
    let fma = session.output().assembly.lines().position(|line| line.contains("fma.")).unwrap() + 1;
    let place = session.output_lines().into_iter().find(|place| place.line == fma).unwrap();
    assert_eq!(session.follow(place.unit, place.id).input_lines, [4, 5]);
    let product = session.locate(4).unwrap();
    assert!(session.follow(product.unit, product.id.unwrap()).ids.contains(&place.id));
}

#[test]
fn rewrites_can_be_made_one_at_a_time() {
    let session = fused(&[]);
    let step = session.history(0).iter().position(|stat| stat.removed == 2).unwrap();
    let after = |rewrites| session.diff(0, at(step - 1), At { step, rewrites: Some(rewrites) }).after.len();
    assert_eq!([after(1), after(2)], [after(0) - 1, after(0) - 2]);
}

#[test]
fn a_refusal_keeps_the_steps_before_it() {
    let refused = format!(
        "{FUSED}\ndefine x86_fp80 @g(x86_fp80 %x) {{\n  %y = fmul x86_fp80 %x, %x\n  ret x86_fp80 %y\n}}\n{}",
        FUSED.replace("@f", "@h")
    );
    let session = Session::open(refused, &["--mtriple=nvptx64".to_owned()], None);
    let summary = session.summary();
    assert!(!summary.ok && summary.diagnostics[0].line.is_some_and(|line| (8..=9).contains(&line)));
    assert!(session.history(2).iter().any(|stat| stat.removed == 2), "the function after the refused one caught up");
    assert_eq!(session.history(2).len(), summary.steps.len());
}

#[test]
fn bad_flags_are_diagnostics() {
    let summary = fused(&["--disable-pass=dcee"]).summary();
    assert_eq!(summary.diagnostics[0].help.as_deref(), Some("did you mean `dce`?"));
    assert!(!summary.ok && summary.steps.is_empty());
}
