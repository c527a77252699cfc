"""Small tagged files for the tests of ptnlp-spans and ptnlp-view."""

CUPT_HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"


def columns(*sentences):
    """Each word is `form` or `form/tag`."""
    lines = (
        "".join(
            "\t".join(word.rsplit("/", 1) if "/B" in word or "/I" in word else (word, "O")) + "\n"
            for word in sentence.split(" ")
        )
        for sentence in sentences
    )
    return "\n".join(lines) + "\n"


def cupt(*sentences):
    """Each word is a form, a lemma, MISC and a code, parted by spaces."""
    text = CUPT_HEADER
    for number, words in enumerate(sentences, 1):
        text += f"# sent_id = s{number}\n"
        for position, word in enumerate(words, 1):
            form, lemma, misc, code = word.split(" ")
            text += "\t".join([str(position), form, lemma, *"______", misc, code]) + "\n"
        text += "\n"
    return text


def with_tags(conllu, choose):
    """Give each word of CoNLL-U the tag that `choose` picks for its form."""
    lines = []
    for line in conllu.split("\n"):
        cells = line.split("\t")
        if cells[0].isdigit():
            cells[9] = f"{cells[9]}|NER={choose(cells[1])}".removeprefix("_|")
        lines.append("\t".join(cells))
    return "\n".join(lines)


DECISION = [
    "Ana Ana NER=B-PESSOA|NERConfidence=0.93|TokenRange=0:3 *",
    "tomou tomar NER=O|MWEConfidence=0.8,0.4|TokenRange=4:9 1:LVC.full;2:LVC.cause",
    "uma um NER=O|TokenRange=10:13 *",
    "decisão decisão NER=O|TokenRange=14:21 1",
    "e e NER=O|TokenRange=22:23 *",
    "medidas medida NER=O|SpaceAfter=No|TokenRange=24:31 2",
    ". . NER=O|TokenRange=31:32 *",
]
