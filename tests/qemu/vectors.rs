//! Operations on short vectors must give under QEMU what the interpreter says of the input.

use crate::Table;

/// Each computes `%z` from `%x` and `%y`. `V` is the vector's type, `E` its element's and `L` its number of lanes.
const OPERATIONS: &[&str] = &[
    "%z = add V %x, %y",
    "%z = sub V %x, %y",
    "%z = mul V %x, %y",
    "%z = xor V %x, splat (E 90)",
    "%z = shl V %x, splat (E 3)",
    "%z = lshr V %x, splat (E 3)",
    "%z = ashr V %x, splat (E 3)",
    "%n = and V %y, splat (E 7)\n%z = lshr V %x, %n",
    "%n = and E %e, 7\n%i = insertelement V poison, E %n, i32 0\n%s = shufflevector V %i, V poison, <L x i32> zeroinitializer\n%z = ashr V %x, %s",
    "%i = insertelement V poison, E %e, i32 0\n%z = shufflevector V %i, V poison, <L x i32> zeroinitializer",
    "%k = sub i64 L, 1\n%n = and i64 %c, %k\n%z = insertelement V %x, E %e, i64 %n",
    "%k = sub i64 L, 1\n%n = and i64 %c, %k\n%l = extractelement V %y, i64 %n\n%z = insertelement V %x, E %l, i32 1",
    "%w = sext V %x to <L x i64>\n%s = ashr <L x i64> %w, splat (i64 5)\n%z = trunc <L x i64> %s to V",
    "%p = icmp ult V %x, %y\n%q = icmp sge V %x, splat (E 1)\n%t = xor <L x i1> %p, %q\n%z = zext <L x i1> %t to V",
    "%p = icmp sgt V %x, %y\n%z = select <L x i1> %p, V %y, V splat (E 7)",
    "%p = icmp eq i64 %a, %b\n%z = select i1 %p, V splat (E 9), V %x",
];
const INTRINSICS: [&str; 8] = ["smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"];
const PREDICATES: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

#[test]
fn short_vectors() {
    let mut table = Table::default();
    for (lanes, width) in [(4, 8), (2, 16), (8, 8), (4, 16), (2, 32), (16, 8), (8, 16), (4, 32)] {
        let fill = |text: &str| {
            text.replace('V', "<L x E>").replace('E', &format!("i{width}")).replace('L', &lanes.to_string())
        };
        let mut operations: Vec<String> = OPERATIONS.iter().map(|&text| text.into()).collect();
        operations
            .extend(PREDICATES.map(|predicate| format!("%p = icmp {predicate} V %x, %y\n%z = sext <L x i1> %p to V")));
        for name in INTRINSICS {
            table.definitions += &fill(&format!("declare V @llvm.{name}.vLE(V, V)\n"));
            operations.push(format!("%z = call V @llvm.{name}.vLE(V %x, V %y)"));
        }
        let mask: Vec<String> = (0..lanes).map(|lane| format!("i32 {}", (3 * lane + 1) % (2 * lanes))).collect();
        operations.push(format!("%z = shufflevector V %x, V %y, <L x i32> <{}>", mask.join(", ")));
        if width < 32 {
            let wide = format!("<L x i{}>", 2 * width);
            let product = format!("%m = mul {wide} %u, %w\n%h = lshr {wide} %m, splat (i{} {width})", 2 * width);
            for extend in ["sext", "zext"] {
                operations.push(format!(
                    "%u = {extend} V %x to {wide}\n%w = {extend} V %y to {wide}\n{product}\n%z = trunc {wide} %h to V"
                ));
            }
        }
        let (inputs, output) = surroundings(lanes * width);
        for operation in operations {
            table.define(fill(&operation), &fill(&format!("%e = trunc i64 %c to E\n{inputs}\n{operation}\n{output}")));
            table.call_with_samples();
        }
    }
    let expected = table.interpret("vectors", "--at=input");
    table.expect("vectors", "-O2", &expected);
    table.expect("vectors", "-O0", &expected);
}

/// What makes `%x` and `%y` of the arguments, and `%r` of `%z`.
fn surroundings(bits: u32) -> (String, &'static str) {
    let input = |name: &str, low: &str| match bits {
        32 => format!("%{name}0 = trunc i64 {low} to i32\n%{name} = bitcast i32 %{name}0 to V\n"),
        64 => format!("%{name} = bitcast i64 {low} to V\n"),
        _ => format!(
            "%{name}0 = insertelement <2 x i64> poison, i64 {low}, i32 0
            %{name}1 = insertelement <2 x i64> %{name}0, i64 {}, i32 1
            %{name} = bitcast <2 x i64> %{name}1 to V\n",
            if name == "x" { "%c" } else { "%a" }
        ),
    };
    let output = match bits {
        32 => "%z0 = bitcast V %z to i32\n%r = zext i32 %z0 to i64",
        64 => "%r = bitcast V %z to i64",
        _ => {
            "%z0 = bitcast V %z to <2 x i64>\n%z1 = extractelement <2 x i64> %z0, i32 0\n%z2 = extractelement <2 x i64> %z0, i32 1\n%z3 = mul i64 %z2, 3\n%r = add i64 %z1, %z3"
        }
    };
    (input("x", "%a") + &input("y", "%b"), output)
}
