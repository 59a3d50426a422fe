//! Holds the interpreter's meaning of each computing instruction, and its assembly form, against QEMU's.

use crate::{SAMPLES, Table};

const ROWS: &str = include_str!("../../src/targets/hexagon/instructions.rs");

/// The name and shape of each row that computes a result from its sources alone, so that it is an intrinsic too.
fn computing_rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    let computes =
        |line: &&str| ["=> ALU", "=> XTYPE", "=> MULTIPLY", "=> FLOAT"].iter().any(|unit| line.contains(unit));
    let rows = ROWS
        .lines()
        .filter(computes)
        .filter_map(|line| Some((line.split_whitespace().next()?, line.split('"').nth(1)?)));
    // The last step of a product of doubles is defined only after the others, so `products_of_doubles` tests it.
    let rows = rows.filter(|(name, _)| !name.starts_with("PS_") && !["C2_tfrrp", "F2_dfmpyhh"].contains(name));
    rows.filter(|(name, shape)| !shape[1..].contains('p') || name.starts_with("C2_mux"))
}

#[test]
fn every_computing_instruction() {
    let mut table = Table::default();
    for (name, shape) in computing_rows() {
        let (result, sources) = shape.trim_end_matches("m*").split_once('=').unwrap();
        let (ty, mut inputs, mut numbers) =
            (if result == "d" { "i64" } else { "i32" }, ["a", "b", "c"].into_iter(), [5, 3].into_iter());
        let argument = |letter| match letter {
            '#' | 'x' => format!("i32 {}", numbers.next().unwrap()),
            'p' => "i32 %p".to_owned(),
            _ if letter == 'd' || letter == '0' && result == "d" => format!("i64 %{}", inputs.next().unwrap()),
            _ => format!("i32 %{}32", inputs.next().unwrap()),
        };
        let arguments: Vec<String> = sources.chars().map(argument).collect();
        let (callee, types) =
            (name.replace('_', "."), arguments.iter().map(|argument| &argument[..3]).collect::<Vec<_>>());
        table.definitions += &format!("declare {ty} @llvm.hexagon.{callee}({})\n", types.join(", "));
        let words: String = ["a", "b", "c"].map(|input| format!("%{input}32 = trunc i64 %{input} to i32\n")).concat();
        let widen = if ty == "i64" { "bitcast" } else { "zext" };
        let call =
            format!("%v = call {ty} @llvm.hexagon.{callee}({})\n%r = {widen} {ty} %v to i64", arguments.join(", "));
        table.define(
            name.into(),
            &format!("{words}%odd = trunc i64 %c to i1\n%p = select i1 %odd, i32 255, i32 0\n{call}"),
        );
        table.call_with_samples();
    }
    assert!(table.names.len() > 250);
    table.expect("instructions", "-O2", &table.interpret("instructions", "-O0"));
}

#[test]
fn products_of_doubles() {
    let (mut table, mut expected) = (Table::default(), Vec::new());
    let special = [0.5, -3.0, 1e-310, 5e-324, 1e300, 1.5e-160, f64::MAX, f64::MIN_POSITIVE, f64::INFINITY, 1.0 / 3.0];
    let factors: Vec<f64> = special.into_iter().chain(SAMPLES.map(f64::from_bits)).collect();
    let constants = factors.iter().map(|&constant| (format!("0x{:016X}", constant.to_bits()), Some(constant)));
    for (right, constant) in constants.chain([("%y".to_owned(), None), ("%x".to_owned(), None)]) {
        let casts = "%x = bitcast i64 %a to double\n%y = bitcast i64 %b to double";
        table.define(
            format!("%x * {right}"),
            &format!("{casts}\n%p = fmul double %x, {right}\n%r = bitcast double %p to i64"),
        );
        for (&x, &y) in factors.iter().flat_map(|x| factors.iter().map(move |y| (x, y))) {
            let product = x * constant.unwrap_or(if right == "%x" { x } else { y });
            if !product.is_nan() && (right == "%y" || x == y) {
                table.call([x.to_bits(), y.to_bits(), 0]);
                expected.push(product.to_bits());
            }
        }
    }
    table.expect("products", "-O2", &expected);
    table.compare("the interpreter", &table.interpret("products", ""), &expected);
}
