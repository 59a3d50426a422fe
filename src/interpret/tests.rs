use super::*;
use crate::api::open;
use crate::diagnostic::Result;
use crate::ir::{Editor, op};
use crate::pipeline::{Context, Driver, Options};

const DIFFERENCE: &str = "
define i32 @f(i32 %a, i32 %b) {
  %twice = add i32 %a, %a
  %difference = sub i32 %twice, %b
  ret i32 %difference
}";

fn prepare(target: &str) -> (Driver, Launch) {
    let driver = open(DIFFERENCE, &Options::new().target(target)).unwrap();
    let launch = Launch::call(&driver.module, "f", "5,3").unwrap();
    (driver, launch)
}

/// Takes subtraction to be commutative.
fn wrong_rewrite(edit: &mut Editor, _: &Context) -> Result<()> {
    for inst in edit.find_all(op::SUB) {
        let [left, right] = edit.unpack(inst).unwrap();
        edit.rewrite(inst, op::SUB, &[right, left]);
    }
    Ok(())
}

#[test]
fn a_wrong_rewrite_is_blamed_on_its_pass() {
    for target in ["nvptx64", "spirv64", "hexagon"] {
        let (mut driver, launch) = prepare(target);
        let guilty = driver.schedule.point_after("early-cse").unwrap() - 1;
        driver.schedule.stages[guilty].pass.function = Some(wrong_rewrite);
        let end = driver.schedule.stages.len();
        let blame = check_passes(&mut driver, &launch, end).unwrap().blame(&driver).unwrap();
        assert_eq!(blame.message, "`early-cse` changed the result: the function returned 7, and now returns -7");
    }
}

#[test]
fn a_paused_run_shows_the_registers_that_have_a_value() {
    let (driver, launch) = prepare("hexagon");
    let outcome = run(&driver.module, &*driver.schedule.target, &launch, Some(2)).unwrap();
    let paused = outcome.paused.unwrap();
    assert_eq!(driver.module.functions[0].opcode(paused.inst), op::SUB);
    let registers: Vec<String> = paused.registers.iter().map(|(name, value)| format!("{name}={value}")).collect();
    assert_eq!(registers, ["%a=5", "%b=3", "%twice=10"]);
}
