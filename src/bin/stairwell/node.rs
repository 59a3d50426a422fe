//! Files, streams and a clock from Node, for `npx stairwell`. `www/api/node/command.ts` is the other side.
//!
//! This module has the library's `wasm` boundary in it too, so it is the only one that Node loads.

use std::io;
use std::process::ExitCode;

use stairwell::command::{self, Host};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const SYSTEM: &str = "
export interface System {
    read(path: string, limit: number): Uint8Array;
    write(path: string, bytes: Uint8Array): void;
    note(text: string): void;
    readonly colored: boolean;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "System")]
    pub type System;

    #[wasm_bindgen(method, catch, js_name = read)]
    fn read_bytes(this: &System, path: &str, limit: usize) -> Result<Vec<u8>, js_sys::Error>;

    #[wasm_bindgen(method, catch, js_name = write)]
    fn write_bytes(this: &System, path: &str, bytes: &[u8]) -> Result<(), js_sys::Error>;

    #[wasm_bindgen(method, js_name = note)]
    fn write_note(this: &System, text: &str);

    #[wasm_bindgen(method, getter)]
    fn colored(this: &System) -> bool;
}

/// Runs when the module is instantiated. The work starts when JavaScript calls [`run`].
pub fn main() -> ExitCode {
    console_error_panic_hook::set_once();
    ExitCode::SUCCESS
}

#[wasm_bindgen(js_name = command)]
pub fn run(words: Vec<String>, mut system: System) -> u8 {
    command::main(&words, &mut system)
}

fn failure(error: js_sys::Error) -> io::Error {
    io::Error::other(String::from(error.message()))
}

impl Host for System {
    fn read(&mut self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.read_bytes(path, limit).map_err(failure)
    }

    fn write(&mut self, path: &str, pieces: &[&[u8]]) -> io::Result<()> {
        self.write_bytes(path, &pieces.concat()).map_err(failure)
    }

    fn note(&mut self, text: &str) {
        self.write_note(text);
    }

    fn is_colored(&self) -> bool {
        self.colored()
    }

    fn clock(&self) -> fn() -> f64 {
        stairwell::wasm::now
    }
}
