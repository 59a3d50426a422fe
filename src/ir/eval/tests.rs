use cranelift_entity::EntityRef;

use super::fold::fold;
use super::*;
use crate::ir::{Function, GlobalId, Operand, bit_mask, op};

fn folded(opcode: Opcode, ty: Type, sources: &[Operand]) -> Option<Operand> {
    fold(&Function::new(GlobalId::new(0)), opcode, ty, sources)
}

/// The two implementations share no arithmetic, so each checks the other.
#[test]
fn narrow_and_wide_integers_agree() {
    for opcode in (op::ADD.0..=op::SSHLSAT.0).map(Opcode) {
        let shape = op::ROWS[usize::from(opcode.0)].shape;
        let (results, arity) = shape.trim_end_matches('!').split_once('=').map(|(a, b)| (a.len(), b.len())).unwrap();
        for (width, second) in [1, 7, 16, 33, 64].into_iter().flat_map(|width| [(width, false), (width, true)]) {
            if opcode == op::BSWAP && width % 16 != 0 || second && results == 1 {
                continue;
            }
            let (ty, mask) = (Type::int(width), bit_mask(width));
            let numbers =
                [0, 1, 5, mask >> 1, (mask >> 1) + 1, mask, 0x9E37_79B9_7F4A_7C15].map(|number| number & mask);
            for (a, b) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
                let sources = &[a, b, a ^ b].map(|bits| Datum::new(ty, bits))[..arity];
                let (operation, result) = (Operation { second, ..opcode.into() }, if second { Type::I1 } else { ty });
                let wide = wide::apply(operation, result, sources);
                assert_eq!(any_scalar(operation, result, sources), wide, "{opcode:?} {shape} {sources:?}");
            }
        }
    }
}

#[test]
fn what_is_undefined_is_not_folded() {
    let int = |number| Operand::int(Type::I8, number);
    assert_eq!(folded(op::SDIV, Type::I8, &[int(-7), int(2)]), Some(int(-3)));
    assert_eq!(folded(op::SDIV, Type::I8, &[int(1), int(0)]), None);
    assert_eq!(folded(op::SREM, Type::I8, &[int(-128), int(-1)]), None);
    assert_eq!(folded(op::SHL, Type::I8, &[int(1), int(8)]), None);
    assert_eq!(folded(op::FPTOUI, Type::I8, &[Operand::float(Type::F32, 256.0)]), None);
    assert_eq!(folded(op::FPTOUI_SAT, Type::I8, &[Operand::float(Type::F32, 256.0)]), Some(int(255)));
    assert_eq!(folded(op::ADD, Type::I8, &[int(1), Operand::Undef(Type::I8)]), None);
}

#[test]
fn floats_round_once() {
    let just_above_a_tie = 1.0 + 2f64.powi(-11) + 2f64.powi(-50);
    assert_eq!(float::encode(Type::F16, just_above_a_tie), Ok(0x3C01));
    let number = (1 << 60) + (1 << 36) + 1;
    let nearest = Operand::Const(Type::F32, (number as f32).to_bits().into());
    assert_eq!(folded(op::SITOFP, Type::F32, &[Operand::int(Type::I64, number)]), Some(nearest));
    assert_eq!(folded(op::SITOFP, Type::F32, &[Operand::int(Type::I128, number)]), Some(nearest));
    let factors = [1.0 + 2f64.powi(-12), 1.0 + 2f64.powi(-12), 2f64.powi(-80)].map(|x| Operand::float(Type::F32, x));
    assert_eq!(folded(op::FMA, Type::F32, &factors), Some(Operand::Const(Type::F32, 0x3F80_1001)));
}

#[test]
fn splats_fold_by_lane_and_across_lanes() {
    let vector = Type::I8.vector(4);
    let three = Operand::int(vector, 3);
    assert_eq!(folded(op::MUL, vector, &[three, three]), Some(Operand::int(vector, 9)));
    assert_eq!(folded(op::REDUCE_ADD, Type::I8, &[three]), Some(Operand::int(Type::I8, 12)));
    assert_eq!(folded(op::BITCAST, Type::I32, &[three]), Some(Operand::int(Type::I32, 0x0303_0303)));
}
