"""A small made-up corpus with every kind of label, from a seeded grammar."""

import random

PEOPLE = ["Ana", "Rui Matos", "Marta Sá", "Pedro", "Inês Lopes", "Tiago Nunes", "Clara"]
PLACES = ["Lisboa", "Braga", "Faro", "Porto Alegre", "Viana do Castelo", "Rio do Sul", "Évora"]
NOUNS = ["casa", "carta", "mesa", "porta", "janela", "escola", "bola", "pedra"]
STEMS = ["compr", "pint", "lav", "procur", "encontr", "desenh", "mostr"]
CONTRACTIONS = {"do": ("de", "o"), "na": ("em", "a")}


class Builder:
    def __init__(self):
        self.words, self.ranges = [], {}

    def add(self, form, lemma, upos, feats="_", ner="O", mwe="*"):
        self.words.append(
            {"FORM": form, "LEMMA": lemma, "UPOS": upos, "FEATS": feats, "NER": ner, "MWE": mwe}
        )

    def contraction(self, token, ner="O"):
        self.ranges[len(self.words)] = token
        preposition, article = CONTRACTIONS[token]
        self.add(preposition, preposition, "ADP", ner=ner)
        self.add(article, "o", "DET", "Definite=Def|Number=Sing", ner=ner)

    def name(self, text, label):
        for index, token in enumerate(text.split()):
            if token in CONTRACTIONS:
                self.contraction(token, f"I-{label}")
            else:
                self.add(token, token, "PROPN", "Number=Sing", f"{'I' if index else 'B'}-{label}")

    def verb(self, stem, **labels):
        self.add(f"{stem}ou", f"{stem}ar", "VERB", "Number=Sing|Tense=Past", **labels)

    def noun(self, noun, is_plural=False, **labels):
        s, number = ("s", "Number=Plur") if is_plural else ("", "Number=Sing")
        self.add(f"uma{s}", "um", "DET", f"Definite=Ind|{number}")
        self.add(noun + s, noun, "NOUN", f"Gender=Fem|{number}", **labels)


def make_sentence(generator):
    built = Builder()
    built.name(generator.choice(PEOPLE), "PESSOA")
    if generator.random() < 0.3:
        built.add("não", "não", "ADV")
    shape = generator.random()
    if shape < 0.25:
        built.verb("tom", mwe="1:LVC.full")
        built.noun("medida", generator.random() < 0.3, mwe="1")
    elif shape < 0.45:
        built.ranges[len(built.words)] = "queixou-se"
        built.verb("queix", mwe="1:IRV")
        built.add("se", "se", "PRON", mwe="1")
    else:
        built.verb(generator.choice([*STEMS, "tom"]))
        built.noun(generator.choice(NOUNS), generator.random() < 0.3)
    if generator.random() < 0.4:
        built.contraction("na")
        built.add("rua", "rua", "NOUN", "Gender=Fem|Number=Sing")
    if generator.random() < 0.7:
        preposition = generator.choice(["em", "com"])
        built.add(preposition, preposition, "ADP")
        if preposition == "em":
            built.name(generator.choice(PLACES), "LOCAL")
        else:
            built.name(generator.choice(PEOPLE), "PESSOA")
    built.add(".", ".", "PUNCT")
    return built


def sentences(count, seed):
    generator = random.Random(seed)
    return [make_sentence(generator) for _ in range(count)]


def as_conllu(corpus, fields=("LEMMA", "UPOS", "FEATS")):
    """With MWE among the fields, it is cupt."""
    lines, is_cupt = [], "MWE" in fields
    if is_cupt:
        lines.append(
            "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"
        )
    for built in corpus:
        for index, word in enumerate(built.words, 1):
            if token := built.ranges.get(index - 1):
                lines.append("\t".join([f"{index}-{index + 1}", token, *"_" * 8, *"*" * is_cupt]))
            lemma, upos, feats = (
                word[f] if f in fields else "_" for f in ("LEMMA", "UPOS", "FEATS")
            )
            misc = f"NER={word['NER']}" if "NER" in fields else "_"
            deprel = ("root" if upos == "VERB" else "dep") if "DEPREL" in fields else "_"
            cells = [str(index), word["FORM"], lemma, upos, "_", feats, "_", deprel, "_", misc]
            lines.append("\t".join(cells + [word["MWE"]] * is_cupt))
        lines.append("")
    return "\n".join(lines) + "\n"


def as_columns(corpus, field="NER", whole_tokens=True):
    lines = []
    for built in corpus:
        for index, word in enumerate(built.words):
            if not whole_tokens:
                lines.append(f"{word['FORM']} {word[field]}")
            elif index - 1 not in built.ranges:
                lines.append(f"{built.ranges.get(index, word['FORM'])} {word[field]}")
        lines.append("")
    return "\n".join(lines) + "\n"
