//! The command line's way to the system. The flags and all else are in the library's `command` module.

#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
#[cfg_attr(target_arch = "wasm32", path = "node.rs")]
mod system;

fn main() -> std::process::ExitCode {
    system::main()
}
