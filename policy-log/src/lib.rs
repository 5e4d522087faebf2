//! Reads logs of events as one stream of rows. Whatever cannot be read with certainty is an error.
//!
//! A log is one event a line, CSV, JSON or XES, in any number of files, gzipped or not.
//!
//! ```
//! use policy_log::{Error, Input, Options, Reader};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("orders.csv");
//! std::fs::write(&path, "order,event\n7,pay\n7,ship\n")?;
//! let options = Options {
//!     inputs: vec![Input { path: Some(path), name: "orders.csv".to_owned() }],
//!     key_column: vec!["order".to_owned()],
//!     ..Options::default()
//! };
//! let mut events = Vec::new();
//! Reader::new(&options)?.read(false, &|_bytes| {}, |rows| {
//!     events.extend(rows.iter().map(|row| row.event.to_vec()));
//!     Ok::<(), Error>(())
//! })?;
//! assert_eq!(events, [&b"pay"[..], b"ship"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// A file's `bytes` go to the parser of its format, which finds the `columns` and hands their cells to `rows`. With a
// time column the rows then wait in `timeline`, and without one `order` watches the times that no option picks.
// `batches` takes the rows to the caller's thread.

#![forbid(unsafe_code)]

mod batches;
mod boolean;
mod bytes;
mod columns;
mod csv;
mod damage;
mod encoding;
mod error;
mod extras;
mod fields;
mod file;
mod header;
mod json;
mod json_array;
mod lifecycle;
mod limits;
mod line_ends;
mod lines;
mod misplaced;
mod object;
mod options;
mod order;
mod quotes;
mod reader;
mod records;
mod rewind;
mod row;
mod rows;
mod time;
mod timeline;
mod xes;

pub use batches::ROWS_AT_ONCE;
pub use boolean::boolean;
pub use damage::text;
pub use encoding::{utf8_text, xml_text};
pub use error::{Error, ErrorKind};
pub use extras::{Cell, Extras};
pub use file::Format;
pub use lines::Lines;
pub use object::{Members, json_cause};
pub use options::{Input, Options};
pub use reader::Reader;
pub use row::{BadRow, EmptyCase, Ending, Row, Skipped};
pub use time::check_time_format;
