//! Input that is not IR text at all: says what it looks like, and how to get IR from it.

use crate::diagnostic::{Location, Problem, Result};

const FROM_SOURCE: &str = "give the compiler's IR instead: `clang -S -emit-llvm -O1 FILE`";
const FROM_OUTPUT: &str = "that is a back end's output; give its input, the IR from `clang -S -emit-llvm FILE`";
const DISASSEMBLE: &str = "turn it into text with `llvm-dis FILE`, or pass `-S` with `-emit-llvm` to clang";
const SAVE_AS_UTF8: &str = "save the file as UTF-8";

/// A file's first bytes, what they announce, and the way out.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"BC\xC0\xDE", "LLVM bitcode", DISASSEMBLE),
    // What is left of bitcode once an editor or a browser has decoded it.
    (b"BC\xEF\xBF\xBD", "LLVM bitcode", DISASSEMBLE),
    (b"\xDE\xC0\x17\x0B", "LLVM bitcode", DISASSEMBLE),
    (b"\x7FELF", "an object file or executable", FROM_OUTPUT),
    (b"\x03\x02\x23\x07", "a SPIR-V binary", FROM_OUTPUT),
    (b"\x1F\x8B", "a gzip archive", "unpack it first"),
    (b"PK\x03\x04", "a zip archive", "unpack it first"),
    (b"\xFF\xFE", "UTF-16 text", SAVE_AS_UTF8),
    (b"\xFE\xFF", "UTF-16 text", SAVE_AS_UTF8),
];

/// Beginnings of lines that give a language away, its name, and the way out. The first row that matches wins.
const LANGUAGES: &[(&[&str], &str, &str)] = &[
    (&[".version ", ".visible ", ".entry ", ".address_size "], "PTX", FROM_OUTPUT),
    (&["OpCapability ", "OpMemoryModel "], "SPIR-V assembly", FROM_OUTPUT),
    (&["il_cs_", "il_ps_"], "AMD IL", FROM_OUTPUT),
    (&[".text", ".globl", ".section", ".file"], "assembly", FROM_OUTPUT),
    (&["--- |", "tracksRegLiveness:"], "LLVM's MIR", "give the LLVM IR that it was made from"),
    (&["func.func ", "llvm.func ", "module {"], "MLIR", "turn it into LLVM IR with `mlir-translate --mlir-to-llvmir`"),
    (
        &["fn ", "pub fn ", "pub extern ", "pub unsafe ", "#[", "#!["],
        "Rust source",
        "give the compiler's IR instead: `rustc --crate-type=lib --emit=llvm-ir -O FILE`",
    ),
    (
        &[
            "#include",
            "#define",
            "__global__",
            "__device__",
            "__kernel",
            "kernel ",
            "extern ",
            "static ",
            "typedef ",
            "template",
            "struct ",
            "unsigned ",
            "int ",
            "long ",
            "char ",
            "void ",
            "float ",
            "double ",
            "return ",
        ],
        "C, C++, CUDA or OpenCL source",
        FROM_SOURCE,
    ),
];

fn looks_like(what: &str, help: &str, location: Location) -> Box<Problem> {
    Problem::error(location, format!("the input looks like {what}, not LLVM IR text")).with_help(help)
}

fn by_signature(bytes: &[u8]) -> Option<Box<Problem>> {
    let known = SIGNATURES.iter().find(|row| bytes.starts_with(row.0)).map(|row| (row.1, row.2));
    let wide = matches!(bytes, [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..])
        .then_some(("UTF-16 text", SAVE_AS_UTF8));
    known.or(wide).map(|(what, help)| looks_like(what, help, Location::UNKNOWN))
}

/// The text of a file.
pub fn decode(bytes: &[u8]) -> Result<&str> {
    std::str::from_utf8(bytes).map_err(|error| {
        by_signature(bytes).unwrap_or_else(|| {
            let line = bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count() + 1;
            let message = format!("the input is not UTF-8 text: line {line} has a byte of another encoding");
            Problem::error(Location::UNKNOWN, message).with_help(SAVE_AS_UTF8)
        })
    })
}

/// For a text that does not begin as IR does.
pub(super) fn recognise(text: &str, location: Location) -> Option<Box<Problem>> {
    let lines = || text.lines().take(200).map(str::trim_start);
    if lines().any(|line| line.starts_with("define ")) {
        return None;
    }
    by_signature(text.as_bytes()).or_else(|| {
        let shows = |starts: &[&str]| lines().any(|line| starts.iter().any(|start| line.starts_with(start)));
        LANGUAGES.iter().find(|row| shows(row.0)).map(|row| looks_like(row.1, row.2, location))
    })
}
