//! From LLVM IR to a target's instructions, by way of generic machine IR.

mod combiner;
mod irtranslator;
mod legalizer;
mod matrix;
mod select;
mod typing;

pub use combiner::{COMBINER, KNOWN_BITS_RULES, POST_LEGALIZER_COMBINER, combine};
pub use irtranslator::IRTRANSLATOR;
pub use legalizer::{LEGALIZER, Piece, pieces};
pub use matrix::MATRIX_RULES;
pub use select::selector;
pub use typing::check_types;
