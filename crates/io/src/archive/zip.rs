//! Reads a zip archive.
//!
//! The zip crate parses the index. Members are decoded here, because that crate's readers borrow
//! their archive, and so cannot be returned to a caller.

use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::encoding::decode;
use crate::error::{Context, Error, Result, unsupported};
use crate::message::excerpt;
use crate::paths::is_hidden;
use crate::stream::Stream;

/// The index is at the end, so an archive that is not a file of its own is held in memory.
const MAX_BYTES_IN_MEMORY: u64 = 256 << 20;

// These are the zip specification's numbers for compression methods (APPNOTE 4.4.5).
const STORED: u16 = 0;
const DEFLATE: u16 = 8;
const BZIP2: u16 = 12;
const ZSTD: u16 = 93;

/// The file stems of members that are documentation, and not data.
const NOTICES: [&str; 4] = ["readme", "license", "licence", "copying"];
/// The members that show an archive to be an Office document or an e-book.
const DOCUMENT_MARKS: [&str; 2] = ["[Content_Types].xml", "mimetype"];

trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

pub(super) struct ZipArchive {
    path: PathBuf,
    bytes: Box<dyn Seekable>,
    /// The files that are not hidden, in order of name.
    members: Vec<Member>,
}

struct Member {
    name: PathBuf,
    /// The offset of the compressed bytes in the archive.
    start: u64,
    compressed_size: u64,
    method: u16,
    checksum: u32,
}

impl ZipArchive {
    pub fn new(stream: Stream) -> Result<Self> {
        let path = stream.path.clone();
        let mut bytes = into_seekable(stream)?;
        let mut members = read_index(&mut bytes, &path)?;
        members.sort_by_key(|member| member.start);
        // A zip bomb makes its members share their bytes.
        if members.windows(2).any(|pair| pair[0].end() > pair[1].start) {
            let problem = "is a zip archive whose members overlap; pack its files again";
            return Err(Error::in_file(path, problem));
        }
        members.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self {
            path,
            bytes,
            members,
        })
    }

    /// Visits the members in order of name, and adds each one's compressed size to `counter`.
    pub fn for_each_member(
        mut self,
        counter: Option<&AtomicU64>,
        visit: &mut dyn FnMut(&Path, &mut dyn Read) -> Result<bool>,
    ) -> Result<bool> {
        for member in &self.members {
            let mut content = member.open(&mut self.bytes, &self.path)?;
            if !visit(&member.name, &mut content)? {
                return Ok(false);
            }
            if let Some(counter) = counter {
                counter.fetch_add(member.compressed_size, Ordering::Relaxed);
            }
        }
        Ok(true)
    }

    /// Opens the only member that is not a README or a licence.
    pub fn into_only_member<'a>(self) -> Result<Stream<'a>> {
        let mut data = self.members.iter().filter(|member| !member.is_notice());
        match data.next() {
            Some(only) if data.next().is_none() => only.open_stream(self.bytes, &self.path),
            _ => Err(self.ask_for_member()),
        }
    }

    /// Opens the member at `path`, which starts with the archive's own path.
    pub fn into_member_at<'a>(self, path: &Path) -> Result<Stream<'a>> {
        let is_named = |member: &&Member| self.path.join(&member.name) == path;
        match self.members.iter().find(is_named) {
            Some(member) => member.open_stream(self.bytes, &self.path),
            None => Err(self.ask_for_member()),
        }
    }

    /// The error that lists some members, and says how to name one.
    fn ask_for_member(&self) -> Error {
        const MAX_LISTED: usize = 10;
        if self.members.is_empty() {
            let problem = "is an empty zip archive; check that this is the right file";
            return Error::in_file(&self.path, problem);
        }
        let names: Vec<String> = self
            .members
            .iter()
            .take(MAX_LISTED)
            .map(|member| excerpt(&member.name.to_string_lossy()))
            .collect();
        let problem = format!(
            "holds {} files, such as {}; name one as {}/NAME",
            self.members.len(),
            names.join(", "),
            self.path.display()
        );
        Error::in_file(&self.path, problem)
    }
}

