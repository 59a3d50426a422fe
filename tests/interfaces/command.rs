//! What a file test cannot see: files that are written, streams, and threads.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use super::{STAIRWELL, scratch};

fn stairwell(folder: &Path, line: &str) -> Output {
    Command::new(STAIRWELL).current_dir(folder).args(line.split(' ')).output().unwrap()
}

fn printed(folder: &Path, line: &str) -> String {
    let output = stairwell(folder, line);
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn complaint(folder: &Path, line: &str) -> String {
    let output = stairwell(folder, line);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{line}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_failed_compile_leaves_the_output_alone() {
    let folder = scratch("failed");
    fs::write(folder.join("out"), "precious").unwrap();
    fs::write(folder.join("bad.ll"), "define void @f() {\n  frobnicate\n}").unwrap();
    assert!(complaint(&folder, "bad.ll -o out --mtriple=nvptx64").contains("bad.ll:2:3"));
    assert!(complaint(&folder, "matmul.ll -o out --filetype=obj").contains("no binary form"));
    assert_eq!(fs::read_to_string(folder.join("out")).unwrap(), "precious");
}

#[test]
fn files_that_cannot_be_used_are_named() {
    let folder = scratch("files");
    assert!(complaint(&folder, "absent.ll").contains("cannot read `absent.ll`"));
    assert!(complaint(&folder, "matmul.ll -o no/such/folder").contains("cannot write `no/such/folder`"));
    assert!(complaint(&folder, "matmul.ll --mcpux=sm_80").contains("--mcpu"));
}

#[test]
fn llc_spellings_and_standard_input_give_the_same_output() {
    let folder = scratch("spellings");
    let expected = printed(&folder, "--mtriple=nvptx64-nvidia-cuda --mcpu=sm_80 -O3 matmul.ll");
    assert!(expected.contains(".target sm_80"));
    assert_eq!(printed(&folder, "matmul.ll -march=nvptx64 -mcpu sm_80 -O0 -O=3 -filetype=asm -o -"), expected);
    let input = fs::File::open(folder.join("matmul.ll")).unwrap();
    let piped = Command::new(STAIRWELL).args(["-", "-mcpu=sm_80", "-O3"]).stdin(input).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&piped.stdout), expected);
}

#[test]
fn threads_change_nothing() {
    let folder = scratch("threads");
    let function = |n| format!("define i32 @f{n}(i32 %x) {{\n  %y = udiv i32 %x, {}\n  ret i32 %y\n}}\n", n + 3);
    fs::write(folder.join("many.ll"), (0..100).map(function).collect::<String>()).unwrap();
    for target in stairwell::targets() {
        let line = format!("many.ll --mtriple={}", target.name);
        assert_eq!(printed(&folder, &format!("{line} -j4")), printed(&folder, &line), "{}", target.name);
    }
}

#[test]
fn the_trace_file_has_every_listed_pass() {
    let folder = scratch("trace");
    assert_eq!(printed(&folder, "matmul.ll --trace=trace.json"), printed(&folder, "matmul.ll"));
    let trace: serde_json::Value = serde_json::from_slice(&fs::read(folder.join("trace.json")).unwrap()).unwrap();
    assert_eq!(trace["version"], 1);
    let steps = trace["steps"].as_array().unwrap();
    let listed = printed(&folder, "matmul.ll --list-passes");
    assert!(steps.iter().map(|step| step["pass"].as_str()).eq(listed.lines().map(|line| line.split(' ').next())));
    let selection = steps.iter().find(|step| step["pass"] == "instruction-select").unwrap();
    let remark = &selection["remarks"][0];
    assert_eq!((&selection["changed"], &remark["applied"]), (&true.into(), &true.into()));
    assert_eq!(remark["function"], selection["functions"][0]);
    assert!(remark["rule"].is_string() && remark["message"].is_string());
}

#[test]
fn dumps_go_to_standard_error_and_can_be_compiled() {
    let folder = scratch("dumps");
    let expected = printed(&folder, "matmul.ll");
    let output = stairwell(&folder, "matmul.ll --print-after=legalizer");
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
    assert!(output.stderr.starts_with(b"; *** IR Dump After"));
    fs::write(folder.join("dump.mir"), output.stderr).unwrap();
    assert_eq!(printed(&folder, "dump.mir"), expected);
}

#[test]
fn run_pass_is_one_step_of_the_pipeline() {
    let folder = scratch("run-pass");
    printed(&folder, "matmul.ll --stop-before=instruction-select -o before.mir");
    let expected = printed(&folder, "matmul.ll --stop-after=instruction-select");
    assert_eq!(printed(&folder, "before.mir --run-pass=instruction-select"), expected);
    assert!(complaint(&folder, "before.mir --run-pass=dce").contains("`dce` cannot run on code that has been through"));
    assert!(
        complaint(&folder, "before.mir --start-after=phi-node-elimination")
            .contains("`instruction-select` lies between")
    );
    assert!(complaint(&folder, "before.mir --mtriple=hexagon").contains("was made for nvptx64"));
    assert!(complaint(&folder, "before.mir --stop-after=dce").contains("it is past `dce`"));
}

#[test]
fn machine_ir_remembers_its_level() {
    let folder = scratch("level");
    printed(&folder, "matmul.ll -O0 --stop-after=irtranslator -o generic.mir");
    assert_eq!(printed(&folder, "generic.mir"), printed(&folder, "matmul.ll -O0"));
}
