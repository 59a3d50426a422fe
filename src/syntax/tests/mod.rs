//! Tables of small texts. In one that is refused, `‸` marks where the error must point.

mod files;
mod limits;
mod machine;
mod reading;
mod refusals;

use super::{Parsed, parse, print_module};
use crate::diagnostic::Result;

fn read(text: &str) -> Result<Parsed> {
    parse(text, &|_| Ok(&machine::TOY))
}

/// The printed form of a text, which must itself read back unchanged.
#[track_caller]
fn reprinted(text: &str) -> String {
    let print = |text: &str| match read(text) {
        Ok(parsed) => print_module(&parsed.module, parsed.stamp.as_ref()),
        Err(problem) => panic!("{problem:?} in\n{text}"),
    };
    let printed = print(text);
    assert_eq!(print(&printed), printed);
    printed
}

#[track_caller]
fn assert_prints(text: &str, wanted: &str) {
    let printed = reprinted(text);
    assert!(printed.contains(wanted), "`{wanted}` is not in\n{printed}");
}

#[track_caller]
fn assert_refused(marked: &str, wanted: &str) {
    let shown: String = marked.chars().take(600).collect();
    let Err(problem) = read(&marked.replace('‸', "")) else { panic!("accepted:\n{shown}") };
    assert!(problem.message.contains(wanted), "`{}` does not say `{wanted}`:\n{shown}", problem.message);
    if let Some(offset) = marked.find('‸') {
        assert_eq!(problem.location.offset(), Some(offset), "`{}` is misplaced:\n{shown}", problem.message);
    }
}

/// A function with a few parameters around some instructions.
fn function(body: &str) -> String {
    format!("define void @f(i32 %i, float %x, ptr %p, <2 x i32> %v, i1 %c) {{\nentry:\n  {body}\n  ret void\n}}\n")
}
