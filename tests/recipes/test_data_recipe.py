"""`make data`, on tiny downloads laid out as their makers publish them."""

import gzip
import lzma
import re
import subprocess
import zipfile
from pathlib import Path

import pytest
from commands import BIN

ROOT = Path(__file__).parents[2]
THESIS = "ericlief/sequence-tagger/sequence-tagger/data"
BOSQUE = "UniversalDependencies/UD_Portuguese-Bosque/pt_bosque-ud"
PARSEME = "parseme/sharedtask-data"
NEWS = "roneysco/Fake.br-Corpus/full_texts"
HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"


def table(words, n_blanks, *last_cells):
    ends = [f"\t{cell}" for cell in last_cells] or [""] * len(words.split())
    rows = enumerate(zip(words.split(), ends, strict=True), 1)
    return "".join(f"{i}\t{word}" + "\t_" * n_blanks + f"{end}\n" for i, (word, end) in rows) + "\n"


WALK = table("Deu um passeio", 1, "1:LVC", "_", "1")
RAIN = table("Choveu muito", 1, "_", "_")
TRIP = table("Fez uma viagem", 8, "1:LVC.full", "*", "1")
SNOW = table("Nevou ontem", 8, "*", "*")
REPEATED = table("Ela tomou uma decisão", 8, "*", "1:LVC.full", "*", "1")
QUOTED = "O gato de a vizinha dormiu em o telhado durante toda a tarde"
LEXICON_TAGS = ["ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PRON", "SCONJ"]
PLAIN = {
    f"{THESIS}/ner/harem/dev.txt": "Ana B-PESSOA\r\nsaiu O\r\n",
    f"{THESIS}/ner/harem/test.txt": "Faro B-LOCAL\ncresce O\n",
    f"{THESIS}/pos/macmorpho/dev.txt": "Sim ADV\n. .\n\n",
    f"{THESIS}/pos/macmorpho/test.txt": "Vem V\n? ?\nNão ADV\n! !\n\n",
    f"{THESIS}/mwe/dev.txt": table("Deu um passeio", 8, "LVC", "_", "CONT"),
    f"{BOSQUE}-dev.conllu": table("Bom dia", 8),
    f"{BOSQUE}-test.conllu": table(QUOTED, 8),
    f"{PARSEME}/1.0/PT/train.parsemetsv": RAIN + WALK + RAIN,
    f"{PARSEME}/1.0/PT/test.parsemetsv": table("Anoiteceu", 1, "_"),
    f"{PARSEME}/1.1/PT/train.cupt": HEADER + SNOW + TRIP + REPEATED,
    f"{PARSEME}/1.1/PT/dev.cupt": HEADER + table("Amanheceu", 8, "*"),
    f"{PARSEME}/1.1/PT/test.cupt": HEADER + REPEATED,
    f"{NEWS}/fake/1.txt": "\ufeffTítulo\r\n\r\n Um  texto.\r\n",
    f"{NEWS}/fake/2.txt": "«O GATO da vizinha dormiu no telhado, durante toda a tarde», disse.",
    f"{NEWS}/true/1.txt": "O gato da vizinha dormiu.\n",
    "gazzola/corpus_readability_nlp_portuguese/1_Ensino/1.txt": "A água ferve.\nO gelo não.",
    "Babelscape/wikineural/data/wikineural/pt/val.conllu": "0\tÉvora\tB-LOC\n1\t.\tO\n\n0\tSó\tO\n",
    "Babelscape/wikineural/data/wikineural/pt/test.conllu": "0\tFim\tO\n\n",
    "rafaelanchieta/essay/essay-br/splits/development.csv": "essay\n\"['Li, sim.', 'E\\xa0só.']\"",
    "rafaelanchieta/essay/essay-br/splits/testing.csv": "title,essay\nEu,\"['Escrevi.']\"\n",
    "LR-POR/MorphoBr/verbs/verbs-a.dict": "amo\tamar+V+PRS+1+SG",
    "LR-POR/MorphoBr/verbs/verbs-b.dict": "bater\tbater+V+INF\r\n",
    **{f"LuceleneL/PortiLexicon-UD/{upos}.tsv": "a\to\t_\n" for upos in LEXICON_TAGS},
}
ZIPPED = {
    "mac_morpho/a.txt": "Sim_ADV\n._.\nCaiu_V\nde_PREP|+\no_ART\ncéu_N\n".encode("latin-1"),
    "mac_morpho/b.txt": "Vem_V\n?_?\nNão_ADV\n!_!\nSim_ADV\n._.\n".encode("latin-1"),
    "machado/contos/a.txt": "CAPÍTULO I\r\n\r\n— Era uma\r\nvez.\r\n".encode("cp1252"),
    "europarl_raw/portuguese/ep-1.pt": "Está aberta .\n".encode(),
    "conll2002/esp.testa": "Sí RG O\n".encode(),
}


def download(folder, plain, zipped):
    for name, text in plain.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    for name, data in zipped.items():
        path = folder / "nltk_data" / "corpora" / f"{name.partition('/')[0]}.zip"
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(path, "a") as archive:
            archive.writestr(name, data)


