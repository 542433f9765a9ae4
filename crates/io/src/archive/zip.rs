//! Tar and zip archives. Members are streamed, and none is ever written to disk.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use crate::open::{is_hidden, unsupported};
use crate::{Context, Error, Input, Result, excerpt};

/// A zip archive's index is at its end, so one that is not a file of its own is held in memory.
const MAX_HELD: u64 = 256 << 20;

trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

struct Zip {
    path: PathBuf,
    bytes: Box<dyn Seekable>,
    /// In order of name.
    members: Vec<Member>,
}

#[derive(Clone)]
struct Member {
    name: PathBuf,
    start: u64,
    packed: u64,
    method: u16,
    checksum: u32,
}

fn lies_hidden(name: &Path) -> bool {
    name.ancestors().any(is_hidden)
}

impl<'a> Input<'a> {
    fn is_tar(&self) -> bool {
        matches!(self.head().get(257..263), Some(b"ustar\0" | b"ustar "))
            && self.head()[..257].contains(&0)
    }

    fn is_zip(&self) -> bool {
        matches!(self.head(), [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
    }

    /// Whether the stream is a tar or a zip archive.
    #[doc(hidden)]
    pub fn is_archive(&self) -> bool {
        self.is_tar() || self.is_zip()
    }

    /// Gives `each` the name and content of every file in an archive but the hidden ones, for as
    /// long as it returns true. Returns whether it reached the end.
    #[doc(hidden)]
    pub fn for_each_member(
        self,
        mut each: impl FnMut(&Path, &mut dyn Read) -> Result<bool>,
    ) -> Result<bool> {
        let path = self.path().to_owned();
        if self.is_zip() {
            let (counter, mut zip) = (self.counter, Zip::new(self)?);
            for member in &zip.members {
                if !each(&member.name, &mut member.open(&mut zip.bytes, &path)?)? {
                    return Ok(false);
                }
                counter
                    .iter()
                    .for_each(|counter| _ = counter.fetch_add(member.packed, Ordering::Relaxed));
            }
            return Ok(true);
        }
        let mut archive = tar::Archive::new(self.into_reader());
        for entry in archive.entries().context("read it", &path)? {
            let mut entry = entry.context("read it", &path)?;
            let name = entry.path().context("read it", &path)?.into_owned();
            if entry.header().entry_type().is_file()
                && !lies_hidden(&name)
                && !each(&name, &mut entry)?
            {
                return Ok(false);
            }
        }
        // A compressed stream's checksum lies past the archive's end mark.
        io::copy(&mut archive.into_inner(), &mut io::sink()).context("read it", &path)?;
        Ok(true)
    }

    /// The one file of a zip archive, its notices aside; or the stream itself, if it is no archive.
    #[doc(hidden)]
    pub fn into_single(self) -> Result<Self> {
        if self.is_tar() {
            return Err(Error::in_file(
                self.path(),
                "is a tar archive, where one file is wanted; unpack it first",
            ));
        } else if !self.is_zip() {
            return Ok(self);
        }
        let zip = Zip::new(self)?;
        let is_notice = |member: &&Member| {
            let stem = member.name.file_stem().unwrap_or_default();
            ["readme", "license", "licence", "copying"]
                .iter()
                .any(|notice| stem.eq_ignore_ascii_case(notice))
        };
        match zip
            .members
            .iter()
            .filter(|member| !is_notice(member))
            .cloned()
            .collect::<Vec<_>>()[..]
        {
            [ref only] => zip.into_member(only),
            _ => Err(zip.choose()),
        }
    }

    /// The member that a path such as `glove.zip/glove.100d.txt` names, if it is such a path.
    pub(crate) fn open_member(path: &Path) -> Result<Option<Self>> {
        let Some(outer) = path.ancestors().skip(1).find(|outer| outer.is_file()) else {
            return Ok(None);
        };
        let archive = Self::open(outer)?;
        if !archive.is_zip() {
            return Ok(None);
        }
        let zip = Zip::new(archive)?;
        let member = zip
            .members
            .iter()
            .find(|member| outer.join(&member.name) == path)
            .ok_or_else(|| zip.choose())?;
        let member = member.clone();
        zip.into_member(&member).map(Some)
    }
}

impl Zip {
    fn new(mut input: Input) -> Result<Self> {
        let path = input.path().to_owned();
        let mut bytes: Box<dyn Seekable> = match input.file.take() {
            Some(file) => Box::new(BufReader::<File>::new(file)),
            None => {
                let mut held = Vec::new();
                if input
                    .into_reader()
                    .take(MAX_HELD)
                    .read_to_end(&mut held)
                    .context("read it", &path)? as u64
                    == MAX_HELD
                {
                    let problem = "is a zip archive of over 256 MiB in a pipe or another archive; save it as a file first";
                    return Err(Error::in_file(path, problem));
                }
                Box::new(Cursor::new(held))
            }
        };
        let damaged = |error: zip::result::ZipError| {
            Error::in_file(
                &path,
                format!(
                    "is a truncated or damaged zip archive ({error}); copy or download it again"
                ),
            )
        };
        let (mut archive, mut members) = (
            zip::ZipArchive::new(&mut bytes).map_err(damaged)?,
            Vec::new(),
        );
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(damaged)?;
            let name = PathBuf::from(&*crate::decode(entry.name_raw()));
            if ["[Content_Types].xml", "mimetype"]
                .iter()
                .any(|mark| name == Path::new(mark))
            {
                return Err(unsupported(&path, "an Office document or an e-book"));
            } else if entry.encrypted() {
                return Err(unsupported(&path, "a zip archive with a password"));
            } else if entry.is_file() && !lies_hidden(&name) {
                #[expect(
                    deprecated,
                    reason = "the named methods exist only with the features that decode them"
                )]
                let method = entry.compression().to_u16();
                let start = entry.data_start().unwrap_or(u64::MAX);
                members.push(Member {
                    name,
                    start,
                    packed: entry.compressed_size(),
                    method,
                    checksum: entry.crc32(),
                });
            }
        }
        // Members that share their bytes are how a small archive unpacks without end.
        members.sort_by_key(|member| member.start);
        if members
            .windows(2)
            .any(|pair| pair[0].start.saturating_add(pair[0].packed) > pair[1].start)
        {
            return Err(Error::in_file(
                path,
                "is a zip archive whose members overlap; pack its files again",
            ));
        }
        members.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self {
            path,
            bytes,
            members,
        })
    }

    fn into_member<'a>(self, member: &Member) -> Result<Input<'a>> {
        let name = format!("{}/{}", self.path.display(), member.name.display());
        let input = Input::new(name, member.open(self.bytes, &self.path)?)?;
        if input.is_archive() {
            Err(unsupported(input.path(), "an archive within an archive"))
        } else {
            Ok(input)
        }
    }

    fn choose(&self) -> Error {
        let names: Vec<String> = self
            .members
            .iter()
            .take(10)
            .map(|member| excerpt(&member.name.to_string_lossy()))
            .collect();
        let problem = match self.members.len() {
            0 => "is an empty zip archive; check that this is the right file".into(),
            count => {
                format!(
                    "holds {count} files, such as {}; name one as {}/NAME",
                    names.join(", "),
                    self.path.display()
                )
            }
        };
        Error::in_file(&self.path, problem)
    }
}

