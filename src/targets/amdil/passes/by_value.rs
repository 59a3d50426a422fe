//! Makes the copy that a `byval` argument promises.
//!
//! ```text
//!                                               %copy = alloca %pair
//! call void @f(ptr byval(%pair) %p)      =>     call void @llvm.memcpy(ptr %copy, ptr %p, i32 8, i1 false)
//!                                               call void @f(ptr byval(%pair) %copy)
//! ```

use crate::diagnostic::Result;
use crate::ir::{Editor, ParameterFlags, explain, op};
use crate::passes::prepare::copy_by_value;
use crate::pipeline::{Context, Pass, Rule};

pub const PASS: Pass = Pass {
    id: "amdil-copy-byval",
    title: "Copy structs passed by value",
    explanation: "A byval argument is a pointer to a copy that the callee may change. An AMD IL call passes only \
        registers, so the caller makes that copy in its own private memory.",
    rules: &[&[COPY]],
    function: Some(run),
    ..Pass::REQUIRED
};

const COPY: Rule = Rule::essential("copy-byval", "The callee may change this argument, so it gets a copy.");

fn run(edit: &mut Editor, cx: &Context) -> Result<()> {
    for call in edit.find_all(op::CALL) {
        let parameters = edit.call_signature(call).into_iter().flat_map(|signature| &signature.parameters);
        let copied = (2..).zip(parameters.copied()).filter(|(_, it)| it.flags.contains(ParameterFlags::BYVAL));
        for (index, parameter) in copied.collect::<Vec<_>>() {
            let original = edit.source(call, index);
            let copy = copy_by_value(edit.before(call), cx.header, call, original, parameter);
            edit.set_source(call, index, copy);
            explain!(edit, COPY.id, "The callee may change what {} points to, so it gets a copy.", edit.show(original));
        }
    }
    Ok(())
}