fn into_seekable(mut stream: Stream) -> Result<Box<dyn Seekable>> {
    if let Some(file) = stream.file.take() {
        return Ok(Box::new(BufReader::new(file)));
    }
    let path = stream.path.clone();
    let mut bytes = Vec::new();
    let mut limited = stream.into_reader().take(MAX_BYTES_IN_MEMORY);
    limited.read_to_end(&mut bytes).context("read it", &path)?;
    if bytes.len() as u64 == MAX_BYTES_IN_MEMORY {
        let problem = "is a zip archive of over 256 MiB in a pipe or another archive; \
                       save it as a file first";
        return Err(Error::in_file(path, problem));
    }
    Ok(Box::new(Cursor::new(bytes)))
}

/// Lists the files that are not hidden.
fn read_index(bytes: impl Read + Seek, path: &Path) -> Result<Vec<Member>> {
    let damaged = |error: zip::result::ZipError| {
        let problem =
            format!("is a truncated or damaged zip archive ({error}); copy or download it again");
        Error::in_file(path, problem)
    };
    let mut archive = zip::ZipArchive::new(bytes).map_err(damaged)?;
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        let name = PathBuf::from(&*decode(entry.name_raw()));
        if DOCUMENT_MARKS.iter().any(|mark| name == Path::new(mark)) {
            return Err(unsupported(path, "an Office document or an e-book"));
        }
        if entry.encrypted() {
            return Err(unsupported(path, "a zip archive with a password"));
        }
        if !entry.is_file() || name.ancestors().any(is_hidden) {
            continue;
        }
        #[expect(
            deprecated,
            reason = "the named methods exist only with the features that decode them"
        )]
        let method = entry.compression().to_u16();
        members.push(Member {
            name,
            start: entry.data_start().unwrap_or(u64::MAX),
            compressed_size: entry.compressed_size(),
            method,
            checksum: entry.crc32(),
        });
    }
    Ok(members)
}

impl Member {
    fn end(&self) -> u64 {
        self.start.saturating_add(self.compressed_size)
    }

    fn is_notice(&self) -> bool {
        let stem = self.name.file_stem().unwrap_or_default();
        NOTICES
            .iter()
            .any(|notice| stem.eq_ignore_ascii_case(notice))
    }

    /// Opens the member as a stream of its own, named `archive.zip/member`.
    fn open_stream<'a>(&self, archive: Box<dyn Seekable>, path: &Path) -> Result<Stream<'a>> {
        let name = format!("{}/{}", path.display(), self.name.display());
        Stream::new(Path::new(&name), self.open(archive, path)?)
    }

    fn open<'a>(
        &self,
        mut archive: impl Read + Seek + 'a,
        path: &Path,
    ) -> Result<ChecksumReader<'a>> {
        archive
            .seek(SeekFrom::Start(self.start))
            .context("read it", path)?;
        let compressed = archive.take(self.compressed_size);
        let decoder: Box<dyn Read> = match self.method {
            STORED => Box::new(compressed),
            DEFLATE => Box::new(flate2::read::DeflateDecoder::new(compressed)),
            BZIP2 => Box::new(bzip2::read::BzDecoder::new(compressed)),
            ZSTD => Box::new(zstd::Decoder::new(compressed).context("read it", path)?),
            method => {
                let kind = format!("a zip archive packed by method {method}");
                return Err(unsupported(path, &kind));
            }
        };
        Ok(ChecksumReader {
            reader: flate2::CrcReader::new(decoder),
            expected: self.checksum,
        })
    }
}

/// A reader that fails at its end if the CRC-32 of its bytes is wrong.
struct ChecksumReader<'a> {
    reader: flate2::CrcReader<Box<dyn Read + 'a>>,
    expected: u32,
}

impl Read for ChecksumReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        let has_ended = length == 0 && !buffer.is_empty();
        if has_ended && self.reader.crc().sum() != self.expected {
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                "its checksum is wrong",
            ));
        }
        Ok(length)
    }
}
