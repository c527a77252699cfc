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
UD = "UniversalDependencies/UD_Portuguese"
BOSQUE = f"{UD}-Bosque/pt_bosque-ud"
PARSEME = "parseme/sharedtask-data"
NEWS = "roneysco/Fake.br-Corpus/full_texts"
CAROLINA = "blightghp/corpus-carolina/corpus"
CENSUS = "datasets-br/prenomes/data/nomes-censos-ibge.csv"
REGISTER = "centraldedados/nomes_proprios/data/nomes-registados-2017.csv"
HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"


def table(words, n_blanks, *last_cells):
    ends = [f"\t{cell}" for cell in last_cells] or [""] * len(words.split())
    rows = enumerate(zip(words.split(), ends, strict=True), 1)
    return "".join(f"{i}\t{word}" + "\t_" * n_blanks + f"{end}\n" for i, (word, end) in rows) + "\n"


def tei(url, kind, *paragraphs):
    source = f'<media url="https://{url}"/><catRef target="#{kind}"/><p>{LICENCE}</p>'
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f"<TEI><teiHeader>{source}</teiHeader><text><body>{body}</body></text></TEI>"


def carolina(*documents):
    xml = f'<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">{"".join(documents)}</teiCorpus>'
    return gzip.compress(xml.encode())


WALK = table("Deu um passeio", 1, "1:LVC", "_", "1")
RAIN = table("Choveu muito", 1, "_", "_")
TRIP = table("Fez uma viagem", 8, "1:LVC.full", "*", "1")
SNOW = table("Nevou ontem", 8, "*", "*")
REPEATED = table("Ela tomou uma decisão", 8, "*", "1:LVC.full", "*", "1")
QUOTED = "O gato de a vizinha dormiu em o telhado durante toda a tarde"
CALM = "# text = Nada mudou\n" + table("Nada mudou", 8)
IN_GSD_DEV = table("O barco saiu cedo", 8)
IN_TWEETS_DEV = table("A bolsa caiu hoje", 8)
LICENCE = "Este texto pode ser copiado por quem disser de onde veio."
ARTICLE = "A vila cresceu à volta de um moinho que já não existe."
REPORT = "A ponte reabriu ontem, e o autarca disse: «Foi um ano longo.»"
STUDY = "Um estudo mediu o sono das abelhas durante dois invernos seguidos."
CAPTION = "Vista do moinho e da ponte velha numa manhã de inverno"
STUBS = [
    f"{name} é uma aldeia do distrito de Beja, com {n} habitantes."
    for n, name in enumerate(["Alfa", "Vila Beta", "Gama"], 20)
]
DECADES = ",".join(f"ate{year}" for year in range(1930, 2011, 10))
LEXICON_TAGS = ["ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PRON", "SCONJ"]
PLAIN = {
    f"{THESIS}/ner/harem/dev.txt": "Ana B-PESSOA\r\nsaiu O\r\n",
    f"{THESIS}/ner/harem/test.txt": "Faro B-LOCAL\ncresce O\n",
    f"{THESIS}/pos/macmorpho/dev.txt": "Sim ADV\n. .\n\n",
    f"{THESIS}/pos/macmorpho/test.txt": "Vem V\n? ?\nNão ADV\n! !\n\n",
    f"{THESIS}/mwe/dev.txt": table("Deu um passeio", 8, "LVC", "_", "CONT"),
    f"{BOSQUE}-dev.conllu": table("Bom dia", 8),
    f"{BOSQUE}-test.conllu": table(QUOTED, 8),
    f"{UD}-GSD/pt_gsd-ud-dev.conllu": IN_GSD_DEV,
    f"{UD}-GSD/pt_gsd-ud-train.conllu": CALM + table("Ela tomou uma decisão", 8) + IN_TWEETS_DEV,
    f"{UD}-Porttinari/pt_porttinari-ud-dev.conllu": table("Boa tarde", 8),
    f"{UD}-Porttinari/pt_porttinari-ud-train.conllu": table(QUOTED, 8) + IN_GSD_DEV + CALM,
    f"{UD}-DANTEStocks/pt_dantestocks-ud-dev.conllu": IN_TWEETS_DEV,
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
    CENSUS: f"Nome,{DECADES}\nZULMIRA,20,,,,,,,30,100\n",
    REGISTER: ",nome,genero,numero\n0,Simão,M,7\n1,Inês,F,3\n",
    "kelvins/municipios-brasileiros/csv/municipios.csv": "codigo_ibge,nome\r\n1,Poço d'Anta\r\n",
    f"{CAROLINA}/wikis/pt/WIKaa.xml.gz": carolina(
        tei("pt.wikipedia.org/1", "VOCABULARY_ENTRY_INS_W", CAPTION, ARTICLE, "Ver também."),
        *(tei("pt.wikipedia.org/2", "VOCABULARY_ENTRY_INS_W", stub) for stub in STUBS),
        tei("pt.wikipedia.org/3", "DISCUSSION_VIR_W", STUDY),
        tei("pt.wikinews.org/1", "NEWS_JOU_W", REPORT, f"{QUOTED}."),
    ),
    f"{CAROLINA}/wikis/pt/WIKb.xml.gz": carolina(tei("pt.wikinews.org/2", "NEWS_JOU_W", STUDY)),
    f"{CAROLINA}/university_domains/UNIa.xml.gz": carolina(
        tei("jornal.usp.br/1", "NEWS_JOU_W", STUDY), tei("example.org/1", "NEWS_JOU_W", REPORT)
    ),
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
        ("other-ud/gsd-train.conllu.gz", CALM),
        ("other-ud/porttinari-train.conllu.gz", CALM),
        ("lexicon/morphobr-verbs.tsv.xz", "amo\tamar+V+PRS+1+SG\nbater\tbater+V+INF\n"),
        ("lexicon/portilexicon.tsv.xz", "".join(f"a\to\t{upos}\t_\n" for upos in LEXICON_TAGS)),
        ("names/first-names-br.tsv.gz", "ZULMIRA\t150\n"),
        ("names/first-names-pt.tsv.gz", "Simão\t7\nInês\t3\n"),
        ("names/municipalities-br.tsv.gz", "Poço d'Anta\n"),
        ("raw/news-br.txt.xz", "Título\nUm texto.\n\nO gato da vizinha dormiu.\n"),
        ("raw/machado.txt.xz", "CAPÍTULO I\n— Era uma vez.\n"),
        ("raw/school-br.txt.xz", "A água ferve.\nO gelo não.\n"),
        ("raw/parliament-pt.txt.xz", "Está aberta .\n"),
        ("raw/wikipedia.txt.xz", "Évora .\nSó\n\nFim\n"),
        ("raw/essays-br.txt.xz", "Li, sim.\nE só.\n\nEscrevi.\n"),
        ("raw/wikinews.txt.xz", f"{REPORT}\n\n{STUDY}\n"),
        ("raw/wikipedia-articles.txt.xz", f"{ARTICLE}\n"),
        ("raw/jornal-usp.txt.xz", f"{STUDY}\n"),
    ],
)
def test_what_is_made(made, name, expected):
    assert content(made[0] / name) == expected


