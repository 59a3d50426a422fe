//! Makes a failing program small. It only cuts nodes of the generator's tree, so what is left is still well defined.

use crate::builder::{Cut, Cuts};
use crate::program::Program;

/// `fails` says whether a text still shows the same fault.
pub fn shrink(generate: &dyn Fn(&Cuts) -> Program, fails: &dyn Fn(&str) -> bool) -> String {
    let mut cuts = Cuts::new();
    let mut program = generate(&cuts);
    loop {
        let size = program.text.len();
        let mut position = 0;
        while let Some(&(node, has_value)) = program.nodes.get(position) {
            let choices = if has_value { &[Cut::Constant, Cut::Input, Cut::Operand][..] } else { &[Cut::Constant] };
            for &cut in choices.iter().take_while(|&&cut| cuts.get(&node) != Some(&cut)) {
                let tried: Cuts = cuts.clone().into_iter().chain([(node, cut)]).collect();
                let smaller = generate(&tried);
                if without_unused(&smaller.text).len() < without_unused(&program.text).len() && fails(&smaller.text) {
                    (cuts, program) = (tried, smaller);
                    break;
                }
            }
            position += 1;
        }
        if program.text.len() == size {
            return tidy(program.text, fails);
        }
    }
}

/// The ranges of lines that define something which nothing names.
fn unused(lines: &[&str]) -> Vec<std::ops::Range<usize>> {
    let words = |line| str::split(line, |letter: char| !letter.is_alphanumeric() && !"%@._".contains(letter));
    let mut mentions = std::collections::HashMap::<&str, usize>::new();
    lines.iter().flat_map(|&line| words(line)).for_each(|word| *mentions.entry(word).or_default() += 1);
    let definition = |(index, &line): (usize, &&str)| {
        let end = match line.trim_start().split(' ').next()? {
            "define" => index + lines[index..].iter().position(|&line| line == "}")?,
            first if first == "declare" || first.starts_with(['@', '%']) => index,
            _ => return None,
        };
        let name = line.split([' ', '(']).find(|word| word.starts_with(['@', '%']))?;
        (mentions[name] == 1 && name != "@k").then_some(index..end + 1)
    };
    lines.iter().enumerate().filter_map(definition).collect()
}

fn without_unused(text: &str) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    loop {
        let dead = unused(&lines);
        if dead.is_empty() {
            return lines.join("\n") + "\n";
        }
        lines = (0..)
            .zip(lines)
            .filter(|(index, _)| !dead.iter().any(|range| range.contains(index)))
            .map(|it| it.1)
            .collect();
    }
}

/// Drops, as far as the fault allows, what is unused, and objects that are filled but never read.
fn tidy(mut text: String, fails: &dyn Fn(&str) -> bool) -> String {
    loop {
        let lines: Vec<&str> = text.lines().collect();
        let only_fills = |line: &str| {
            let target = line.split([' ', ',']).filter(|word| word.starts_with('%'));
            let mut target = target.filter(|name| {
                lines.iter().any(|line| line.starts_with(&format!("  {name} = alloca")) || name.starts_with("%atomic"))
            });
            let mentions = |name: &str| text.split([' ', ',', ')', '\n']).filter(|word| *word == name).count();
            (line.starts_with("  store") || line.contains("call void @llvm.memcpy"))
                && target.any(|name| mentions(name) == 2)
        };
        let fills = (0..lines.len()).filter(|&index| only_fills(lines[index])).map(|index| index..index + 1);
        let without =
            |range: std::ops::Range<usize>| [&lines[..range.start], &lines[range.end..], &[""]].concat().join("\n");
        let mut candidates = [without_unused(&text)].into_iter().chain(fills.chain(unused(&lines)).map(without));
        let Some(smaller) = candidates.find(|smaller| smaller.len() < text.len() && fails(smaller)) else {
            return text.replace("\n\n\n", "\n\n");
        };
        drop(candidates);
        text = smaller;
    }
}
