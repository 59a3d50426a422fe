//! The structurizer, on random control-flow graphs, most of them irreducible. The interpreter follows the blocks that
//! a terminator names, and the output follows the nesting. So one check runs the blocks, and another shows that the
//! nesting leads to the same ones.

use std::collections::HashMap;
use std::fmt::Write;

use stairwell::command;

use crate::random::Random;
use crate::{Memory, failure};

/// Each block stirs its number into a hash and branches on that. When the fuel is spent, it goes to a later block.
fn program(random: &mut Random, blocks: u32) -> String {
    let mut text = String::from(
        "declare void @_Z7barrierj(i32)\ndefine i32 @f(i32 %seed) {\n%hash = alloca i32\n%fuel = alloca i32\n\
         store i32 %seed, ptr %hash\nstore i32 60, ptr %fuel\nbr label %b0\n",
    );
    for at in 0..blocks {
        let (forward, anywhere) = (random.between(at + 1, blocks.min(at + 3)), random.below(blocks + 1));
        let end = match random.below(8) {
            0 => format!("br label %b{forward}"),
            _ => format!("br i1 %c{at}, label %b{anywhere}, label %b{forward}"),
        };
        let _ = writeln!(
            text,
            "b{at}:\n%h{at} = load i32, ptr %hash\n%m{at} = mul i32 %h{at}, 1664525\n%n{at} = add i32 %m{at}, {at}\n\
             store i32 %n{at}, ptr %hash\n%f{at} = load i32, ptr %fuel\n%g{at} = sub i32 %f{at}, 1\n\
             store i32 %g{at}, ptr %fuel\ncall void @_Z7barrierj(i32 1)\n%t{at} = icmp slt i32 %n{at}, 0\n\
             %u{at} = icmp sgt i32 %g{at}, 0\n%c{at} = and i1 %t{at}, %u{at}\n{end}"
        );
    }
    text + &format!("b{blocks}:\n%result = load i32, ptr %hash\nret i32 %result\n}}\n")
}

/// An instruction's opcode, and the position of the first instruction of each block that it names.
type Step<'a> = (&'a str, Vec<usize>);

fn steps(listing: &str) -> Vec<Step<'_>> {
    let number = |name: &str| name.split(|it: char| !it.is_ascii_digit()).next().unwrap().to_owned();
    let (mut starts, mut lines) = (HashMap::new(), Vec::new());
    for line in listing.lines() {
        match line.strip_prefix("bb.") {
            Some(name) => drop(starts.insert(number(name), lines.len())),
            None if line.starts_with("  ") && !starts.is_empty() => lines.push(line.trim()),
            None => {}
        }
    }
    let named = |line: &str| line.split("%bb.").skip(1).map(|name| starts[&number(name)]).collect();
    lines.into_iter().map(|line| (line.split(' ').next().unwrap(), named(line))).collect()
}

/// Where the construct around `from` has its next `ELSE` or its end. Selections are skipped if `loops_only`.
fn closer(steps: &[Step], from: usize, loops_only: bool) -> usize {
    let mut depth = 0;
    for (at, (opcode, _)) in steps.iter().enumerate().skip(from + 1) {
        match *opcode {
            "IF_LOGICALNZ" | "IF_LOGICALZ" | "ELSE" | "ENDIF" if loops_only => {}
            "IF_LOGICALNZ" | "IF_LOGICALZ" | "WHILELOOP" => depth += 1,
            "ELSE" | "ENDIF" | "ENDLOOP" if depth == 0 => return at,
            "ENDIF" | "ENDLOOP" => depth -= 1,
            _ => {}
        }
    }
    panic!("nothing closes instruction {from}");
}

fn check_nesting(steps: &[Step]) -> Result<(), usize> {
    for (at, (opcode, named)) in steps.iter().enumerate() {
        let onward = || if steps[at + 1].0 == "ELSE" { closer(steps, at + 1, false) } else { at + 1 };
        let is_right = match *opcode {
            "JUMP" => *named == [onward()],
            "IF_LOGICALNZ" | "IF_LOGICALZ" => *named == [at + 1, closer(steps, at, false)],
            "BREAK" => *named == [closer(steps, at, true) + 1],
            "BREAK_LOGICALNZ" | "BREAK_LOGICALZ" => *named == [closer(steps, at, true) + 1, onward()],
            "CONTINUE" => *named == [closer(steps, at, true)],
            "CONTINUE_LOGICALNZ" | "CONTINUE_LOGICALZ" => *named == [closer(steps, at, true), onward()],
            "WHILELOOP" => matches!(&steps[closer(steps, at, false)], ("ENDLOOP", top) if at - top[0] <= 1),
            _ => named.is_empty() || *opcode == "ENDLOOP",
        };
        is_right.then_some(()).ok_or(at)?;
    }
    Ok(())
}

/// The machine IR at one end of the structurizer.
fn listing(flags: &str, when: &str, input: &str) -> String {
    let mut host = Memory { input, notes: String::new() };
    let arguments: Vec<String> = format!("{flags} --print-{when}=structurizer").split(' ').map(String::from).collect();
    assert_eq!(command::main(&arguments, &mut host), 0, "{}", host.notes);
    host.notes
}

#[test]
fn structurizer() {
    for seed in 0..40 {
        let mut random = Random(seed);
        let text = program(&mut random, 2 + seed as u32 / 2);
        let flags = format!("--mtriple=amdil -O{}", seed % 2 * 2);
        let run = format!("run {flags} --entry=f --args={} --check-passes", random.below(1 << 30));
        assert_eq!(failure(&run, &text), None, "{text}");

        let (before, after) = (listing(&flags, "before", &text), listing(&flags, "after", &text));
        assert_eq!(check_nesting(&steps(&after)), Ok(()), "{after}");
        assert_eq!(after.matches("BARRIER").count(), before.matches("BARRIER").count(), "{after}");
        let edges = before.matches("%bb.").count();
        assert!(steps(&after).len() <= steps(&before).len() + 8 * edges, "{after}");
    }
}
