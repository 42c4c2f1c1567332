//! Compressed files. The last extension names the packing, and the one before it the format.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::io::{Read, Write};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Plain,
    Gzip,
    Xz,
    Bzip2,
    Zstd,
}

/// The extension that names the format, in lower case: `cnf` for `a.CNF.gz`.
pub fn extension(path: &Path) -> String {
    match (Packing::of(path), path.file_stem()) {
        (Packing::Plain, _) | (_, None) => last_extension(path),
        (_, Some(stem)) => last_extension(Path::new(stem)),
    }
}

fn last_extension(path: &Path) -> String {
    path.extension().and_then(OsStr::to_str).unwrap_or_default().to_ascii_lowercase()
}

impl Packing {
    pub fn of(path: &Path) -> Self {
        match last_extension(path).as_str() {
            "gz" => Self::Gzip,
            "xz" => Self::Xz,
            "bz2" => Self::Bzip2,
            "zst" => Self::Zstd,
            _ => Self::Plain,
        }
    }

    /// The content of `file`, every stream of it.
    pub fn unpack(self, file: File) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self {
            Self::Plain => Box::new(file),
            Self::Gzip => Box::new(flate2::read::MultiGzDecoder::new(file)),
            Self::Xz => Box::new(liblzma::read::XzDecoder::new_multi_decoder(file)),
            Self::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(file)),
            Self::Zstd => Box::new(zstd::Decoder::new(file)?),
        })
    }

    /// Packs what `write` writes into `out`.
    pub fn pack<T, E: From<io::Error>>(
        self,
        mut out: impl Write,
        write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
    ) -> Result<T, E> {
        macro_rules! through {
            ($encoder:expr) => {{
                let mut encoder = $encoder;
                let written = write(&mut encoder)?;
                encoder.finish()?;
                Ok(written)
            }};
        }
        match self {
            Self::Plain => write(&mut out),
            Self::Gzip => through!(flate2::write::GzEncoder::new(out, Default::default())),
            Self::Xz => through!(liblzma::write::XzEncoder::new(out, 6)),
            Self::Bzip2 => through!(bzip2::write::BzEncoder::new(out, Default::default())),
            Self::Zstd => through!(zstd::Encoder::new(out, 0)?),
        }
    }
}
