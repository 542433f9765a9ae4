//! Stamps the crate with a digest of its source, for cache keys.

fn main() -> std::io::Result<()> {
    phrasemark_stamp::emit()
}
