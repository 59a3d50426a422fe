//! The output, and the way from each of its lines back to an instruction.

use cranelift_entity::EntityRef;

use super::{Session, unit_index};
use crate::ir::Inst;
use crate::pipeline::{History, Line, Unit};

shown! {
    #[derive(Default)]
    pub struct Emitted {
        pub assembly: String,
        #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_bytes")]
        #[cfg_attr(target_arch = "wasm32", tsify(type = "Uint8Array", optional))]
        pub binary: Option<Vec<u8>>,
    }

    pub struct OutputLine {
        /// From 1.
        pub line: usize,
        pub unit: i32,
        pub id: usize,
    }
}

fn as_bytes<S: serde::Serializer>(bytes: &Option<Vec<u8>>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes.as_deref().unwrap_or_default())
}

impl Session {
    pub fn output(&self) -> Emitted {
        let listing = self.history.as_ref().ok().and_then(|history| history.result.as_ref().ok());
        listing.map(|it| Emitted { assembly: it.text.clone(), binary: it.binary.clone() }).unwrap_or_default()
    }

    /// The lines that come from an instruction.
    pub fn output_lines(&self) -> Vec<OutputLine> {
        let Ok(history) = &self.history else { return Vec::new() };
        let numbered = owned_lines(history).into_iter().zip(1..);
        let line = |((_, unit, inst), line): (Owned, _)| {
            Some(OutputLine { line, unit: unit_index(history, unit), id: inst?.index() })
        };
        numbered.filter_map(line).collect()
    }
}

/// A line, and whose it is.
type Owned<'a> = (&'a str, Unit, Option<Inst>);

/// A line belongs to the mark that holds at its first visible character.
fn owned_lines(history: &History) -> Vec<Owned<'_>> {
    let Ok(listing) = &history.result else { return Vec::new() };
    let mut marks = listing.marks.iter().flatten().peekable();
    let (mut offset, mut owner) = (0, (Unit::Header, None));
    let mut lines = Vec::new();
    for line in listing.text.split_inclusive('\n') {
        let text = line.trim_end();
        while let Some(mark) = marks.next_if(|mark| mark.offset <= offset + text.len() - text.trim_start().len()) {
            let function = mark.global.filter(|&global| history.position(global).is_some());
            owner = function.map_or((Unit::Header, None), |function| (Unit::Function(function), mark.inst));
        }
        lines.push((text, owner.0, owner.1.filter(|_| !text.is_empty())));
        offset += line.len();
    }
    lines
}

pub fn lines_of(history: &History, unit: Unit) -> Vec<Line> {
    let own = owned_lines(history).into_iter().filter(|line| line.1 == unit);
    own.map(|(text, _, inst)| Line { text: text.to_owned(), id: inst.map(|inst| inst.index() as u32), block: None })
        .collect()
}
