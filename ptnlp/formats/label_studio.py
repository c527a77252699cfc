"""Label Studio's tasks as flat records, each with the entities of one annotation."""

from typing import Any

from ptnlp.formats.json_entities import entity_key
from ptnlp.formats.jsonl import Record
from ptnlp.formats.remarks import Remarks

# `completions` is the name before version 1.
ANNOTATION_KEYS = ("annotations", "completions")
# Result types that may have offsets, but give no class.
OTHER_RESULTS = ("choices", "textarea", "rating", "number", "datetime")
UNANNOTATED = "tasks that were skipped or have no annotation"


def is_task(record: Record) -> bool:
    return isinstance(record.get("data"), dict) and not isinstance(record.get("text"), str)


def is_minimal(record: Record) -> bool:
    """JSON-MIN has a record for each annotation, so a task may have several in a row."""
    return "annotation_id" in record and "annotator" in record and "id" in record


def flat_task(task: Record, report: Remarks) -> Record | None:
    flat = dict(task["data"])
    if "id" in task:
        flat["id"] = task["id"]
    key = next(filter(task.__contains__, (*ANNOTATION_KEYS, "predictions")), None)
    if key is None:
        return flat
    done = [a for a in _objects(task[key]) if not (a.get("was_cancelled") or a.get("skipped"))]
    if not done:
        report.leave_out(UNANNOTATED)
        return None
    if key not in ANNOTATION_KEYS:
        report.remark("tasks without annotations were read from their predictions")
    regions = []
    for result in _objects(done[chosen_annotation(done, report)].get("result")):
        value, kind = result.get("value"), result.get("type")
        if isinstance(value, dict) and "start" in value and kind not in OTHER_RESULTS:
            regions.append(value)
        else:
            report.leave_out("results that label no stretch of text")
    # Drop the entities that the task was imported with: they are not the annotation.
    while imported := entity_key(flat):
        del flat[imported]
        report.leave_out("entities that a task was imported with")
    return flat | {"entities": regions}


def chosen_annotation(annotations: list[Record], report: Remarks) -> int:
    """The index of the ground truth, or else of the latest."""
    if len(annotations) > 1:
        report.remark("of a task's annotations, the ground truth or else the latest was read")
    ranks = [
        (bool(a.get("ground_truth")), str(a.get("updated_at") or a.get("created_at") or ""), index)
        for index, a in enumerate(annotations)
    ]
    return max(ranks)[-1]


def _objects(value: Any) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
