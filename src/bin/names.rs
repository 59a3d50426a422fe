//! The demanglers, as a wasm module of their own. The page downloads it only when it meets a mangled name.

/// A C++ or Rust name without its parameters or its hash. Any other name stays as it is.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn demangle(name: &str) -> String {
    if let Ok(rust) = rustc_demangle::try_demangle(name) {
        return format!("{rust:#}");
    }
    let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
    let symbol = name.starts_with("_Z").then(|| cpp_demangle::Symbol::new(name).ok()).flatten();
    symbol.and_then(|symbol| symbol.demangle_with_options(&options).ok()).unwrap_or_else(|| name.to_owned())
}

fn main() {}

#[cfg(all(target_arch = "wasm32", test))]
#[wasm_bindgen_test::wasm_bindgen_test]
fn names_lose_their_parameters_and_hashes() {
    assert_eq!(demangle("_ZN5space5saxpyEifPfS0_"), "space::saxpy");
    assert_eq!(demangle("_ZN4core3mem4swap17h0123456789abcdefE"), "core::mem::swap");
    assert_eq!(demangle("i"), "i");
}
