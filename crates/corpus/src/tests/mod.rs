//! The helpers that the tests share.

mod dumps;
mod encoding;
mod in_memory;
mod markup;
mod properties;
mod reading;

use crate::*;

fn read_with(sources: &[Source], options: &ReadOptions) -> (String, Stats) {
    let mut lines = Vec::new();
    let stats = read(sources, options, &|_, _| Ok(()), |paragraph| {
        lines.push(paragraph.to_string());
        Ok(())
    });
    (lines.join("\n"), stats.unwrap())
}

fn read_as(format: Format, text: &str) -> (String, Stats) {
    read_with(
        &[Source::bytes("t", text)],
        &ReadOptions {
            format,
            ..Default::default()
        },
    )
}

pub fn encoded(text: &str, spelling: Spelling) -> phrasemark_io::Result<EncodedCorpus> {
    EncodedCorpus::temporary(
        &[Source::bytes("t", text)],
        &Default::default(),
        spelling,
        &std::env::temp_dir(),
        &|_, _| Ok(()),
    )
}
