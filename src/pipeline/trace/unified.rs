//! Diffs and remarks as plain text.

use std::fmt;

use super::{Diff, Remark, RowKind, Table};

/// Unchanged lines shown on each side of a change.
const CONTEXT: usize = 2;

/// A mark, then the line: `-` and `+` for removed and added, both for rewritten, `<` and `>` for the ends of a move.
impl fmt::Display for Diff {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut skipped = None;
        for (index, row) in self.rows.iter().enumerate() {
            let near = &self.rows[index.saturating_sub(CONTEXT)..self.rows.len().min(index + CONTEXT + 1)];
            if near.iter().all(|row| row.kind == RowKind::Same) {
                skipped = skipped.map(|_| true);
                continue;
            }
            if skipped.replace(false) == Some(true) {
                writeln!(out, "...")?;
            }
            let (old_mark, new_mark) = match row.kind {
                RowKind::Same => (None, ' '),
                RowKind::MovedFrom | RowKind::MovedTo => (Some('<'), '>'),
                _ => (Some('-'), '+'),
            };
            let old = old_mark.zip(row.before).map(|(mark, line)| (mark, &self.before[line]));
            for (mark, line) in old.into_iter().chain(row.after.map(|line| (new_mark, &self.after[line]))) {
                writeln!(out, "{}", format!("{mark}{}", line.text).trim_end())?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}: {}", if self.applied { "applied" } else { "declined" }, self.rule, self.message)?;
        self.table.as_ref().map_or(Ok(()), |table| write_table(table, out))
    }
}

fn write_table(table: &Table, out: &mut fmt::Formatter) -> fmt::Result {
    let rows = || std::iter::once(&table.columns).chain(&table.rows);
    let width = |column| rows().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max();
    // A format's width has a limit of its own, which a long cell could pass.
    let widths: Vec<usize> = (0..table.columns.len()).map(|column| width(column).unwrap_or(0).min(80)).collect();
    for row in rows() {
        let cells: Vec<String> = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        write!(out, "\n    {}", cells.join("  ").trim_end())?;
    }
    Ok(())
}
