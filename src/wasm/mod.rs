//! The boundary to JavaScript. `library` serves the npm package, and `session` the playground.
//!
//! Nothing is decided here: arguments are converted, the crate is called, and its answer is converted back.

mod convert;
pub mod library;
pub mod session;

pub use convert::now;
