//! Whether a declaration has the type that its name promises. One that does not is an ordinary function.

use crate::ir::{Signature, Type, TypeKind};

/// Reads a shape in the letters of [`op`](crate::ir::op), with three differences: an argument may be the scalar of the
/// result's vector type, a last `*` stands for any further arguments, and `V` is a float vector of three or four lanes.
pub fn fits(shape: &str, signature: &Signature) -> bool {
    let Some((result_letter, letters)) = shape.split_once('=') else { return false };
    let (letters, open_ended) = (letters.trim_end_matches(['!', '*']), letters.ends_with('*'));
    let (result, parameters) = (signature.result.ty, &signature.parameters);
    if parameters.len() < letters.len() || parameters.len() > letters.len() && !open_ended {
        return false;
    }
    let leads = matches!(result_letter, "T" | "I" | "F" | "V");
    let main = if leads { result } else { parameters.first().map_or(result, |first| first.ty) };
    let result_fits = match result_letter.as_bytes() {
        [] => result == Type::VOID,
        &[letter] => letter_fits(letter, result, main),
        _ => false,
    };
    let argument_fits = |letter, ty: Type| {
        letter_fits(letter, ty, main)
            || leads && !letters.ends_with('n') && letter_fits(letter, main.with_element(ty), main)
    };
    result_fits
        && signature.variadic_after.is_none()
        && letters.bytes().zip(parameters).all(|(letter, parameter)| match parameter.ty {
            ty if ty.is_int() || ty.is_float() => argument_fits(letter, ty),
            ty => letter_fits(letter, ty, main),
        })
}

fn letter_fits(letter: u8, ty: Type, main: Type) -> bool {
    let is_int = ty.kind() == TypeKind::Int && ty.element_bits() <= 64;
    let is_float = ty.kind() == TypeKind::Float && ty.element_bits() <= 64;
    let same_lanes = ty == main.with_element(ty.element());
    match letter {
        b'T' => ty == main && (is_int || is_float),
        b'I' => ty == main && is_int,
        b'F' => ty == main && is_float,
        b'V' => ty == main && is_float && matches!(ty.lanes(), 3 | 4),
        b'J' => same_lanes && is_int,
        b'G' => same_lanes && is_float,
        b'e' => ty == main.element(),
        b'p' => ty.is_pointer(),
        b'n' => is_int && !ty.is_vector(),
        b'w' => ty == Type::I32,
        b'c' => ty == Type::I1,
        _ => letter == b'?',
    }
}
