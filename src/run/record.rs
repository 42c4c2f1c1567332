//! JSON that users keep. Each format has a version, which is read before anything else.

use std::io;
use std::io::Write;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::Cause;

/// A format that later releases must read.
pub trait Stored {
    /// What messages call it, such as "a saved hypothesis".
    const NAME: &str;
    /// The latest version. Every earlier one is read as well.
    const VERSION: u32;
    /// Its field `kind`, for records that share files with others.
    const KIND: Option<&str> = None;

    /// The version that is written.
    fn version(&self) -> u32 {
        Self::VERSION
    }
}

/// What a record says of itself.
#[derive(Serialize, Deserialize)]
pub struct Head {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    pub version: Option<u32>,
}

impl Head {
    /// The head of `json`, if that is an object.
    pub fn of(json: &[u8]) -> Option<Self> {
        serde_json::from_slice(json).ok().filter(|_| json.trim_ascii_start().starts_with(b"{"))
    }
}

/// `record` with its kind and version first.
pub fn stamped<T: Stored + Serialize>(record: &T) -> impl Serialize {
    #[derive(Serialize)]
    struct Stamped<'a, T> {
        #[serde(flatten)]
        head: Head,
        #[serde(flatten)]
        record: &'a T,
    }
    Stamped {
        head: Head { kind: T::KIND.map(String::from), version: Some(record.version()) },
        record,
    }
}

/// Writes `value` as a line of JSON.
pub fn write_line(out: &mut (impl Write + ?Sized), value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// Reads a record. A fault comes with its line in `json`.
///
/// A record with no version, as people write them, is taken for the first.
pub fn read<T: Stored + DeserializeOwned>(json: &[u8]) -> Result<T, (u64, Cause)> {
    match Head::of(json) {
        Some(Head { kind: Some(kind), .. }) if T::KIND.is_some_and(|own| own != kind) => {
            Err((1, Cause::Syntax(format!("not {}: its kind is {kind:?}", T::NAME))))
        }
        Some(Head { version: Some(found), .. }) if !(1..=T::VERSION).contains(&found) => {
            Err((1, Cause::Version { found: found.into(), known: T::VERSION.into() }))
        }
        _ => serde_json::from_slice(json).map_err(|error| {
            (error.line().max(1) as u64, Cause::Syntax(format!("not {}: {error}", T::NAME)))
        }),
    }
}

/// The SHA-256 of what `reader` gives, in hexadecimal.
pub fn sha256(mut reader: impl io::Read) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    while let length @ 1.. = reader.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
