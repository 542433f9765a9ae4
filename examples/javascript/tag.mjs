import { Tagger } from "phrasemark";

// For your own: await Tagger.load("my.tagger")
const tagger = await Tagger.english();
const text = "Ada Lovelace lived in London.";
for (const { type, start, end, score } of tagger.tag(text)) {
  console.log(type, text.slice(start, end), score.toFixed(2));
}
