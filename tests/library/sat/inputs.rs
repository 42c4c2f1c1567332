use std::io;
use std::io::Write;

use crate::formats::{Input, Source};
use crate::run::{Deadline, output};
use crate::tests::common::Folder;

fn lines(mut source: Source) -> Result<Vec<String>, String> {
    let mut lines = Vec::new();
    while let Some((_, line)) = source.line().map_err(|error| error.to_string())? {
        lines.push(String::from_utf8_lossy(line).into_owned());
    }
    Ok(lines)
}

fn pack(extension: &str, text: &str) -> Vec<u8> {
    let (mut packed, text) = (Vec::new(), text.as_bytes());
    match extension {
        "gz" => io::copy(&mut flate2::read::GzEncoder::new(text, Default::default()), &mut packed),
        "xz" => io::copy(&mut liblzma::read::XzEncoder::new(text, 1), &mut packed),
        "bz2" => io::copy(&mut bzip2::read::BzEncoder::new(text, Default::default()), &mut packed),
        _ => io::copy(&mut zstd::stream::read::Encoder::new(text, 1).unwrap(), &mut packed),
    }
    .unwrap();
    packed
}

#[test]
fn every_stream_of_a_compressed_file_is_read_and_a_cut_one_is_refused() {
    for extension in ["gz", "xz", "bz2", "zst"] {
        let (folder, name) = (Folder::new(), format!("f.CNF.{extension}"));
        let input = Input::new(folder.path(&name));
        assert_eq!(input.extension(), "cnf");
        let packed = [pack(extension, "first\n"), pack(extension, "second\n")].concat();
        folder.write(&name, &packed);
        assert_eq!(lines(input.open().unwrap()).unwrap(), ["first", "second"]);
        folder.write(&name, &packed[..packed.len() - 5]);
        assert!(lines(input.open().unwrap()).is_err(), "{extension}");
    }
}

#[test]
fn line_ends_and_byte_order_marks_are_not_text() {
    let text = "\u{feff}é\r\n\nb\rc";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes().to_vec(), utf16] {
        assert_eq!(lines(Source::from_text("f", bytes)).unwrap(), ["é", "", "b", "c"]);
    }
}

#[test]
fn an_endless_line_is_refused() {
    assert!(lines(Source::new("f", io::repeat(b'1'))).unwrap_err().contains("past the limit"));
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("f", "old");
    let fail = |out: &mut dyn Write| {
        Ok(out.write_all(b"half").and(Err::<(), _>(io::Error::other("full")))?)
    };
    assert!(output::write(&folder.path("f"), Deadline::NEVER, fail).is_err());
    assert_eq!(
        (folder.read("f").as_str(), folder.path("").read_dir().unwrap().count()),
        ("old", 1)
    );
    output::write(&folder.path("f"), Deadline::NEVER, |out| Ok(out.write_all(b"new")?)).unwrap();
    assert_eq!(folder.read("f"), "new");
}
