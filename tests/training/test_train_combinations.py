"""Options of ptnlp-train that are used together."""

import pytest
from commands import output
from test_train_inputs import SETTINGS, propositions
from toy_corpus import as_columns, as_conllu, sentences
from training_runs import train_here, write

from ptnlp.files.errors import UserError
from ptnlp.files.model_file import load_part
from ptnlp.tagging.model import Model

BRIEFLY = [*SETTINGS, "training.epochs=1"]
TOY = sentences(30, seed=1)


@pytest.fixture
def names(tmp_path):
    return write(tmp_path / "names", as_columns(TOY))


@pytest.fixture
def roles(tmp_path):
    return write(tmp_path / "roles", propositions(20, 1))


def trained(model, corpus, *settings, **options):
    vectors = [] if "init_from" in options else ["none"]
    train_here(model, corpus, "fast", [*BRIEFLY, *settings], vectors, **options)
    return load_part(model)


def beside(corpus, *lines):
    text = "\n".join(["[[corpora]]", "[[corpora]]", f"train = '{corpus}'", *lines])
    return str(write(corpus.with_name("config"), text))


def test_fine_tuning_between_entities_and_roles_gains_and_drops_the_predicate(
    tmp_path, names, roles
):
    trained(tmp_path / "first", names)
    second = trained(tmp_path / "second", roles, init_from=str(tmp_path / "first"))
    third = trained(tmp_path / "third", names, init_from=str(tmp_path / "second"))
    assert [x.header["features"]["fields"] for x in (second, third)] == [["PREDICATE"], []]


@pytest.mark.parametrize(
    "text", [as_columns(TOY), as_conllu(TOY), "Ana_N saiu_V\n"], ids=["columns", "ud", "wordtag"]
)
def test_roles_are_learned_with_an_auxiliary_task(tmp_path, roles, text):
    config = beside(write(tmp_path / "other", text), "auxiliary = true")
    model = Model.from_part(trained(tmp_path / "model", roles, config_file=config))
    assert ([head.field for head in model.tasks], model.features.fields) == (
        ["ROLE"],
        ["PREDICATE"],
    )


def test_roles_are_never_learned_without_their_predicates(tmp_path, names, roles):
    for first, second in ((names, roles), (roles, names)):
        with pytest.raises(UserError, match="must be the first corpus"):
            trained(tmp_path / "model", first, config_file=beside(second))
    for setting in ("two_phase=separate", f"teacher={{model='ner', text='{names}'}}"):
        with pytest.raises(UserError, match="need their predicates"):
            trained(tmp_path / "model", roles, setting)


def test_a_transformer_reads_each_predicate_s_sentence_alone(tmp_path, roles, tiny_encoder):
    part = trained(tmp_path / "model", roles, f"transformer.model={tiny_encoder}")
    assert not Model.from_part(part).features.reads_context


def test_a_field_of_one_s_own_may_be_called_role(tmp_path):
    corpus = write(tmp_path / "train", as_conllu(TOY, ("NER",)).replace("NER=", "ROLE="))
    trained(tmp_path / "model", corpus, "corpora.0.target=ROLE")
    assert "ROLE=" in output("tag", "-m", tmp_path / "model", stdin=as_conllu(TOY[:1]))


def test_both_phases_are_fine_tuned_with_the_parent_s_lists_and_vectors(tmp_path, names):
    listed = write(tmp_path / "places", "Braga\nFaro\n")
    parent = trained(
        tmp_path / "parent", names, "two_phase=separate", f"features.gazetteers.places={listed}"
    )
    still = ["two_phase=separate", "training.learning_rate=0"]
    child = trained(tmp_path / "child", names, *still, init_from=str(tmp_path / "parent"))
    before, after = parent.needs["features"], child.needs["features"]
    assert (after.header["features"], after.needs) == (before.header["features"], {})
    weight = "weights/heads.0.labels.weight"
    assert (after.arrays[weight] == before.arrays[weight]).all()


def test_a_first_phase_is_not_resumed_unasked(tmp_path, names):
    write(tmp_path / "model.phase1.checkpoint", "")
    with pytest.raises(UserError, match="add --resume"):
        trained(tmp_path / "model", names, "two_phase=separate")


def test_what_two_phases_do_not_go_with(tmp_path, names):
    trained(tmp_path / "parent", names)
    with pytest.raises(UserError, match="which has one phase"):
        trained(tmp_path / "model", names, "two_phase=separate", init_from=str(tmp_path / "parent"))
    with pytest.raises(UserError, match="joint does not go with"):
        trained(tmp_path / "model", names, "two_phase=joint", "training.swapped_share=1")


def test_a_gazetteer_that_never_matches_is_refused(tmp_path, names):
    listed = write(tmp_path / "places", "Xanadu\nAtlântida\n")
    with pytest.raises(UserError, match=r"places: none of its names"):
        trained(tmp_path / "model", names, f"features.gazetteers.places={listed}")


def test_a_teacher_that_reads_columns_is_refused_by_name(tmp_path):
    corpus = write(tmp_path / "train", as_conllu(TOY, ("MWE", "LEMMA", "UPOS")))
    trained(tmp_path / "teacher", corpus)
    teaching = f"teacher={{model='{tmp_path}/teacher', text='{write(tmp_path / 'raw', 'Saiu.')}'}}"
    with pytest.raises(UserError, match="teacher: reads LEMMA, UPOS from its input"):
        trained(tmp_path / "model", corpus, teaching)


def test_an_unused_source_of_features_is_refused(tmp_path, names):
    with pytest.raises(UserError, match=r"features\.source would be ignored"):
        trained(tmp_path / "model", names, f"features.source={tmp_path}/pos")


def test_xavier_leaves_the_sinusoids_of_the_positions(tmp_path, names):
    attention = "encoder={kind='attention', state_width=8}"
    part = trained(tmp_path / "model", names, attention, "training.xavier=true")
    assert part.arrays["weights/encoder.positions.weight"][0].tolist() == [0, 1] * 4


def test_no_vectors_and_a_file_of_them(tmp_path, names, vector_file):
    with pytest.raises(UserError, match="--vectors none does not go with"):
        train_here(tmp_path / "model", names, "fast", BRIEFLY, [vector_file, "none"])


@pytest.mark.parametrize("change", ["n_layers=2", "kind='window', hidden_width=48"])
def test_fine_tuning_never_starts_part_of_the_encoder_afresh(tmp_path, names, change):
    trained(tmp_path / "parent", names)
    with pytest.raises(UserError, match="layers of the encoder"):
        trained(
            tmp_path / "model", names, f"encoder={{{change}}}", init_from=str(tmp_path / "parent")
        )
