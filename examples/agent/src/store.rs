//! The gate's state, in a folder that several processes share.
//!
//! Nothing stays in memory between calls. Each takes the lock, restores the gate, steps it and saves it, so a process
//! that dies takes nothing with it, and a call that could not be saved has moved nothing.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use policy_core::RestoreError;

use crate::gate::{Call, Gate, Refusal, Slot};
use crate::record::Record;

/// How many slots the gate has. While all are live, a call that needs another is refused.
const CAPACITY: usize = 1024;

/// Why there is no verdict. The call must not go ahead.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the state cannot be read or saved: {0}")]
    Io(#[from] io::Error),
    #[error("the state cannot be restored: {0}")]
    Snapshot(#[from] RestoreError),
    #[error("the state cannot be restored: its time is damaged")]
    Time,
}

/// A folder with the files `state`, `lock` and at times `draft`.
#[derive(Clone, Debug)]
pub struct Store {
    folder: PathBuf,
    clock: fn() -> SystemTime,
}

impl Store {
    /// The store in `folder`, on the wall clock.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), clock: SystemTime::now }
    }

    /// The same on another clock, so that a test need not wait.
    #[must_use]
    pub fn with_clock(self, clock: fn() -> SystemTime) -> Self {
        Self { clock, ..self }
    }

    /// Saves a new gate if there is no state yet, and otherwise checks that the state opens.
    ///
    /// # Errors
    /// If it does not. Starting afresh then would refill every budget.
    pub fn prepare(&self) -> Result<(), Error> {
        fs::create_dir_all(&self.folder)?;
        let _lock = self.lock()?;
        if self.folder.join("state").try_exists()? {
            return self.load().map(drop);
        }
        // The folder may be new, and its name must last too.
        sync_folder(&self.folder.join(".."))?;
        Ok(self.save(&Gate::new(Vec::new()), self.now())?)
    }

    /// Gives the gate's verdict. A call that it permits is on the disk by then.
    ///
    /// # Errors
    /// If the state is missing or damaged, or cannot be saved.
    pub fn step(&self, call: &Call<'_>) -> Result<Result<(), Refusal>, Error> {
        let _lock = self.lock()?;
        let (mut gate, now) = self.load()?;
        let verdict = gate.step(call, now);
        if verdict.is_ok() {
            self.save(&gate, now)?;
        }
        Ok(verdict)
    }

    /// The system lets go of the lock when the file is closed, or its process dies.
    fn lock(&self) -> io::Result<File> {
        let file = File::create(self.folder.join("lock"))?;
        file.lock()?;
        Ok(file)
    }

    fn now(&self) -> Duration {
        let now = (self.clock)().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        // The gate and the record count whole microseconds. Fractions would be lost at each save, and add up.
        Duration::new(now.as_secs(), now.subsec_micros() * 1000)
    }

    /// The gate, and the present time.
    fn load(&self) -> Result<(Gate<Vec<Slot>>, Duration), Error> {
        let bytes = fs::read(self.folder.join("state"))?;
        let Record { saved_at, snapshot } = Record::from_bytes(&bytes).ok_or(Error::Time)?;
        // If the clock was set back, time stands still until it has caught up. Otherwise that span would count twice.
        let elapsed = self.now().saturating_sub(saved_at);
        let now = saved_at + elapsed;
        // The agent chooses the keys, so it must not know which of them collide.
        let seed = RandomState::new().hash_one(());
        let gate = Gate::restore_with_seed(vec![Slot::EMPTY; CAPACITY], seed, snapshot, elapsed, now)?;
        Ok((gate, now))
    }

    /// A crash leaves either the old state or the new one.
    fn save(&self, gate: &Gate<Vec<Slot>>, now: Duration) -> io::Result<()> {
        let mut snapshot = vec![0; gate.snapshot_len(now)];
        gate.save(now, &mut snapshot).map_err(io::Error::other)?;
        let draft = self.folder.join("draft");
        let mut file = File::create(&draft)?;
        file.write_all(&Record { saved_at: now, snapshot: &snapshot }.to_bytes())?;
        file.sync_all()?;
        fs::rename(draft, self.folder.join("state"))?;
        sync_folder(&self.folder)
    }
}

/// Makes the names in a folder outlast a power cut. Only Unix can open a folder for that.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
