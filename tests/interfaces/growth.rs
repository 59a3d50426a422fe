//! Inputs whose shape invites work or output that grows faster than they do.

use stairwell::{Options, compile, trace};

fn repeat(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1) + "\n").collect()
}

fn function(body: &str) -> String {
    format!("define void @f(ptr addrspace(1) %p, i32 %x) {{\n{body}\n ret void\n}}")
}

#[test]
fn cases_that_fall_through_are_copied_only_a_few_times() {
    const CASES: usize = 200;
    let table = repeat(CASES, |case, _| format!("i32 {case}, label %c{case}"));
    let cases =
        repeat(CASES, |case, next| format!("c{case}: store volatile i32 %x, ptr addrspace(1) %p\n br label %c{next}"));
    let text = function(&format!("switch i32 %x, label %c{CASES} [{table}]\n{cases} c{CASES}:"));
    for (target, store) in [("nvptx64", "st.volatile"), ("hexagon", "memw(r0+#0) =")] {
        let stores = compile(&text, &Options::new().target(target)).unwrap().assembly.matches(store).count();
        assert!((CASES..=6 * CASES).contains(&stores), "{stores} stores on {target}");
    }
}

#[test]
fn invariants_leave_only_the_inner_loops_of_a_very_deep_nest() {
    const DEPTH: usize = 50;
    let heads = repeat(DEPTH, |level, _| format!("br label %head{level}\nhead{level}:"));
    let latches = repeat(DEPTH, |outward, _| {
        format!(
            "%again{outward} = load volatile i1, ptr addrspace(1) %p
             br i1 %again{outward}, label %head{}, label %after{outward}
             after{outward}:",
            DEPTH - 1 - outward
        )
    });
    let body = "%square = mul i32 %x, %x\n store volatile i32 %square, ptr addrspace(1) %p";
    let walk = trace(&function(&format!("{heads}{body}\n{latches}")), &Options::new().target("nvptx64")).unwrap();
    let hoisting = walk.steps().find(|step| step.label() == "early-machinelicm").unwrap();
    assert_eq!(hoisting.remarks("f").unwrap().iter().filter(|remark| remark.applied).count(), 32);
}

#[test]
fn each_alias_of_a_chain_names_the_function() {
    const LENGTH: usize = 1000;
    let end = format!("define void @a{LENGTH}() {{ ret void }}");
    let aliases = repeat(LENGTH, |this, next| format!("@a{this} = alias void (), ptr @a{next}"));
    for aliases in [aliases.clone(), aliases.lines().rev().collect::<Vec<_>>().join("\n")] {
        let options = Options::new().target("nvptx64").cpu("sm_75");
        let ptx = compile(&format!("{aliases}\n{end}"), &options).unwrap().assembly;
        assert_eq!(ptx.matches(&format!(", a{LENGTH};")).count(), LENGTH);
    }
}
