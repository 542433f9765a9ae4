use phrasemark_runtime::Tagger;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // For your own: Tagger::from_bytes(include_bytes!("my.tagger"))
    let tagger = Tagger::english()?;
    for entity in tagger.tag("Ada Lovelace lived in London.") {
        println!("{} {} {:.2}", entity.kind, entity.text, entity.score);
    }
    Ok(())
}
