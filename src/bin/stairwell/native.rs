//! Files, streams, a clock and threads from the operating system.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::panic::catch_unwind;
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Instant;

use stairwell::command::{self, Host};

/// Passes make many short-lived lists, and the system's allocator took an eighth of a large compile.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// As much as the main thread has, so that `-j` cannot change what compiles.
const STACK_BYTES: usize = 8 << 20;
const BUFFER_BYTES: usize = 256 << 10;
const MOST_THREADS: usize = 256;

pub fn main() -> ExitCode {
    let arguments: Result<Vec<String>, _> = std::env::args_os().skip(1).map(|word| word.into_string()).collect();
    let arguments = match arguments {
        Ok(arguments) => arguments,
        Err(word) => {
            System.note(&format!("error: the argument `{}` is not UTF-8\n", word.display()));
            return ExitCode::FAILURE;
        }
    };
    let status = catch_unwind(|| command::main(&arguments, &mut System)).unwrap_or_else(|_| {
        System.note("internal compiler error: the panic above is a fault of Stairwell, not of the input\n");
        command::INTERNAL_ERROR
    });
    ExitCode::from(status)
}

struct System;

impl Host for System {
    fn read(&mut self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if path == "-" {
            io::stdin().take(limit as u64).read_to_end(&mut bytes)?;
        } else {
            let file = File::open(path)?;
            bytes.reserve(file.metadata()?.len().min(limit as u64) as usize);
            file.take(limit as u64).read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    fn write(&mut self, path: &str, pieces: &[&[u8]]) -> io::Result<()> {
        let send = |out: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
            pieces.iter().try_for_each(|piece| out.write_all(piece)).and_then(|()| out.flush())
        };
        if path != "-" {
            return send(&mut File::create(path)?);
        }
        match send(&mut io::stdout()) {
            // The reader, `head` perhaps, has seen enough.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }

    fn note(&mut self, text: &str) {
        let _nowhere_to_report = io::stderr().write_all(text.as_bytes());
    }

    fn is_colored(&self) -> bool {
        io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }

    fn clock(&self) -> fn() -> f64 {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        || START.elapsed().as_secs_f64() * 1000.0
    }

    fn start_threads(&mut self, count: usize) -> bool {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count.min(MOST_THREADS)).stack_size(STACK_BYTES);
        count != 1 && pool.build_global().is_ok()
    }
}