def make(sources, corpora):
    makefiles = ["--file=recipes/data/data.mk", f"BIN={BIN}"]
    command = ["make", *makefiles, "data", f"SOURCES={sources}", f"CORPORA={corpora}"]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def content(path):
    return (lzma if path.suffix == ".xz" else gzip).decompress(path.read_bytes()).decode()


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    download(folder / "my downloads", PLAIN, ZIPPED)
    done = make(folder / "my downloads", folder / "my corpora")
    assert done.returncode == 0, done.stderr
    return folder / "my corpora", done


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("harem/total-dev.conll.gz", "Ana B-PESSOA\r\nsaiu O\r\n"),
        ("conll2002-es/dev.txt.gz", "Sí RG O\n"),
        ("macmorpho/train.conll.gz", "Caiu V\nde PREP\no ART\ncéu N\n\nSim ADV\n. .\n\n"),
        ("parseme-1.0-pt/dev.parsemetsv.gz", WALK),
        ("parseme-1.0-pt/train.parsemetsv.gz", RAIN + RAIN),
        ("parseme-1.1-pt/train-with-vmwe.cupt.gz", HEADER + TRIP + REPEATED),
        ("parseme-1.1-pt/train-rebuilt.cupt.gz", HEADER + SNOW + TRIP),
        ("lexicon/morphobr-verbs.tsv.xz", "amo\tamar+V+PRS+1+SG\nbater\tbater+V+INF\n"),
        ("lexicon/portilexicon.tsv.xz", "".join(f"a\to\t{upos}\t_\n" for upos in LEXICON_TAGS)),
        ("raw/news-br.txt.xz", "Título\nUm texto.\n\nO gato da vizinha dormiu.\n"),
        ("raw/machado.txt.xz", "CAPÍTULO I\n— Era uma vez.\n"),
        ("raw/school-br.txt.xz", "A água ferve.\nO gelo não.\n"),
        ("raw/parliament-pt.txt.xz", "Está aberta .\n"),
        ("raw/wikipedia.txt.xz", "Évora .\nSó\n\nFim\n"),
        ("raw/essays-br.txt.xz", "Li, sim.\nE só.\n\nEscrevi.\n"),
    ],
)
def test_what_is_made(made, name, expected):
    assert content(made[0] / name) == expected


def test_every_file_of_the_models_and_the_evaluation_is_made_or_named(made):
    recipes = [*ROOT.glob("recipes/models/*.toml"), ROOT / "recipes" / "eval" / "evaluate.sh"]
    read = re.findall(r"[\w.-]+/[\w.-]+\.[gx]z", "".join(path.read_text() for path in recipes))
    known = re.findall(r"^(?:made|skipped) ([^:\n]+)", made[1].stdout + made[1].stderr, re.M)
    assert read
    assert set(read) <= set(known)


def test_what_is_missing_waits_and_what_is_done_stays(tmp_path):
    sources, corpora = tmp_path / "sources", tmp_path / "corpora"
    late = f"{BOSQUE}-test.conllu"
    download(sources, {name: text for name, text in PLAIN.items() if name != late}, {})
    done = make(sources, corpora)
    assert done.returncode == 0
    assert f"skipped bosque/test.conllu.gz: no {sources / late}\n" in done.stderr
    assert f"skipped raw/news-br.txt.xz: no {corpora}/bosque/test.conllu.gz" in done.stderr
    assert not (corpora / "raw").exists()

    download(sources, {late: PLAIN[late], f"{BOSQUE}-dev.conllu": table("Boa noite", 8)}, {})
    assert "made raw/news-br.txt.xz\n" in make(sources, corpora).stdout
    assert content(corpora / "bosque" / "dev.conllu.gz") == table("Bom dia", 8)


def test_a_bad_source_is_named_and_leaves_no_file_while_the_rest_is_made(tmp_path):
    faults = {
        "bosque/train.conllu.gz": (f"{BOSQUE}-train.conllu", ""),
        "conll2000/train.txt.gz": ("nltk_data/corpora/conll2000.zip", "<html>"),
        "raw/news-br.txt.xz": (f"{NEWS}/true/1.txt", "Não".encode("latin-1")),
        "raw/essays-br.txt.xz": ("rafaelanchieta/essay/essay-br/splits/testing.csv", "a\nb\n"),
        "raw/wikipedia.txt.xz": ("Babelscape/wikineural/data/wikineural/pt/val.conllu", "a b\n"),
    }
    other_edition = {"mac_morpho/a.txt": b"Sim_ADV\n._.\nTalvez_ADV\n._.\n"}
    download(tmp_path, PLAIN | dict(faults.values()), other_edition)
    done = make(tmp_path, tmp_path / "corpora")
    assert done.returncode
    faults["macmorpho/train.conll.gz"] = ("nltk_data/corpora/mac_morpho.zip/mac_morpho", "")
    for target, (source, _) in faults.items():
        assert f"failed {target}: {tmp_path / source}: " in done.stderr
        assert not (tmp_path / "corpora" / target).exists()
    assert "made raw/school-br.txt.xz\n" in done.stdout


@pytest.mark.parametrize(
    ("sources", "message"),
    [("", "SOURCES=FOLDER"), ("{}/none", "no such folder"), ("{}", "0 of ")],
)
def test_a_wrong_folder_of_downloads_fails(tmp_path, sources, message):
    done = make(sources.format(tmp_path), tmp_path / "corpora")
    assert done.returncode
    assert message in done.stdout + done.stderr
