//! The checker must accept a right allocation, and find each kind of wrong one.

use cranelift_entity::EntityRef;

use super::check;
use crate::ir::{Editor, Operand};
use crate::pipeline::Options;

const LOOP_WITH_CALL: &str = r#"machine_ir version 1, target "hexagon", after "machine-scheduler"
declare void @g()
define i32 @f(i32, i64) {
  properties legalized selected no_ssa two_address
bb.0:
  %0:i32 = COPY $r0
  %1:i64 = COPY $d1
  J2_jump %bb.1
bb.1:
  J2_call i32 @g
  %0:i32 = A2_add %0, %1.isub_hi
  %2:i32 = A2_addi %0, 1
  %3:i1 = C2_cmpeqi %2, 0
  J2_jumpt %3, %bb.1, %bb.2
bb.2:
  $r0 = COPY %0
  PS_jmpret $r31, $r0
}
"#;

/// What the checker says if `%0` to `%3` get these registers.
fn verdict(registers: [&str; 4]) -> String {
    let driver = crate::api::open(LOOP_WITH_CALL, &Options::default()).unwrap();
    let (old, target) = (&driver.module.functions[0], &*driver.schedule.target);
    let file = target.register_file().unwrap();
    let register = |index: usize| (old.isa.find_register)(registers[index]).unwrap();
    let mut new = old.clone();
    let mut edit = Editor::new(&mut new, None);
    for inst in old.all_insts() {
        for (index, &operand) in old.operands(inst).iter().enumerate() {
            match operand {
                Operand::Value(value) => edit.set_operand(inst, index, register(value.index()).into()),
                Operand::Part(value, part) => {
                    edit.set_operand(inst, index, (file.subregister)(register(value.index()), part).into())
                }
                _ => {}
            }
        }
    }
    check(old, &new, target, file).map_or_else(|problem| problem.message, |()| "right".to_owned())
}

#[test]
fn accepts_a_right_allocation() {
    assert_eq!(verdict(["r16", "d9", "r0", "p0"]), "right");
}

#[test]
fn accepts_the_reuse_of_a_dead_half() {
    assert_eq!(verdict(["r16", "d9", "r18", "p0"]), "right");
}

#[test]
fn finds_a_value_that_a_call_destroys() {
    assert!(verdict(["r6", "d9", "r0", "p0"]).contains("A2_add reads $r6, which does not hold %0"));
}

#[test]
fn finds_a_pair_over_a_word() {
    assert!(verdict(["r18", "d9", "r0", "p0"]).contains("does not hold %0"));
}

#[test]
fn finds_a_value_that_is_lost_only_on_the_way_back() {
    assert!(verdict(["r16", "d9", "r19", "p0"]).contains("reads $r19, which does not hold %1.isub_hi"));
}
