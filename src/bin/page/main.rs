//! The wasm module that browsers download: the library's `wasm` boundary, and nothing else.

use stairwell as _;

#[cfg(all(target_arch = "wasm32", test))]
mod tests;

/// Runs when the module is instantiated.
fn main() {
    #[cfg(target_arch = "wasm32")]
    console_error_panic_hook::set_once();
}
