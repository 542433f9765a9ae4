//! Training must not start Candle's thread pool. This counts the threads of the process, so it is
//! the only test in its binary.
#![cfg(target_os = "linux")]

use phrasemark_io::{Lines, Result};
use phrasemark_ner::{Dataset, Settings, Training};
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;

fn threads() -> usize {
    std::fs::read_dir("/proc/self/task").unwrap().count()
}

#[test]
fn training_starts_no_thread_beyond_rayons() -> Result<()> {
    // Candle uses its pool from 65,536 values on. The inputs, the states and the weights all have
    // more.
    let sentence = format!("Ada B-PER\n{}\n", "left O\n".repeat(19));
    let set = Dataset::read(Lines::from_bytes("train.conll", sentence.repeat(32))?)?;
    let vectors = Vectors::new(["Ada", "left"], 50, vec![0.0; 100])?.randomised(1);
    let mut settings = Settings::strong();
    settings.epochs = 1;

    // This starts the threads of rayon's global pool.
    rayon::broadcast(|_| ());
    let before = threads();
    Training::new([&set, &set], &settings, 1, Level::best()).run(vectors.into(), &|_, _| Ok(()))?;
    assert_eq!(threads(), before);
    Ok(())
}
