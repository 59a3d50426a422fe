//! Writes each instruction of a partition again, for the two halves.

use cranelift_entity::SecondaryMap;

use super::partitions::is_splittable;
use crate::ir::{Editor, Inst, Opcode, Operand, Operands, Type, Value, op};
use crate::targets::hexagon::constants::materialize;
use crate::targets::hexagon::instructions::*;
use crate::targets::hexagon::registers::{HIGH, LOW};

/// The low word, then the high one.
type Halves = [Operand; 2];

const ZERO: Operand = Operand::zero(Type::I32);

pub struct Splitter {
    halves: SecondaryMap<Value, Option<[Value; 2]>>,
    splits_memory: bool,
}

impl Splitter {
    pub fn new(splits_memory: bool) -> Splitter {
        Splitter { halves: SecondaryMap::new(), splits_memory }
    }

    pub fn split(&mut self, edit: &mut Editor, members: &[Value]) {
        for &member in members {
            self.halves[member] = Some([edit.new_value(Type::I32), edit.new_value(Type::I32)]);
        }
        for &member in members {
            if let Some(definition) = edit.definition(member) {
                self.split_definition(edit.before(definition), definition, self.halves_of(member.into()));
                edit.remove(definition);
            }
        }
        for &member in members {
            self.serve_users(edit, member);
        }
    }

    /// A member's new words, or the parts of a pair that stays whole.
    fn halves_of(&self, pair: Operand) -> Halves {
        match pair {
            Operand::Value(value) => match self.halves[value] {
                Some(words) => words.map(Operand::Value),
                None => [Operand::Part(value, LOW), Operand::Part(value, HIGH)],
            },
            Operand::Const(_, bits) => [bits, bits >> 32].map(|word| Operand::int(Type::I32, word as i64)),
            Operand::Imm(number) => [number, number >> 32].map(|word| Operand::int(Type::I32, word)),
            _ => [Operand::Undef(Type::I32); 2],
        }
    }

    fn split_definition(&self, edit: &mut Editor, inst: Inst, to: Halves) {
        let (opcode, sources) = (edit.opcode(inst), Operands::from_slice(edit.sources(inst)));
        let from = |index: usize| self.halves_of(sources[index]);
        let count = sources[sources.len() - 1].imm().unwrap_or(0) & 63;
        match opcode {
            op::PHI => {
                for (index, word) in to.into_iter().enumerate() {
                    let half = |&source: &Operand| {
                        if source.block().is_some() { source } else { self.halves_of(source)[index] }
                    };
                    edit.emit(op::PHI, &[word], &sources.iter().map(half).collect::<Operands>());
                }
            }
            op::COPY | A2_tfrpi | CONST64 => copy(edit, to, from(0)),
            A2_sxtw => {
                materialize(edit, to[0], sources[0]);
                shift_word(edit, S2_asr_i_r, to[1], sources[0], 31);
            }
            A2_andp | A2_orp | A2_xorp => {
                let on_words = if opcode == A2_andp {
                    A2_and
                } else if opcode == A2_orp {
                    A2_or
                } else {
                    A2_xor
                };
                (0..2).for_each(|index| _ = edit.emit(on_words, &[to[index]], &[from(0)[index], from(1)[index]]));
            }
            S2_asl_i_p => shift_left(edit, to, from(0), count),
            S2_lsr_i_p => shift_right(edit, S2_lsr_i_r, to, from(0), count),
            S2_asr_i_p => shift_right(edit, S2_asr_i_r, to, from(0), count),
            S2_asl_i_p_or => shift_left_into(edit, to, from(0), from(1), count),
            L2_loadrd_io | L2_loadrd_pi => split_access(edit, inst, to),
            _ => copy(edit, to, [sources[1], sources[0]]),
        }
    }

    /// Gives each remaining user a half, two stores, or the pair put together again.
    fn serve_users(&self, edit: &mut Editor, member: Value) {
        let words = self.halves_of(member.into());
        let mut whole_uses = Vec::new();
        for (user, index) in edit.uses(member).collect::<Vec<_>>() {
            match edit.source(user, index) {
                Operand::Part(_, part) => edit.set_source(user, index, words[usize::from(part.0)]),
                _ => whole_uses.push(user),
            }
        }
        for user in whole_uses {
            if is_splittable(edit, user, self.splits_memory) {
                split_access(edit.before(user), user, words);
                edit.remove(user);
            }
        }
        // One `REG_SEQUENCE` serves all fixed users of the whole. The high half is always defined last.
        if let Some(last) = edit.definition(words[1]).filter(|_| edit.use_count(member) > 0) {
            let sources = [words[0], Operand::Imm(LOW.0.into()), words[1], Operand::Imm(HIGH.0.into())];
            edit.after(last).emit(op::REG_SEQUENCE, &[member.into()], &sources);
        }
    }
}

