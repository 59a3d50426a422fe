//! Every arithmetic operation on every pair of awkward values, for the types that make the legalizer work. Random
//! programs seldom hit a carry, a tie or a subnormal; this always does. `EDGES=all` tries every type, not just a few.

use stairwell::{Number, Options, run, targets};

const QUICK_INTEGERS: &[u32] = &[7, 64];
const ALL_INTEGERS: &[u32] = &[1, 2, 7, 8, 16, 24, 32, 33, 64, 96, 128];
const QUICK_FLOATS: &[(&str, u32, u32)] = &[("half", 16, 10)];
const ALL_FLOATS: &[(&str, u32, u32)] = &[("half", 16, 10), ("bfloat", 16, 7), ("float", 32, 23), ("double", 64, 52)];

#[test]
fn every_target_computes_what_the_input_does() {
    let all = std::env::var_os("EDGES").is_some();
    let integers = if all { ALL_INTEGERS } else { QUICK_INTEGERS }.iter().map(|&bits| integer_cases(bits));
    let floats = if all { ALL_FLOATS } else { QUICK_FLOATS }
        .iter()
        .map(|&(name, bits, fraction)| float_cases(name, bits, fraction));
    let mut failures = Vec::new();
    for (values, cases) in integers.chain(floats) {
        let text = program(&values, &cases);
        let expected = hashes(&text, cases.len(), &Options::new()).unwrap();
        for target in
            targets().iter().filter(|target| ["nvptx64", "spirv64", "hexagon", "amdil"].contains(&target.name))
        {
            match hashes(&text, cases.len(), &Options::new().target(target.name).verify(true)) {
                Ok(actual) => {
                    let wrong = (0..cases.len()).filter(|&index| actual[index] != expected[index]);
                    failures.extend(
                        wrong.map(|index| {
                            format!("wrong on {}: {}", target.name, cases[index].body.replace('\n', "; "))
                        }),
                    );
                }
                Err(error) => failures.push(format!("{} on {}: {error}", values.ty, target.name)),
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn hashes(text: &str, count: usize, options: &Options) -> Result<Vec<Number>, stairwell::Error> {
    let launch = format!(r#"{{"entry": "k", "args": [{{"type": "u32", "buffer": {:?}}}]}}"#, vec![0; count]);
    Ok(run(text, &launch, options)?.args.remove(0).buffer.unwrap())
}

struct Values {
    ty: String,
    bits: u32,
    patterns: Vec<u128>,
}

/// Lines that compute the integer `%r` from `%a` and `%b`.
struct Case {
    body: String,
    result_bits: u32,
}

fn integer_cases(bits: u32) -> (Values, Vec<Case>) {
    let (t, ones) = (format!("i{bits}"), u128::MAX >> (128 - bits));
    let (top, half) = (1 << (bits - 1), 1 << (bits / 2));
    let patterns = [0, 1, 3, half - 1, half, top - 1, top, top + 1, ones, 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C834]
        .map(|pattern| pattern & ones);
    let (count, divisor) = (
        format!("%n = urem {t} %b, {}\n", bits.min(ones.min(128) as u32)),
        format!("%n = or {t} %b, 1\n%m = or {t} %a, 1\n"),
    );
    let mut bodies = Vec::new();
    let mut each = |names: &str, body: &dyn Fn(&str) -> String| bodies.extend(names.split(' ').map(body));
    each("add sub mul", &|name| format!("%r = {name} {t} %a, %b"));
    each("shl lshr ashr", &|name| format!("{count}%r = {name} {t} %a, %n"));
    each("udiv urem", &|name| format!("{divisor}%r = {name} {t} %m, %n"));
    each("ushl.sat sshl.sat", &|name| format!("{count}%r = call {t} @llvm.{name}({t} %a, {t} %n)"));
    each("smin umax uadd.sat sadd.sat usub.sat ssub.sat", &|name| {
        format!("%r = call {t} @llvm.{name}({t} %a, {t} %b)")
    });
    each("ctpop bitreverse", &|name| format!("%r = call {t} @llvm.{name}({t} %a)"));
    each("ctlz cttz abs", &|name| format!("%r = call {t} @llvm.{name}({t} %a, i1 false)"));
    each("fshl fshr", &|name| format!("%c = xor {t} %a, -1\n%r = call {t} @llvm.{name}({t} %a, {t} %c, {t} %b)"));
    each("eq ult ule slt sge", &|name| format!("%c = icmp {name} {t} %a, %b\n%r = select i1 %c, {t} -1, {t} 0"));
    each("uadd sadd usub ssub umul smul", &|name| {
        let pair = format!("{{ {t}, i1 }}");
        format!(
            "%p = call {pair} @llvm.{name}.with.overflow({t} %a, {t} %b)\n%v = extractvalue {pair} %p, 0\n%o = extractvalue {pair} %p, 1\n%w = xor {t} %v, -1\n%r = select i1 %o, {t} %w, {t} %v"
        )
    });
    if bits > 4 {
        each("sdiv srem", &|name| format!("{divisor}%r = {name} {t} %m, %n"));
        each("scmp ucmp", &|name| format!("%r = call {t} @llvm.{name}({t} %a, {t} %b)"));
        for constant in ["7", "14", "8", "-3", &format!("{}", top - 1)] {
            each("udiv sdiv srem", &|name| format!("%s = xor {t} %a, %b\n%r = {name} {t} %s, {constant}"));
        }
    }
    if bits.is_multiple_of(16) {
        each("bswap", &|name| format!("%r = call {t} @llvm.{name}({t} %a)"));
    }
    let mut cases: Vec<Case> = bodies.into_iter().map(|body| Case { body, result_bits: bits }).collect();
    for (conversion, (float, result_bits)) in
        ["sitofp", "uitofp"].into_iter().flat_map(|name| [("float", 32), ("double", 64)].map(|float| (name, float)))
    {
        let body = format!(
            "%s = xor {t} %a, %b\n%f = {conversion} {t} %s to {float}\n%r = bitcast {float} %f to i{result_bits}"
        );
        cases.push(Case { body, result_bits });
    }
    (Values { ty: t, bits, patterns: patterns.into() }, cases)
}

fn float_cases(t: &str, bits: u32, fraction: u32) -> (Values, Vec<Case>) {
    let (sign, unit) = (1u128 << (bits - 1), 1u128 << fraction);
    let (infinity, one) = (sign - unit, (sign / 2) - unit);
    let (two_and_a_half, last_fraction) = (one + unit + unit / 4, one + u128::from(fraction) * unit - 1);
    let patterns = [
        0,
        sign,
        1,
        sign + unit - 1,
        one - unit - 1,
        sign + one - unit,
        two_and_a_half,
        sign + last_fraction,
        infinity - 1,
        sign + infinity,
        infinity + unit / 2,
    ];
    // A NaN's payload is free, so every NaN counts as one number.
    let observe = format!(
        "%nan = fcmp uno {t} %f, %f\n%bits = bitcast {t} %f to i{bits}\n%r = select i1 %nan, i{bits} 12345, i{bits} %bits"
    );
    let mut cases = Vec::new();
    let mut each = |names: &str, result_bits: u32, body: &dyn Fn(&str) -> String| {
        cases.extend(names.split(' ').map(|name| Case { body: body(name), result_bits }))
    };
    each("fadd fsub fmul fdiv", bits, &|name| format!("%f = {name} {t} %a, %b\n{observe}"));
    each("fabs floor ceil trunc round roundeven rint sqrt", bits, &|name| {
        format!("%f = call {t} @llvm.{name}({t} %a)\n{observe}")
    });
    each("copysign minimum maximum minimumnum maximumnum", bits, &|name| {
        format!("%f = call {t} @llvm.{name}({t} %a, {t} %b)\n{observe}")
    });
    each("minnum maxnum", bits, &|name| {
        format!("%z = call {t} @llvm.{name}({t} %a, {t} %b)\n%f = fadd {t} %z, 0.0\n{observe}")
    });
    each("-1100 -140 -12 3 130 2000", bits, &|exponent| {
        format!("%f = call {t} @llvm.ldexp({t} %a, i32 {exponent})\n{observe}")
    });
    each("0", bits, &|_| {
        format!("%p = call {{ {t}, i32 }} @llvm.frexp({t} %a)\n%f = extractvalue {{ {t}, i32 }} %p, 0\n{observe}")
    });
    each("oeq one olt oge ord ueq ule une", 1, &|name| format!("%r = fcmp {name} {t} %a, %b"));
    each("3 96 264 516 144 60", 1, &|mask| format!("%r = call i1 @llvm.is.fpclass({t} %a, i32 {mask})"));
    for result_bits in [5, 32, 64] {
        each("fptosi fptoui", result_bits, &|name| format!("%r = call i{result_bits} @llvm.{name}.sat({t} %a)"));
    }
    if bits > 16 {
        each("half bfloat", 16, &|narrow| {
            format!(
                "%s = fsub {t} %a, %b\n%f = fptrunc {t} %s to {narrow}\n%nan = fcmp uno {t} %s, %s\n%bits = bitcast {narrow} %f to i16\n%r = select i1 %nan, i16 1, i16 %bits"
            )
        });
    }
    (Values { ty: t.into(), bits, patterns: patterns.into() }, cases)
}

/// A kernel that hashes each case's results into a word of its own.
fn program(Values { ty, bits, patterns }: &Values, cases: &[Case]) -> String {
    let count = patterns.len();
    let table = Vec::from_iter(patterns.iter().map(|pattern| format!("i128 {}", *pattern as i128)))
        .join(", ")
        .replace("i128", &format!("i{bits}"));
    let mut text = format!("@values = internal addrspace(1) global [{count} x i{bits}] [{table}]\n");
    let mut calls = String::new();
    for (index, Case { body, result_bits }) in cases.iter().enumerate() {
        let widen = if *result_bits == 128 { "bitcast" } else { "zext" };
        text += &format!(
            "define internal i32 @case{index}({ty} %a, {ty} %b) {{\n{body}\n%all = {widen} i{result_bits} %r to i128
             %words = bitcast i128 %all to <4 x i32>\n%mixed = mul <4 x i32> %words, <i32 1, i32 3, i32 5, i32 7>
             %hash = call i32 @llvm.vector.reduce.add(<4 x i32> %mixed)\nret i32 %hash\n}}\n"
        );
        calls += &format!(
            "%p{index} = getelementptr i32, ptr addrspace(1) %out, i32 {index}\n%old{index} = load i32, ptr addrspace(1) %p{index}
             %r{index} = call i32 @case{index}({ty} %a, {ty} %b)\n%scaled{index} = mul i32 %old{index}, 31
             %new{index} = add i32 %scaled{index}, %r{index}\nstore i32 %new{index}, ptr addrspace(1) %p{index}\n"
        );
    }
    let read = |name: &str, index: &str| {
        format!(
            "%{name}.at = getelementptr i{bits}, ptr addrspace(1) @values, i32 {index}\n%{name}.bits = load i{bits}, ptr addrspace(1) %{name}.at
             %{name} = bitcast i{bits} %{name}.bits to {ty}\n"
        )
    };
    text + &format!(
        "define spir_kernel void @k(ptr addrspace(1) %out) {{\nentry:\nbr label %loop\nloop:\n%i = phi i32 [0, %entry], [%next, %loop]
         %row = udiv i32 %i, {count}\n%column = urem i32 %i, {count}\n{}{}{calls}%next = add i32 %i, 1\n%more = icmp ult i32 %next, {}
         br i1 %more, label %loop, label %done\ndone:\nret void\n}}\n",
        read("a", "%row"),
        read("b", "%column"),
        count * count
    )
}
