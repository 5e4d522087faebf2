//! Hands rows from the thread that parses the log to the one that steps the machines, in order.

use std::io::Read;
use std::sync::mpsc::{channel, sync_channel};
use std::{mem, panic, thread};

use super::machines::PREFETCHED;
use crate::exit::{Failure, Result};
use crate::log::{Layout, Row};

const BATCH_ROWS: usize = 4096;
const BATCH_BYTES: usize = 256 << 10;
/// How many batches may wait. This bounds the memory that rows take.
const QUEUED: usize = 16;

/// Rows, with their cells end to end.
#[derive(Default)]
struct Batch {
    bytes: Vec<u8>,
    rows: Vec<Packed>,
}

struct Packed {
    line: u64,
    /// Where the event, the key and the state begin, and where the state ends.
    bounds: [usize; 4],
}

impl Batch {
    fn emptied(mut self) -> Self {
        self.bytes.clear();
        self.rows.clear();
        self
    }

    #[inline]
    fn push(&mut self, row: &Row<'_>) {
        let start = self.bytes.len();
        let mut append = |cell: &[u8]| {
            if !cell.is_empty() {
                self.bytes.extend_from_slice(cell);
            }
            self.bytes.len()
        };
        self.rows
            .push(Packed { line: row.line, bounds: [start, append(row.event), append(row.key), append(row.state)] });
    }

    fn visit(&self, visit: &mut impl FnMut(&[Row<'_>]) -> Result<()>) -> Result<()> {
        let unpack = |&Packed { line, bounds: [event, key, state, end] }: &Packed| Row {
            line,
            event: &self.bytes[event..key],
            key: &self.bytes[key..state],
            state: &self.bytes[state..end],
        };
        let mut rows = Vec::with_capacity(PREFETCHED);
        self.rows.chunks(PREFETCHED).try_for_each(|packed| {
            rows.clear();
            rows.extend(packed.iter().map(unpack));
            visit(&rows)
        })
    }
}

/// Gives `visit` the rows, a few at a time. Of two failures, the one earlier in the log counts.
pub(super) fn read(
    layout: &Layout<'_>,
    reader: impl Read,
    mut visit: impl FnMut(&[Row<'_>]) -> Result<()> + Send,
) -> Result<()> {
    let (sender, receiver) = sync_channel::<Batch>(QUEUED);
    // Batches come back to be filled again, which spares a page fault every hundred rows.
    let (recycle, recycled) = channel();
    thread::scope(|scope| {
        let stepping = scope.spawn(move || {
            receiver.iter().try_for_each(|batch| batch.visit(&mut visit).map(|()| drop(recycle.send(batch.emptied()))))
        });
        // Sending fails only after the other thread has, and then its failure is the one reported.
        let send = move |batch| sender.send(batch).map_err(|_| Failure::ClosedPipe);
        let mut batch = Batch::default();
        let parsed = layout.read(reader, |row| {
            batch.push(row);
            let is_full = batch.rows.len() >= BATCH_ROWS || batch.bytes.len() >= BATCH_BYTES;
            if is_full { send(mem::replace(&mut batch, recycled.try_recv().unwrap_or_default())) } else { Ok(()) }
        });
        let rest = send(batch);
        drop(send);
        stepping.join().unwrap_or_else(|payload| panic::resume_unwind(payload)).and(parsed).and(rest)
    })
}
