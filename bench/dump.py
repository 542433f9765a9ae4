"""A MediaWiki dump to tokens, beside WikiExtractor, gensim's WikiCorpus, and decompression alone."""

import bz2
import itertools
import re
import subprocess
import sys
import tarfile
from functools import partial
from pathlib import Path
from xml.sax.saxutils import escape

from common import BINARY, WORK, phrasemark, publish, ratio, spread, table, timed, turns

ARTICLES = 2000
PAGES_PER_STREAM = 100
# It insists on bzip2, so it is handed the plain file in that one's place.
WIKICORPUS = """
import bz2, sys
from gensim.corpora import WikiCorpus
bz2.BZ2File = lambda name: open(name, "rb")
for tokens in WikiCorpus(sys.argv[1], dictionary={}, processes=2).get_texts():
    print(" ".join(tokens))
"""


def write_dump(path: Path) -> None:
    """The benchmark corpus's first articles, laid out as Wikimedia's dumps are."""
    (archive,) = phrasemark("data", "fetch", "wikipedia")
    lines = ['<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">', "<siteinfo>"]
    lines += ["<namespaces>", '<namespace key="10">Template</namespace>', "</namespaces>", "</siteinfo>"]
    with (
        subprocess.Popen(["zstd", "-dcq", archive], stdout=subprocess.PIPE) as unpack,
        tarfile.open(fileobj=unpack.stdout, mode="r|") as members,
    ):
        for number, member in enumerate(itertools.islice(members, ARTICLES), 1):
            content = members.extractfile(member)
            assert content
            lines += ["<page>", f"<title>Article {number}</title>", "<ns>0</ns>", f"<id>{number}</id>", "<revision>"]
            text = escape(content.read().decode(errors="replace"))
            lines += [f'<text xml:space="preserve">{text}</text>', "</revision>", "</page>"]
        unpack.kill()
    path.write_text("\n".join([*lines, "</mediawiki>\n"]))


def multistream(xml: bytes) -> bytes:
    """Each hundred pages as a bzip2 stream of their own, as in Wikimedia's multistream dumps."""
    pages = re.split(b"(?=<page>)", xml)
    starts = range(0, len(pages), PAGES_PER_STREAM)
    return b"".join(bz2.compress(b"".join(pages[start : start + PAGES_PER_STREAM])) for start in starts)


def seconds(*command: object) -> float:
    out = WORK / "dump.out"
    taken = timed(*command, out=out).seconds
    assert out.stat().st_size > 5000 * ARTICLES, f"{command} gave too little text"
    return taken


def main() -> None:
    plain, packed = WORK / "dump.xml", WORK / "dump.xml.bz2"
    write_dump(plain)
    packed.write_bytes(multistream(plain.read_bytes()))
    extractor = [
        sys.executable,
        "-m",
        "wikiextractor.WikiExtractor",
        "--no-templates",
        "--processes",
        2,
        "-q",
        "-o",
        "-",
    ]
    commands: dict[str, list[object]] = {
        "phrasemark, XML": [BINARY, "corpus", "text", plain, "--threads", 2],
        "WikiExtractor, XML": [*extractor, plain],
        "WikiCorpus, XML": [sys.executable, "-c", WIKICORPUS, plain],
        "phrasemark, bzip2": [BINARY, "corpus", "text", packed, "--threads", 2],
        "`bzip2 -dc` alone": ["bzip2", "-dc", packed],
    }
    times = turns({name: partial(seconds, *command) for name, command in commands.items()})
    rows = [
        [name, spread(own), ratio(own, times["phrasemark, bzip2" if "bzip2" in name else "phrasemark, XML"], 2)]
        for name, own in times.items()
    ]
    publish("dump", table([f"Reader of {plain.stat().st_size / 1e6:.0f} MB", "Seconds", "Times ours"], rows))


if __name__ == "__main__":
    main()