impl Member {
    /// The zip crate's own readers borrow their archive, and so could not be handed on.
    fn open<'a>(&self, mut bytes: impl Read + Seek + 'a, path: &Path) -> Result<Checked<'a>> {
        bytes
            .seek(SeekFrom::Start(self.start))
            .context("read it", path)?;
        let packed = bytes.take(self.packed);
        let stream: Box<dyn Read> = match self.method {
            0 => Box::new(packed),
            8 => Box::new(flate2::read::DeflateDecoder::new(packed)),
            12 => Box::new(bzip2::read::BzDecoder::new(packed)),
            93 => Box::new(zstd::Decoder::new(packed).context("read it", path)?),
            method => {
                return Err(unsupported(
                    path,
                    &format!("a zip archive packed by method {method}"),
                ));
            }
        };
        Ok(Checked {
            stream: flate2::CrcReader::new(stream),
            checksum: self.checksum,
        })
    }
}

/// Fails at its end, if the bytes are not those that were packed.
struct Checked<'a> {
    stream: flate2::CrcReader<Box<dyn Read + 'a>>,
    checksum: u32,
}

impl Read for Checked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.stream.read(buffer)? {
            0 if !buffer.is_empty() && self.stream.crc().sum() != self.checksum => Err(
                io::Error::new(io::ErrorKind::InvalidData, "its checksum is wrong"),
            ),
            read => Ok(read),
        }
    }
}
