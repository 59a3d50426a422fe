//! Every kind of 64-bit shift by every count, with pairs whole and split.

use crate::{SAMPLES, Table};

type Shift = fn(u64, u64, u32) -> u64;

/// `N` stands for the count.
const KINDS: [(&str, Shift); 7] = [
    ("%r = shl i64 %a, N", |a, _, count| a << count),
    ("%r = lshr i64 %a, N", |a, _, count| a >> count),
    ("%r = ashr i64 %a, N", |a, _, count| (a as i64 >> count) as u64),
    ("%s = shl i64 %a, N\n%r = or i64 %s, %b", |a, b, count| a << count | b),
    ("%r = call i64 @llvm.fshl.i64(i64 %a, i64 %b, i64 N)", |a, b, count| (join(a, b) << count >> 64) as u64),
    ("%r = call i64 @llvm.fshr.i64(i64 %a, i64 %b, i64 N)", |a, b, count| (join(a, b) >> count) as u64),
    ("%r = call i64 @llvm.fshl.i64(i64 %a, i64 %a, i64 N)", |a, _, count| a.rotate_left(count)),
];

const FUNNELS: &str = "declare i64 @llvm.fshl.i64(i64, i64, i64)\ndeclare i64 @llvm.fshr.i64(i64, i64, i64)\n";

fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

#[test]
fn by_a_constant() {
    let (mut table, mut expected) = (Table { definitions: FUNNELS.into(), ..Table::default() }, Vec::new());
    for (text, shift) in KINDS {
        for count in 0..64 {
            let body = text.replace('N', &count.to_string());
            table.define(body.clone(), &body);
            for [a, b] in [[SAMPLES[4], SAMPLES[8]], [SAMPLES[9], SAMPLES[7]], [SAMPLES[1], 0]] {
                table.call([a, b, 0]);
                expected.push(shift(a, b, count));
            }
        }
    }
    table.expect("constant-shifts", "-O0", &expected);
    let whole = table.expect("constant-shifts", "--max-hsdr=0", &expected);
    assert!(whole.contains("asl(r1:0,#17)"));
    // Without the combiner, even a shift by 0 reaches the pass.
    let flags = "--hsdr-split-all --disable-pass=combiner,postlegalizer-combiner";
    let split = table.expect("constant-shifts", flags, &expected);
    assert!(
        !["asl(", "asr(", "lsr("].iter().any(|shift| split.split(shift).skip(1).any(|rest| rest[..4].contains(':')))
    );
    table.expect("constant-shifts", &format!("{flags} --disable-pass=hexagon-simplify"), &expected);
    table.compare("the interpreter", &table.interpret("constant-shifts", flags), &expected);
}

#[test]
fn by_a_register() {
    let (mut table, mut expected) = (Table { definitions: FUNNELS.into(), ..Table::default() }, Vec::new());
    for (text, shift) in KINDS {
        table.define(text.into(), &text.replace('N', "%c"));
        // A funnel shift reduces its count, so it must survive those that the core reads as negative.
        for count in 0..if text.contains("fsh") { 260 } else { 64 } {
            table.call([SAMPLES[9], SAMPLES[4], count]);
            expected.push(shift(SAMPLES[9], SAMPLES[4], count as u32 % 64));
        }
    }
    table.expect("register-shifts", "-O0", &expected);
    table.expect("register-shifts", "-O2", &expected);
    table.compare("the interpreter", &table.interpret("register-shifts", ""), &expected);
}
