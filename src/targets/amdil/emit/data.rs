//! Initialised data, which the runtime reads from comments.

use super::super::memory::through_aliases;
use super::Writer;
use super::layout::Segment;
use crate::ir::image::Content;

const BYTES_IN_A_ROW: usize = 32;

impl Writer<'_> {
    pub(super) fn data_segments(&mut self) {
        self.segment(&self.layout.data, "");
        self.segment(&self.layout.constants, ":2");
    }

    fn segment(&mut self, segment: &Segment, buffer: &str) {
        if segment.size == 0 {
            return;
        }
        writeln!(self.out, ";#DATASTART{buffer}:{}", segment.size);
        for (id, image) in &segment.variables {
            self.out.mark(Some(*id), None);
            for (offset, content) in &image.contents {
                let start = self.layout.address(self.header, *id, *offset as i64) as usize;
                match content {
                    Content::Bytes(bytes) => self.rows(start, bytes),
                    Content::Address { address, .. } => {
                        let pointer = self.layout.address(self.header, address.global, address.addend);
                        writeln!(self.out, ";#i32:{start}:1:{pointer:x}");
                    }
                }
            }
        }
        self.out.mark(None, None);
        writeln!(self.out, ";#DATAEND{buffer}");
    }

    fn rows(&mut self, start: usize, bytes: &[u8]) {
        for (row, offset) in bytes.chunks(BYTES_IN_A_ROW).zip((start..).step_by(BYTES_IN_A_ROW)) {
            write!(self.out, ";#i8:{offset}:{}", row.len());
            row.iter().for_each(|byte| write!(self.out, ":{byte:x}"));
            self.out.push("\n");
        }
    }

    /// The runtime relocates nothing, so a pointer into the data segment starts as an offset, and each work-item
    /// turns it into an address. It exchanges only that offset, lest it undo what another has stored there since.
    pub(super) fn relocate(&mut self) {
        let (header, layout, uav) = (self.header, self.layout, self.target.device.raw_uav());
        for (id, image) in &layout.data.variables {
            for (offset, address, _) in image.addresses() {
                if self.target.is_in_data_segment(header, through_aliases(header, address.global).0) {
                    let place = layout.address(header, *id, offset as i64);
                    let pointer = layout.address(header, address.global, address.addend);
                    let both = self.literal([place, pointer, 0, 0]);
                    writeln!(self.out, "iadd r0.xy__, cb0[8].x, l{both}\nuav_cmp_id({uav}) r0.x, r0.y, l{both}.y");
                }
            }
        }
    }
}
