//! The boundary to JavaScript. `library` serves the npm package, and `session` the playground.
//!
//! Nothing is decided here: arguments are converted, the crate is called, and its answer is converted back.

#[cfg(target_arch = "wasm32")]
mod convert;
#[cfg(target_arch = "wasm32")]
mod library;
#[cfg(target_arch = "wasm32")]
mod session;
#[cfg(all(target_arch = "wasm32", test))]
mod tests;

/// Runs when the module is instantiated.
fn main() {
    #[cfg(target_arch = "wasm32")]
    console_error_panic_hook::set_once();
}
