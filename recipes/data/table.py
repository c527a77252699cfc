"""Each file of the corpus folder, and the published files that it is made from."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import carolina
import name_lists
import raw_text
import splits
import word_lists
from downloads import File


class Entry(NamedTuple):
    target: str
    # Patterns under SOURCES.
    sources: Sequence[str]
    convert: Callable[[list[File], list[str]], bytes] = splits.copy
    # Files made earlier, whose text must be left out of this one.
    held_out: Sequence[str] = ()


def copies(target: str, source: str, parts: str = "train dev test", **names: str) -> list[Entry]:
    """`%` stands for the name of each split, which the source may call something else."""
    return [
        Entry(target.replace("%", part), [source.replace("%", names.get(part, part))])
        for part in parts.split()
    ]


def dev_and_test(*targets: str) -> list[str]:
    return [target.replace("%", part) for target in targets for part in ("dev", "test")]


def raw(name: str, documents_of: Callable[[File], raw_text.Documents], *sources: str) -> Entry:
    held_out = dev_and_test(HAREM, MACMORPHO, BOSQUE, PARSEME_1_0, PARSEME_1_1)
    return Entry(f"raw/{name}.txt.xz", sources, partial(raw_text.raw, documents_of), held_out)


HAREM = "harem/total-%.conll.gz"
MACMORPHO = "macmorpho/%.conll.gz"
BOSQUE = "bosque/%.conllu.gz"
PARSEME_1_0 = "parseme-1.0-pt/%.parsemetsv.gz"
PARSEME_1_1 = "parseme-1.1-pt/%.cupt.gz"
OTHER_UD_DEV = [f"other-ud/{name}-dev.conllu.gz" for name in ("gsd", "porttinari", "dantestocks")]

THESIS = "ericlief/sequence-tagger/sequence-tagger/data"
UD = "UniversalDependencies/UD_Portuguese"
PARSEME = "parseme/sharedtask-data"
NLTK = "nltk_data/corpora"
CAROLINA = "blightghp/corpus-carolina/corpus"
PORTILEXICON = "ADP ADV AUX CCONJ DET INTJ NOUN NUM PRON SCONJ"

ENTRIES = [
    *copies(HAREM, f"{THESIS}/ner/harem/%.txt"),
    *copies("harem/selective-%.conll.gz", f"{THESIS}/ner/harem/select/%.txt"),
    *copies("harem/documents-%.json.gz", "neuralmind-ai/portuguese-bert/ner_evaluation/data/%.json",
            train="FirstHAREM-total-train", dev="FirstHAREM-total-dev", test="MiniHAREM-total"),
    *copies(MACMORPHO, f"{THESIS}/pos/macmorpho/%.txt", "dev test"),
    Entry("macmorpho/train.conll.gz", [f"{NLTK}/mac_morpho.zip/mac_morpho/[!.]*.txt"],
          splits.macmorpho_train, dev_and_test(MACMORPHO)),
    *copies(BOSQUE, f"{UD}-Bosque/pt_bosque-ud-%.conllu"),
    *copies("other-ud/gsd-%.conllu.gz", f"{UD}-GSD/pt_gsd-ud-%.conllu", "dev"),
    *copies("other-ud/porttinari-%.conllu.gz", f"{UD}-Porttinari/pt_porttinari-ud-%.conllu", "dev"),
    *copies("other-ud/dantestocks-%.conllu.gz", f"{UD}-DANTEStocks/pt_dantestocks-ud-%.conllu",
            "train dev"),
    *copies("uner-bosque/%.iob2.gz", "UniversalNER/UNER_Portuguese-Bosque/pt_bosque-ud-%.iob2"),
    *copies("up-bosque/%.conllu.gz",
            "UniversalPropositions/UP-1.0/UP_Portuguese-Bosque/pt_bosque-up-%.conllu",
            "train test"),
    *copies("lener-br/%.conll.gz", "peluz/lener-br/leNER-Br/%/%.conll"),

    *copies("parseme-1.0-pt/test.%.gz", f"{PARSEME}/1.0/PT/test.%", "parsemetsv conllu"),
    Entry("parseme-1.0-pt/dev.parsemetsv.gz",
          [f"{PARSEME}/1.0/PT/train.parsemetsv", f"{THESIS}/mwe/dev.txt"], splits.parseme_dev),
    Entry("parseme-1.0-pt/train.parsemetsv.gz", [f"{PARSEME}/1.0/PT/train.parsemetsv"],
          splits.parseme_train, ["parseme-1.0-pt/dev.parsemetsv.gz"]),
    *copies(PARSEME_1_1, f"{PARSEME}/1.1/PT/%.cupt", "dev test"),
    Entry("parseme-1.1-pt/train-with-vmwe.cupt.gz", [f"{PARSEME}/1.1/PT/train.cupt"],
          splits.with_vmwe),
    Entry("parseme-1.1-pt/train-rebuilt.cupt.gz", [f"{PARSEME}/1.1/PT/train.cupt"],
          splits.without_held_out, dev_and_test(PARSEME_1_1)),
    *copies("parseme-1.1-en/%.cupt.gz", f"{PARSEME}/1.1/EN/%.cupt", "train test"),
    *copies("parseme-1.1-de/%.cupt.gz", f"{PARSEME}/1.1/DE/%.cupt"),

    # Listed after PARSEME, whose dev and test must be made first.
    *(Entry(f"other-ud/{name.lower()}-train.conllu.gz",
            [f"{UD}-{name}/pt_{name.lower()}-ud-train.conllu"], splits.without_held_out,
            dev_and_test(BOSQUE, PARSEME_1_0, PARSEME_1_1) + OTHER_UD_DEV)
      for name in ("GSD", "Porttinari")),

    *copies("postwita/%.txt.gz", "evalita2016/data/postwita/gold%.txt", "train test",
            train="DEVset-2016_09_05", test="TESTset-2016_09_12"),
    *copies("kind/%.tsv.gz", "dhfbk/KIND/evalita-2023/WN_%.tsv"),
    *copies("dimsum/%.tsv.gz", "dimsum16/dimsum-data/dimsum16.%", "train test"),
    *copies("conll2000/%.txt.gz", f"{NLTK}/conll2000.zip/conll2000/%.txt", "train test"),
    *copies("conll2002-es/%.txt.gz", f"{NLTK}/conll2002.zip/conll2002/esp.%",
            dev="testa", test="testb"),
    *copies("wnut17/%.conll.gz", "leondz/emerging_entities_17/%", train="wnut17train.conll",
            dev="emerging.dev.conll", test="emerging.test.annotated"),

    *(Entry(f"lexicon/morphobr-{name}.tsv.xz", [f"LR-POR/MorphoBr/{name}/*.dict"],
            word_lists.joined)
      for name in ("verbs", "nouns", "adjectives", "adverbs")),
    Entry("lexicon/portilexicon.tsv.xz",
          [f"LuceleneL/PortiLexicon-UD/{upos}.tsv" for upos in PORTILEXICON.split()],
          word_lists.with_upos),

    Entry("names/first-names-br.tsv.gz", ["datasets-br/prenomes/data/nomes-censos-ibge.csv"],
          name_lists.census),
    Entry("names/first-names-pt.tsv.gz",
          ["centraldedados/nomes_proprios/data/nomes-registados-2017.csv"], name_lists.register),
    Entry("names/municipalities-br.tsv.gz", ["kelvins/municipios-brasileiros/csv/municipios.csv"],
          name_lists.municipalities),

    raw("news-br", raw_text.lines, "roneysco/Fake.br-Corpus/full_texts/fake/*.txt",
        "roneysco/Fake.br-Corpus/full_texts/true/*.txt"),
    raw("machado", raw_text.wrapped, f"{NLTK}/machado.zip/machado/*/*.txt"),
    raw("school-br", raw_text.lines, "gazzola/corpus_readability_nlp_portuguese/[0-9]_*/*.txt"),
    raw("parliament-pt", raw_text.lines,
        f"{NLTK}/europarl_raw.zip/europarl_raw/portuguese/ep-*.pt"),
    raw("wikipedia", raw_text.token_rows, "Babelscape/wikineural/data/wikineural/pt/val.conllu",
        "Babelscape/wikineural/data/wikineural/pt/test.conllu"),
    raw("essays-br", raw_text.essays, "rafaelanchieta/essay/essay-br/splits/dev*.csv",
        "rafaelanchieta/essay/essay-br/splits/test*.csv"),
    raw("wikinews", partial(carolina.prose, "wikinews.org"), f"{CAROLINA}/wikis/*/WIK*.xml.gz"),
    # Every 26th file: the wikis are 5 GB, and the models take 300,000 words of this.
    raw("wikipedia-articles", partial(carolina.prose, "wikipedia.org"),
        f"{CAROLINA}/wikis/pt/WIK?a.xml.gz"),
    raw("jornal-usp", partial(carolina.prose, "jornal.usp.br"),
        f"{CAROLINA}/university_domains/UNI*.xml.gz"),
]  # fmt: skip
