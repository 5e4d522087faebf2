//! Hands rows from the thread that parses the log to the visitor's, in order.

use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::{mem, panic, thread};

use crate::error::{ErrorKind, Result};
use crate::extras::Extras;
use crate::row::Row;

/// The most rows that a visitor gets at once. What it looks up for that many fits in the fastest cache.
pub const ROWS_AT_ONCE: usize = 128;
const BATCH_ROWS: usize = 4096;
const BATCH_BYTES: usize = 256 << 10;
/// How many batches may wait. This bounds the memory that rows take.
const QUEUED: usize = 16;

pub(crate) type VisitRows<'a> = &'a mut (dyn FnMut(&[Row<'_>]) -> Result<()> + Send);

/// Rows, with their cells end to end.
#[derive(Default)]
struct Batch {
    bytes: Vec<u8>,
    /// As many for each row.
    guards: Vec<Option<bool>>,
    /// For each row, up to the last that has some.
    extras: Vec<Option<Extras>>,
    /// What `extras` hold.
    extra_bytes: usize,
    /// One for each row, or none at all.
    times: Vec<i128>,
    rows: Vec<Packed>,
}

struct Packed {
    file: usize,
    line: u64,
    /// Where the event, the key and the state begin, and where the state ends.
    bounds: [usize; 4],
}

impl Batch {
    fn emptied(mut self) -> Self {
        self.bytes.clear();
        self.guards.clear();
        self.extras.clear();
        self.extra_bytes = 0;
        self.times.clear();
        self.rows.clear();
        self
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for each row, and is otherwise left as a call")]
    fn push(&mut self, row: &Row<'_>) {
        let start = self.bytes.len();
        let mut append = |cell: &[u8]| {
            if !cell.is_empty() {
                self.bytes.extend_from_slice(cell);
            }
            self.bytes.len()
        };
        let bounds = [start, append(row.event), append(row.key), append(row.state)];
        self.rows.push(Packed { file: row.file, line: row.line, bounds });
        if !row.guards.is_empty() {
            self.guards.extend_from_slice(row.guards);
        }
        if let Some(&time) = row.time {
            self.times.push(time);
        }
        if let Some(extras) = row.extras {
            self.add_extras(extras);
        }
    }

    /// To the latest row.
    #[cold]
    fn add_extras(&mut self, extras: &Extras) {
        self.extra_bytes += extras.size();
        self.extras.resize(self.rows.len() - 1, None);
        self.extras.push(Some(extras.clone()));
    }

    fn visit(&self, visit: VisitRows<'_>) -> Result<()> {
        let unpack = |&Packed { file, line, bounds: [event, key, state, end] }: &Packed| Row {
            file,
            line,
            event: &self.bytes[event..key],
            key: &self.bytes[key..state],
            state: &self.bytes[state..end],
            guards: &[],
            time: None,
            extras: None,
        };
        let mut guards = self.guards.chunks((self.guards.len() / self.rows.len().max(1)).max(1));
        let mut times = self.times.iter();
        let mut extras = self.extras.iter();
        let mut rows = Vec::with_capacity(ROWS_AT_ONCE);
        self.rows.chunks(ROWS_AT_ONCE).try_for_each(|packed| {
            rows.clear();
            rows.extend(packed.iter().map(unpack));
            for (row, guards) in rows.iter_mut().zip(&mut guards) {
                row.guards = guards;
            }
            for (row, time) in rows.iter_mut().zip(&mut times) {
                row.time = Some(time);
            }
            for (row, extras) in rows.iter_mut().zip(&mut extras) {
                row.extras = extras.as_ref();
            }
            visit(&rows)
        })
    }
}

/// The parsing thread's end.
pub(crate) struct Batches {
    filling: Batch,
    sender: SyncSender<Batch>,
    /// Batches come back to be filled again, which spares a page fault every hundred rows.
    recycled: Receiver<Batch>,
}

impl Batches {
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for each row, and is otherwise left as a call")]
    pub(crate) fn push(&mut self, row: &Row<'_>) -> Result<()> {
        self.filling.push(row);
        let is_full =
            self.filling.rows.len() >= BATCH_ROWS || self.filling.bytes.len() + self.filling.extra_bytes >= BATCH_BYTES;
        if is_full { self.send() } else { Ok(()) }
    }

    /// It fails only after the other thread has, and then that error is the one reported.
    #[cold]
    fn send(&mut self) -> Result<()> {
        let full = mem::replace(&mut self.filling, self.recycled.try_recv().unwrap_or_default());
        self.sender.send(full).map_err(|_| ErrorKind::Stopped.into())
    }
}

/// Gives `visit` the rows that `parse` pushes, a few at a time. Of two errors, the one earlier in the log counts.
pub(crate) fn relay<T>(visit: VisitRows<'_>, parse: impl FnOnce(&mut Batches) -> Result<T>) -> Result<T> {
    let (sender, receiver) = sync_channel::<Batch>(QUEUED);
    let (recycle, recycled) = channel();
    thread::scope(|scope| {
        let visiting = scope.spawn(move || {
            receiver.iter().try_for_each(|batch| batch.visit(visit).map(|()| drop(recycle.send(batch.emptied()))))
        });
        let mut batches = Batches { filling: Batch::default(), sender, recycled };
        let parsed = parse(&mut batches);
        let rest = batches.send();
        drop(batches);
        visiting.join().unwrap_or_else(|payload| panic::resume_unwind(payload))?;
        parsed.and_then(|parsed| rest.map(|()| parsed))
    })
}
