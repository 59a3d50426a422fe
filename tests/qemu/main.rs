//! Runs Hexagon code under QEMU. Each test writes a table of calls, and compares what they return with what they must.

mod instructions;
mod loops;
mod shifts;
mod vectors;

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

/// Bit patterns at the edges of words, pairs and floats, and some that are not.
const SAMPLES: [u64; 10] = [
    0,
    u64::MAX,
    0x8000_0000_8000_0000,
    0x7FFF_FFFF_7FFF_FFFF,
    0x0123_4567_89AB_CDEF,
    0xC009_21FB_C049_0FDB,
    0x4059_0000_42C8_0001,
    0x0000_0001_0000_0005,
    0x8000_7FFF_80FF_017F,
    0xFEDC_BA98_FFFF_FFF3,
];

/// Functions of the type `i64 (i64, i64, i64)`, and calls of them.
#[derive(Default)]
struct Table {
    definitions: String,
    /// For each function, a description.
    names: Vec<String>,
    calls: Vec<(usize, [u64; 3])>,
}

impl Table {
    /// `body` computes `%r` from `%a`, `%b` and `%c`.
    fn define(&mut self, name: String, body: &str) {
        let number = self.names.len();
        writeln!(self.definitions, "define i64 @f{number}(i64 %a, i64 %b, i64 %c) {{\nentry:\n{body}\nret i64 %r\n}}")
            .unwrap();
        self.names.push(name);
    }

    /// Calls the function that was defined last.
    fn call(&mut self, arguments: [u64; 3]) {
        self.calls.push((self.names.len() - 1, arguments));
    }

    fn call_with_samples(&mut self) {
        for first in 0..SAMPLES.len() {
            for distance in [0, 1, 3] {
                self.call([first, first + distance, first + 5].map(|index| SAMPLES[index % SAMPLES.len()]));
            }
        }
    }

    /// The module, with `@fill`, which stores the result of each call.
    fn text(&self) -> String {
        let row = |(function, [a, b, c]): &(usize, [u64; 3])| {
            format!("%call {{ i64 {a}, i64 {b}, i64 {c}, ptr @f{function} }}")
        };
        let (rows, count) = (self.calls.iter().map(row).collect::<Vec<_>>().join(",\n"), self.calls.len());
        format!(
            "%call = type {{ i64, i64, i64, ptr }}
            @calls = constant [{count} x %call] [{rows}]
            {}
            define void @fill(ptr %results) {{
            entry:
              br label %next
            next:
              %index = phi i32 [0, %entry], [%later, %next]
              %row = getelementptr %call, ptr @calls, i32 %index
              %call = load %call, ptr %row
              %a = extractvalue %call %call, 0
              %b = extractvalue %call %call, 1
              %c = extractvalue %call %call, 2
              %f = extractvalue %call %call, 3
              %result = call i64 %f(i64 %a, i64 %b, i64 %c)
              %place = getelementptr i64, ptr %results, i32 %index
              store i64 %result, ptr %place
              %later = add i32 %index, 1
              %more = icmp ne i32 %later, {count}
              br i1 %more, label %next, label %done
            done:
              ret void
            }}",
            self.definitions
        )
    }

    /// What the interpreter makes of the input, or of the step that `flags` name.
    fn interpret(&self, test: &str, flags: &str) -> Vec<u64> {
        let buffer = serde_json::json!({"type": "u64", "buffer": vec!["0"; self.calls.len()]});
        let launch =
            serde_json::json!({"entry": "fill", "groups": [1, 1, 1], "group_size": [1, 1, 1], "args": [buffer]});
        let (input, launch) = (save(test, "ll", &self.text()), save(test, "json", &launch.to_string()));
        let output = execute(STAIRWELL, &format!("run --mtriple=hexagon {flags}"), &["--launch", &launch, &input]);
        let result: serde_json::Value = serde_json::from_slice(&output).unwrap();
        result["args"][0]["buffer"]
            .as_array()
            .unwrap()
            .iter()
            .map(|number| number.as_str().unwrap().parse().unwrap())
            .collect()
    }

    /// Compiles, links and runs the table, and returns its assembly. Without the tools it only compiles.
    fn expect(&self, test: &str, flags: &str, expected: &[u64]) -> String {
        let bytes = 8 * self.calls.len();
        let start = format!(
            r#"
            @results = global [{bytes} x i8] zeroinitializer, align 8
            define void @_start() {{
              call void @fill(ptr @results)
              %written = call i32 asm sideeffect "trap0(#1)", "={{r0}},{{r6}},0,{{r1}},{{r2}},~{{memory}}"(i32 64, i32 1, ptr @results, i32 {bytes})
              call void asm sideeffect "trap0(#1)", "{{r6}},{{r0}}"(i32 93, i32 0)
              unreachable
            }}"#
        );
        let input = save(test, "ll", &(self.text() + &start));
        let assembly = execute(STAIRWELL, &format!("--mtriple=hexagon --verify-machineinstrs {flags} -o -"), &[&input]);
        let assembly = String::from_utf8(assembly).unwrap();
        let tools = ["llvm-mc", "ld.lld", "qemu-hexagon"]
            .map(|name| format!("{}/target/tools/{name}", env!("CARGO_MANIFEST_DIR")));
        if !tools.iter().all(|tool| Path::new(tool).exists()) {
            assert!(std::env::var("CI").is_err(), "a tool is missing; `node scripts/tools.js` installs it");
            eprintln!("SKIPPED: running {test}, because a tool is missing");
            return assembly;
        }
        let (source, object, program) = (save(test, "s", &assembly), save(test, "o", ""), save(test, "elf", ""));
        execute(&tools[0], "-triple=hexagon -mcpu=hexagonv67 -filetype=obj", &[&source, "-o", &object]);
        execute(&tools[1], "-static", &[&object, "-o", &program]);
        let output = execute(&tools[2], "-cpu v67", &[&program]);
        let actual: Vec<u64> = output.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)).collect();
        self.compare(&format!("QEMU with `{flags}`"), &actual, expected);
        assembly
    }

    fn compare(&self, who: &str, actual: &[u64], expected: &[u64]) {
        assert_eq!(actual.len(), expected.len());
        let mut wrong: Vec<usize> = (0..actual.len()).filter(|&index| actual[index] != expected[index]).collect();
        wrong.dedup_by_key(|index| self.calls[*index].0);
        let describe = |&index: &usize| {
            let (function, arguments) = self.calls[index];
            format!("\n{} of {arguments:#x?} is {:#x}, not {:#x}", self.names[function], actual[index], expected[index])
        };
        let report: String =
            wrong.iter().take(20).map(|index| describe(index).replace("\n    ", " ").replace(",\n]", " ]")).collect();
        assert!(wrong.is_empty(), "{who}:{report}");
    }
}

const STAIRWELL: &str = env!("CARGO_BIN_EXE_stairwell");

fn save(test: &str, extension: &str, text: &str) -> String {
    let path = format!("{}/qemu-{test}.{extension}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, text).unwrap();
    path
}

fn execute(program: &str, flags: &str, files: &[&str]) -> Vec<u8> {
    let output = Command::new(program).args(flags.split_whitespace()).args(files).output().unwrap();
    assert!(
        output.status.success(),
        "{program} {flags} {files:?}: {}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}