def test_every_file_of_the_models_and_the_evaluation_is_made_or_named(made):
    recipes = [*ROOT.glob("recipes/models/*.toml"), ROOT / "recipes" / "eval" / "evaluate.sh"]
    # models.mk builds its paths with functions, so make has to spell them out.
    makefile = ROOT / "recipes" / "models" / "models.mk"
    models = re.search(r"^MODELS := (.+)", makefile.read_text(), re.M)[1].split()
    dry_run = ["make", f"--file={makefile}", "--dry-run", "--always-make", "charlm", *models]
    commands = subprocess.check_output(dry_run, cwd=ROOT, text=True)
    texts = [commands, *(path.read_text() for path in recipes)]
    read = re.findall(r"[\w.-]+/[\w.-]+\.[gx]z", "\n".join(texts))
    known = re.findall(r"^(?:made|skipped) ([^:\n]+)", made[1].stdout + made[1].stderr, re.M)
    assert {"raw/wikinews.txt.xz", "harem/total-train.conll.gz"} <= set(read)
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
        "raw/wikinews.txt.xz": (f"{CAROLINA}/wikis/pt/WIKb.xml.gz", carolina()[:-9]),
        "raw/jornal-usp.txt.xz": (f"{CAROLINA}/university_domains/UNIa.xml.gz", carolina("<TEI>")),
        "names/first-names-br.tsv.gz": (CENSUS, f"Nome,{DECADES}\nZULMIRA,muitas\n"),
        "names/first-names-pt.tsv.gz": (REGISTER, "F; Inês\nM; Simão\n"),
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
