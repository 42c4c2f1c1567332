//! Wording that messages and reports share.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt::Write;

/// `1 row`, `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `text` as one line that can neither steer a terminal nor break XML. Such characters are
/// written as in JSON, `\u001b`.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |symbol: char| {
        symbol.is_control()
            || matches!(symbol, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let escape = |symbol| match is_unsafe(symbol) {
        true => format!("\\u{:04x}", u32::from(symbol)),
        false => symbol.into(),
    };
    text.chars().map(escape).collect()
}

/// `bytes` as text. A byte that is not UTF-8 becomes `\xNN`, which keeps different texts different.
pub fn decoded(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        chunk.invalid().iter().for_each(|byte| _ = write!(text, "\\x{byte:02X}"));
    }
    text
}

/// A path or an argument as text, for a record. Pass it through [`printable`] to show it.
pub fn name_of(path: impl AsRef<OsStr>) -> String {
    // A name that has `\xFF` in it must differ from one with that byte.
    let mut bytes = path.as_ref().as_encoded_bytes().to_vec();
    for at in memchr::memmem::rfind_iter(&bytes.clone(), br"\x") {
        bytes.splice(at..=at, *br"\x5C");
    }
    decoded(&bytes)
}
