//! One machine for each order, in a database.

use std::error::Error;

use policy_core::{Machine, Policy, RestoreError, Symbol};
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// An order, and its machine or the reason why this release cannot resume it.
pub type Row<P> = (i64, std::result::Result<Machine<P>, RestoreError>);

pub struct Store(pub Connection);

impl Store {
    pub fn new(connection: Connection) -> Result<Self> {
        connection.execute_batch(
            "CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, snapshot BLOB NOT NULL);
             CREATE TABLE IF NOT EXISTS outbox (id INTEGER PRIMARY KEY, order_id INTEGER NOT NULL, action TEXT NOT NULL);",
        )?;
        Ok(Self(connection))
    }

    /// Steps an order. Its new state and its action are stored together or not at all, so a crash
    /// loses neither. A worker carries out what is in the outbox.
    pub fn handle<P: Policy>(&mut self, order: i64, event: P::Event) -> Result<()> {
        let transaction = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let stored: Option<Vec<u8>> =
            transaction.query_row("SELECT snapshot FROM orders WHERE id = ?", [order], |row| row.get(0)).optional()?;
        // Only a missing row is a new order. One that cannot be restored stays as it is.
        let mut machine = stored.map_or(Ok(Machine::<P>::new()), |bytes| Machine::restore(&bytes))?;
        if let Some(action) = machine.step(event)? {
            transaction
                .execute("INSERT INTO outbox (order_id, action) VALUES (?, ?)", params![order, action.name()])?;
        }
        transaction.execute("REPLACE INTO orders VALUES (?, ?)", params![order, machine.save()])?;
        Ok(transaction.commit()?)
    }

    pub fn orders<P: Policy>(&self) -> Result<Vec<Row<P>>> {
        let mut select = self.0.prepare("SELECT id, snapshot FROM orders ORDER BY id")?;
        let rows = select.query_map([], |row| Ok((row.get(0)?, Machine::restore(&row.get::<_, Vec<u8>>(1)?))))?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}
