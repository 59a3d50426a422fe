//! The driver's own checks, tried with passes that break the rules.

mod extending;

use super::{Constraint, Context, Listing, Options, Pass, Phase, Pipeline, RuleIndex, schedule};
use crate::api::open;
use crate::diagnostic::{Result, Severity};
use crate::ir::{Editor, op};
use crate::targets;

const INPUT: &str = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, %x\n  ret i32 %y\n}";

/// The IR after a pass that is in no pipeline.
fn run_alone(pass: Pass, text: &str) -> Result<String> {
    let mut driver = open(text, &Options::new().target("nvptx64").verify(true).stop_after("retarget"))?;
    let rules = RuleIndex::new(pass.rules, &driver.schedule.settings);
    driver.schedule.stages.push(super::Stage { pass, label: pass.id.to_owned(), disabled: false, rules });
    Ok(driver.emit(Listing::default())?.text)
}

fn fault_of(run: fn(&mut Editor, &Context) -> Result<()>) -> String {
    let problem = run_alone(Pass { id: "faulty", function: Some(run), ..Pass::OPTIONAL }, INPUT).unwrap_err();
    assert_eq!(problem.severity, Severity::Bug);
    problem.message
}

#[test]
fn a_panic_is_an_internal_error_that_names_the_pass() {
    assert_eq!(fault_of(|_, _| panic!("oh no")), "panic in `faulty` on `@f`: oh no");
}

#[test]
fn the_verifier_blames_the_pass_that_broke_the_function() {
    let message = fault_of(|edit, _| {
        edit.remove(edit.find_all(op::MUL)[0]);
        Ok(())
    });
    assert!(message.starts_with("`faulty` left `@f` malformed"), "{message}");
}

#[test]
fn a_broken_constraint_is_reported_with_its_reason() {
    let passes = vec![Pass { id: "eat", ..Pass::OPTIONAL }, Pass { id: "cook", ..Pass::OPTIONAL }];
    let constraints = vec![&Constraint { first: "cook", then: "eat", reason: "it is raw" }];
    let problem = schedule::check_order(&Pipeline { passes, constraints, absent: &[] }).unwrap_err();
    assert_eq!(problem.message, "`cook` must come before `eat`: it is raw");
}

#[test]
fn every_pipeline_is_in_order_and_every_row_is_filled_in() {
    for (_, variant) in targets::variants() {
        for level in 0..=3 {
            let pipeline = targets::create(variant.name, "", "").unwrap().pipeline(level);
            schedule::check_order(&pipeline).unwrap();
            assert_eq!(pipeline.passes[0].id, "retarget");
            assert_eq!(pipeline.passes.iter().find(|pass| pass.phase > Phase::Prepare).unwrap().id, "irtranslator");
        }
    }
    let is_id =
        |id: &str| !id.is_empty() && id.bytes().all(|letter| matches!(letter, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    for pass in targets::every_pass() {
        assert!(is_id(pass.id) && !pass.title.is_empty() && pass.explanation.ends_with('.'), "{}", pass.id);
        assert!(pass.module.is_some() || pass.function.is_some(), "{} does nothing", pass.id);
        assert!(pass.all_rules().all(|rule| is_id(rule.id) && !rule.explanation.is_empty()), "{}", pass.id);
    }
}
