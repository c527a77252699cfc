"""Taking the titles off a person's name."""

import re
from typing import NamedTuple

from ptnlp.query.selection import folded

_PARTICLES = "de da do das dos e del della di du la le van von der den bin al el y"
PARTICLES = frozenset(_PARTICLES.split())
# Each entry is a title's forms, without accents: the masculine first, and a feminine after `/`.
_OFFICES = """
presidente vice ministro/ministra primeiro-ministro/primeira-ministra premie premier
chanceler senador/senadora deputado/deputada eurodeputado/eurodeputada vereador/vereadora
governador/governadora prefeito/prefeita autarca secretario/secretaria embaixador/embaixadora
juiz/juiza desembargador/desembargadora procurador/procuradora promotor/promotora
conselheiro/conselheira relator/relatora delegado/delegada advogado/advogada diretor/diretora
director/directora reitor/reitora chefe lider porta-voz candidato/candidata ditador/ditadora
comissario/comissaria empresario/empresaria jornalista escritor/escritora ator/atriz actor/actriz
cantor/cantora medico/medica tecnico/tecnica treinador/treinadora jogador/jogadora
primeira-dama/
"""
# With one of these, a lone name is a name of its own: `Papa Francisco` is not any `Francisco`.
_STYLES = """
senhor,sr/senhora,sra,srta doutor,dr/doutora,dra professor,prof/professora,profa dom/dona
engenheiro,eng/engenheira,enga papa/ cardeal/ arcebispo/ bispo/bispa padre,pe/madre frei/
pastor/pastora aiatola/ xeque,sheikh/ rei/rainha principe/princesa imperador/imperatriz sir/lady
duque/duquesa grao-duque/gra-duquesa
marechal general almirante brigadeiro coronel major capitao/capita comandante tenente subtenente
sargento soldado
"""
# What may follow an office and its `de`, before the name.
_PORTFOLIOS = re.compile(
    r"d(?:e|[ao]s?) (?:estado|republica|governo|camara|senado|saude|justica|educacao|defesa|fazenda"
    r"|economia|financas|cultura|agricultura|trabalho|interior|turismo|(?:meio )?ambiente"
    r"|casa civil|relacoes exteriores|negocios estrangeiros|exercito|brigada|divisao|direito"
    r"|stf|stj|tse|brasil|portugal|eua|estados unidos) "
)
_QUALIFIER = re.compile(
    "ex|entao|ac?tual|federal|estadual|distrital|municipal|geral"
    "|(?:eleit|interin|adjunt|executiv|exm)[oa]"
)
COLLECTIVES = ("governo", "administracao", "gestao", "familia", "casal", "irmaos", "cla", "caso")
_ORDINAL_MARKS = str.maketrans({"ª": "a", "º": "", ".": "", ",": "", "’": "'"})


class Title(NamedTuple):
    # The same for all its forms.
    name: str
    gender: str | None
    is_office: bool


def _titles(listed: str, is_office: bool) -> dict[str, Title]:
    titles: dict[str, Title] = {}
    for entry in listed.split():
        masculine, _, feminine = entry.partition("/")
        name = masculine.partition(",")[0]
        for forms, gender in ((masculine, "m" if feminine else None), (feminine, "f")):
            titles |= dict.fromkeys(filter(None, forms.split(",")), Title(name, gender, is_office))
    return titles


TITLES = _titles(_OFFICES, True) | _titles(_STYLES, False)
TITLES["presidenta"] = Title("presidente", "f", True)


class PersonName(NamedTuple):
    written: str
    titles: frozenset[Title]
    # As written, less the titles.
    spelling: str
    # The same without case, accents or dots.
    words: tuple[str, ...]
    # False for an office without a name, and for a phrase such as `governo Silva`.
    is_personal: bool
    is_office: bool = False


def parse_name(spelling: str) -> PersonName:
    written = spelling.split()
    words = [folded(word).translate(_ORDINAL_MARKS) for word in written]
    start, titles = 0, set()
    while start < len(words):
        if title := _title(words[start]):
            titles.add(title)
        elif titles and (match := _PORTFOLIOS.match(" ".join(words[start : start + 4]))):
            start += match[0].count(" ") - 1
        elif not _QUALIFIER.fullmatch(words[start]) and (start or words[0] not in ("o", "a")):
            break
        start += 1
    if start == len(words) or (titles and words[start] in PARTICLES and written[start].islower()):
        return PersonName(spelling, frozenset(), spelling, tuple(words), False, is_office=True)
    start = start if titles else 0
    name, words = written[start:], words[start:]
    common = [w for w, key in zip(name, words, strict=True) if w.islower() and key not in PARTICLES]
    is_personal = len(common) in (0, len(name)) and words[0] not in COLLECTIVES
    return PersonName(spelling, frozenset(titles), " ".join(name), tuple(words), is_personal)


def are_two_people(titles: frozenset[Title], others: frozenset[Title]) -> bool:
    """Whether two sets of titles differ in gender, or each has an office and they share none."""
    genders, other_genders = ({t.gender for t in ts if t.gender} for ts in (titles, others))
    offices, other_offices = ({t.name for t in ts if t.is_office} for ts in (titles, others))
    pairs = (genders, other_genders), (offices, other_offices)
    return any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in pairs)


def _title(word: str) -> Title | None:
    """Also reads compounds, by their first title: `ex-senador`, `tenente-coronel`."""
    word = word.removeprefix("ex-")
    first, *others = word.split("-")
    is_compound = all(other in TITLES or _QUALIFIER.fullmatch(other) for other in others)
    return TITLES.get(word) or (TITLES.get(first) if is_compound or first == "vice" else None)