fn copy(edit: &mut Editor, to: Halves, from: Halves) {
    materialize(edit, to[0], from[0]);
    materialize(edit, to[1], from[1]);
}

/// `aslh` and `asrh` run in any slot and can be predicated. A logical shift has no such form.
fn shift_word(edit: &mut Editor, opcode: Opcode, to: Operand, from: Operand, count: i64) {
    match (opcode, count) {
        (_, 0) => edit.emit(op::COPY, &[to], &[from]),
        (S2_asl_i_r, 16) => edit.emit(A2_aslh, &[to], &[from]),
        (S2_asr_i_r, 16) => edit.emit(A2_asrh, &[to], &[from]),
        _ => edit.emit(opcode, &[to], &[from, Operand::Imm(count)]),
    };
}

/// The bits that a left shift carries from the low word into the high one.
fn carried_up(edit: &mut Editor, low: Operand, count: i64) -> Operand {
    edit.build(S2_extractu, Type::I32, &[low, Operand::Imm(count), Operand::Imm(32 - count)])
}

fn shift_left(edit: &mut Editor, to: Halves, [low, high]: Halves, count: i64) {
    match count {
        0 => copy(edit, to, [low, high]),
        ..32 => {
            shift_word(edit, S2_asl_i_r, to[0], low, count);
            let carried = carried_up(edit, low, count);
            edit.emit(S2_asl_i_r_or, &[to[1]], &[carried, high, Operand::Imm(count)]);
        }
        _ => {
            materialize(edit, to[0], ZERO);
            shift_word(edit, S2_asl_i_r, to[1], low, count - 32);
        }
    }
}

fn shift_right(edit: &mut Editor, opcode: Opcode, to: Halves, [low, high]: Halves, count: i64) {
    match count {
        0 => copy(edit, to, [low, high]),
        ..32 => {
            let kept = edit.new_value(Type::I32).into();
            shift_word(edit, opcode, kept, low, count);
            edit.emit(S2_insert, &[to[0]], &[kept, high, Operand::Imm(count), Operand::Imm(32 - count)]);
            shift_word(edit, opcode, to[1], high, count);
        }
        _ => {
            shift_word(edit, opcode, to[0], high, count - 32);
            if opcode == S2_asr_i_r {
                shift_word(edit, opcode, to[1], high, 31)
            } else {
                materialize(edit, to[1], ZERO)
            }
        }
    }
}

/// `to = into | from << count`.
fn shift_left_into(edit: &mut Editor, to: Halves, into: Halves, [low, high]: Halves, count: i64) {
    let merge = |edit: &mut Editor, to, into, from, count| match count {
        0 => edit.emit(A2_or, &[to], &[into, from]),
        _ => edit.emit(S2_asl_i_r_or, &[to], &[into, from, Operand::Imm(count)]),
    };
    if count >= 32 {
        materialize(edit, to[0], into[0]);
        merge(edit, to[1], into[1], low, count - 32);
        return;
    }
    merge(edit, to[0], into[0], low, count);
    let mut top = into[1];
    if count > 0 {
        let carried = carried_up(edit, low, count);
        top = edit.build(A2_or, Type::I32, &[top, carried]);
    }
    merge(edit, to[1], top, high, count);
}

/// Loads or stores two words. The offset may be a symbol, which then moves by 4 as a number does.
fn split_access(edit: &mut Editor, inst: Inst, words: Halves) {
    let (opcode, base, second) = (edit.opcode(inst), edit.source(inst, 0), edit.source(inst, 1));
    let steps = matches!(opcode, L2_loadrd_pi | S2_storerd_pi);
    for (word, distance) in words.into_iter().zip([0, 4]) {
        let offset = match second {
            _ if steps => Operand::Imm(distance.into()),
            Operand::Global(ty, global, offset) => Operand::Global(ty, global, offset.wrapping_add(distance)),
            _ => Operand::Imm((second.imm().unwrap_or(0) as i32).wrapping_add(distance).into()),
        };
        let attributes = edit.attributes(inst).piece(Type::I32, distance as u64);
        match opcode {
            L2_loadrd_io | L2_loadrd_pi => edit.emit_with(L2_loadri_io, &[word], &[base, offset], attributes),
            _ => edit.emit_with(S2_storeri_io, &[], &[base, offset, word], attributes),
        };
    }
    if let (true, Some(&next)) = (steps, edit.defs(inst).last()) {
        edit.emit(A2_addi, &[next], &[base, second]);
    }
}
