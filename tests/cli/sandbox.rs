//! An empty folder, with its own cache, in which to run the binary.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_phrasemark");

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        fs::create_dir(sandbox.path("")).unwrap();
        sandbox
    }

    /// The working folder is one level down, so that `../shared` is ours too, and absent.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env("PHRASEMARK_CACHE", "../cache")
            .env("PHRASEMARK_OFFLINE", "1");
        command
            .env_remove("PHRASEMARK_MIRROR")
            .env_remove("PHRASEMARK_SIMD");
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(line.split_whitespace());
        command
    }

    /// Standard output and standard error of a command that must exit with `code`.
    pub fn exits(&self, code: i32, line: &str) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let (out, err) = (
            String::from_utf8(output.stdout).unwrap(),
            String::from_utf8(output.stderr).unwrap(),
        );
        assert_eq!(output.status.code(), Some(code), "{line}\n{out}\n{err}");
        (out, err)
    }

    pub fn ok(&self, line: &str) -> String {
        self.exits(0, line).0
    }

    /// Standard output of a command that is given `input`.
    pub fn piped(&self, line: &str, input: impl AsRef<[u8]>) -> String {
        let done = assert_cmd::Command::from_std(self.command(line))
            .write_stdin(input.as_ref())
            .assert()
            .success();
        String::from_utf8(done.get_output().stdout.clone()).unwrap()
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    pub fn fails(&self, code: i32, line: &str, message: &str) {
        let (_, err) = self.exits(code, line);
        assert!(err.contains(message), "{line}\n{err}");
    }
}

/// The values of the one row outside the grid of windows that has these names.
pub fn values(results: &Value, [task, dataset, system, metric]: [&str; 4]) -> Vec<f64> {
    let named = |row: &&Value| {
        [
            ("task", task),
            ("dataset", dataset),
            ("system", system),
            ("metric", metric),
        ]
        .iter()
        .all(|(key, name)| row[key] == *name)
    };
    let rows: Vec<&Value> = results["results"]
        .as_array()
        .unwrap()
        .iter()
        .filter(named)
        .filter(|row| row["window"].is_null())
        .collect();
    assert_eq!(rows.len(), 1, "{task} {dataset} {system} {metric}");
    serde_json::from_value(rows[0]["values"].clone()).unwrap()
}

pub fn bzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packed = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    packed.write_all(bytes.as_ref()).unwrap();
    packed.finish().unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
