//! Counted loops at the edges of their ranges: those that start past their bound, wrap around or step over it.

use crate::Table;

const PREDICATES: [&str; 9] = ["ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const STEPS: [i32; 6] = [1, -1, 2, 4, -4, 3];
const EDGES: [i32; 12] = [0, 1, 8, 13, -1, -2, -8, i32::MAX, i32::MAX - 7, i32::MIN, i32::MIN + 1, i32::MIN + 8];
/// A loop with a second exit leaves by it after this many trips. One without is called only if it ends sooner.
const MOST_TRIPS: u64 = 20;

struct Loop {
    predicate: &'static str,
    step: i32,
    flag: &'static str,
    tests_after_step: bool,
    has_guard: bool,
    has_second_exit: bool,
    /// `None` for one that is an argument.
    start: Option<i32>,
    bound: Option<i32>,
}

impl Loop {
    /// The bits of a scrambled number make the choices.
    fn numbered(number: u64) -> Loop {
        let mut bits = (number + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 16;
        let mut choose = |count: usize| (bits % count as u64, bits /= count as u64).0 as usize;
        let (predicate, mut step) = (PREDICATES[choose(9)], STEPS[choose(6)]);
        if predicate != "ne" && choose(8) > 0 {
            step = if predicate.contains('l') { step.abs() } else { -step.abs() };
        }
        Loop {
            predicate,
            step,
            flag: ["", "nsw", "nuw"][choose(3)],
            tests_after_step: choose(4) > 0,
            has_guard: choose(2) == 0,
            has_second_exit: choose(3) == 0,
            start: EDGES.get(choose(24)).copied(),
            bound: EDGES.get(choose(36)).copied(),
        }
    }

    fn holds(&self, value: i32, bound: i32) -> bool {
        let order =
            if self.predicate.starts_with('u') { (value as u32).cmp(&(bound as u32)) } else { value.cmp(&bound) };
        match &self.predicate[1..] {
            "lt" => order.is_lt(),
            "le" => order.is_le(),
            "gt" => order.is_gt(),
            "ge" => order.is_ge(),
            _ => order.is_ne(),
        }
    }

    /// `None` if the loop runs too long or breaks its promise not to overflow.
    fn trips(&self, mut value: i32, bound: i32) -> Option<u64> {
        if self.has_guard && !self.holds(value, bound) {
            return Some(0);
        }
        for trips in 1..=MOST_TRIPS {
            let next = match self.flag {
                _ if trips == MOST_TRIPS => return self.has_second_exit.then_some(trips),
                "nsw" => value.checked_add(self.step)?,
                "nuw" => (value as u32).checked_add(self.step as u32)? as i32,
                _ => value.wrapping_add(self.step),
            };
            if !self.holds(if self.tests_after_step { next } else { value }, bound) {
                return Some(trips);
            }
            value = next;
        }
        None
    }

    fn body(&self) -> String {
        let Loop { predicate, step, flag, .. } = self;
        let [start, bound] = [(self.start, "%start"), (self.bound, "%bound")]
            .map(|(known, name)| known.map_or(name.into(), |number| number.to_string()));
        let tested = if self.tests_after_step { "%next" } else { "%i" };
        let guard = if self.has_guard { "br i1 %enters, label %head, label %exit" } else { "br label %head" };
        let second = if self.has_second_exit { "br i1 %enough, label %exit, label %latch" } else { "br label %latch" };
        let inputs = [(self.has_guard, "[0, %entry], "), (self.has_second_exit, "[%trips, %head], ")];
        let inputs: String = inputs.iter().filter(|input| input.0).map(|input| input.1).collect();
        format!(
            "%start = trunc i64 %a to i32
            %bound = trunc i64 %b to i32
            %enters = icmp {predicate} i32 {start}, {bound}
            {guard}
          head:
            %i = phi i32 [{start}, %entry], [%next, %latch]
            %before = phi i64 [0, %entry], [%trips, %latch]
            %trips = add i64 %before, 1
            %enough = icmp eq i64 %trips, {MOST_TRIPS}
            {second}
          latch:
            %next = add {flag} i32 %i, {step}
            %more = icmp {predicate} i32 {tested}, {bound}
            br i1 %more, label %head, label %exit
          exit:
            %r = phi i64 {inputs}[%trips, %latch]"
        )
    }
}

#[test]
fn hardware_loops_count_right() {
    let (mut table, mut expected) = (Table::default(), Vec::new());
    for one in (0..700).map(Loop::numbered) {
        table.define(one.body(), &one.body());
        let choices =
            |known: Option<i32>| EDGES.into_iter().filter(move |&edge| known.is_none_or(|known| known == edge));
        for (start, bound) in choices(one.start).flat_map(|start| choices(one.bound).map(move |bound| (start, bound))) {
            if let Some(trips) = one.trips(start, bound) {
                table.call([start as u64, bound as u64, 0]);
                expected.push(trips);
            }
        }
    }
    let assembly = table.expect("loops", "-O2", &expected);
    assert!(assembly.matches("loop0(").count() > 150, "too few of the loops are counted in hardware");
}
