//! Each limit refuses what is past it, and long chains within the limits need no stack.

use std::fmt::Write;

use super::{assert_prints, assert_refused, function, read};

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

fn chain(length: usize, link: fn(usize, usize) -> String) -> String {
    (0..length).fold(String::new(), |mut text, index| {
        writeln!(text, "{}", link(index, index + 1)).unwrap();
        text
    })
}

#[test]
fn sizes() {
    for (body, message) in [
        ("%r = add ‸i4097 1, 1", "4096 bits"),
        ("%r = add ‸i99999999999999 1, 1", "4096 bits"),
        ("%r = freeze ‸<2049 x i1> poison", "2048 lanes"),
        ("%r = freeze ‸<2048 x i32> poison", "32768 bits"),
        ("%r = shufflevector <1 x i64> poison, <1 x i64> poison, ‸<1024 x i32> poison", "32768 bits"),
        ("%r = getelementptr ‸[4294967296 x [4294967296 x i8]], ptr %p, i32 0", "this type exceeds"),
        ("%r = load ‸[32769 x i8], ptr %p", "used as a value"),
        ("%r = load ‸[4000000000 x {}], ptr %p", "used as a value"),
        ("call void ‸%p([32768 x i8] poison, i8 1)", "list of parameters"),
        ("%r = alloca [1000000000 x i8]\n %s = alloca ‸i8, i32 1000000000", "stack frame"),
    ] {
        assert_refused(&function(body), message);
    }
    assert_prints(&function("%r = add i4096 1, -1\n %s = load [32768 x i8], ptr %p"), "add i4096 1, -1");
    assert_prints("@g = global [4000000000 x i8] zeroinitializer", "[4000000000 x i8] zeroinitializer");
}

#[test]
fn nesting() {
    for text in [
        format!("@g = external global {}", nested("{", "i8", "}", 50_000)),
        format!("@g = global i8 {}", nested("add (i8 1, i8 ", "1", ")", 50_000)),
        format!("!n = !{{{}}}", nested("!{", "", "}", 5000)),
        chain(5000, |this, next| format!("%t{this} = type {{ %t{next} }}")) + "%t5000 = type {}",
        "%t0 = type {}\n".to_owned() + &chain(5000, |this, next| format!("%t{next} = type {{ %t{this} }}")),
    ] {
        assert_refused(&text, "100 levels of nesting");
    }
    assert_prints(&format!("@g = external global {}", nested("[1 x ", "i8", "]", 100)), "[1 x i8]]]");
}

#[test]
fn long_chains_need_no_stack() {
    const LENGTH: usize = 20_000;
    let blocks = chain(LENGTH, |this, next| format!("b{this}: br label %b{next}"));
    let text = chain(LENGTH, |this, next| format!("@g{this} = global ptr @g{next}"))
        + &chain(LENGTH, |this, next| format!("@a{this} = alias i8, ptr @a{next}"))
        + &chain(LENGTH, |this, next| format!("!{this} = !{{!{next}}}"))
        + &format!("@g{LENGTH} = global i8 0\n@a{LENGTH} = global i8 0\n!{LENGTH} = !{{}}\n!n = !{{!0}}\n")
        + &format!("define void @f() {{ {blocks} b{LENGTH}: ret void }}");
    let reader = std::thread::Builder::new().stack_size(256 << 10).spawn(move || read(&text).unwrap().module);
    let module = reader.unwrap().join().unwrap();
    assert_eq!((module.header.global_count(), module.functions[0].block_count()), (2 * LENGTH + 3, LENGTH + 1));
}
