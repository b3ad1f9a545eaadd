"""A report as tables of plain text, which the terminal, the Model page and the model card each draw."""

from collections.abc import Sequence
from typing import NamedTuple

from inference.cards import label_name
from training.evaluation.intervals import share
from training.evaluation.report import Report, Section


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]


def headline(sections: Sequence[Section], title: str = "Accuracy, with 95% intervals") -> Table:
    measures = {
        "Photos": [str(len(each.answers)) for each in sections],
        "Best guess is right": [str(each.accuracy) for each in sections],
        "Macro-F1": [str(each.macro_f1) for each in sections],
        "Always naming the commonest class": [f"{each.majority:.1%}" for each in sections],
        "Answered confidently": [str(each.answered) for each in sections],
        "Right when confident": [str(each.answered_right or "never confident") for each in sections],
        "Healthy against sick, ROC area": [
            "needs both" if each.roc_area is None else f"{each.roc_area:.3f}" for each in sections
        ],
    }
    return Table(
        title, ["Measure", *(each.name for each in sections)], [[k, *v] for k, v in measures.items()]
    )


def other_farms(sections: Sequence[Section]) -> Table:
    return headline(sections, "Other farms: all of a source's photos, by a model built without that source")


def by_class(section: Section) -> Table:
    return Table(
        f"{section.name}, by class",
        ["Class", "Photos", "Found", "Right when named"],
        [
            [
                label_name(score.label),
                str(score.photos),
                str(share(score.right, score.photos)) if score.photos else "no photos",
                f"{score.right} of {score.named}",
            ]
            for score in section.classes
        ],
    )


def confusion(section: Section) -> Table:
    return Table(
        f"{section.name}: true class by answer",
        ["True class", *(str(number + 1) for number in range(len(section.classes)))],
        [
            [f"{number} {label_name(score.label)}", *(str(count or "·") for count in row)]
            for number, (score, row) in enumerate(
                zip(section.classes, section.confusion, strict=True), start=1
            )
        ],
    )


def reliability(section: Section) -> Table:
    return Table(
        f"{section.name}: does confidence mean what it says?",
        ["Confidence", "Right", "Photos"],
        [[f"{each.confidence:.0%}", f"{each.right:.0%}", str(each.photos)] for each in section.reliability],
    )


def tradeoffs(section: Section) -> Table:
    return Table(
        f"{section.name}: answered against right",
        ["Threshold", "Answered", "Right"],
        [
            [f"{each.threshold:.0%}", f"{each.answered:.0%}", f"{each.right:.0%}"]
            for each in section.tradeoffs
            if each.threshold in (0.5, 0.6, 0.7, 0.8, 0.9, 0.96)
        ],
    )


def alternatives(sections: Sequence[Section]) -> Table:
    return Table(
        "Accuracy of other classifiers on the same embeddings",
        ["Classifier", *(each.name for each in sections)],
        [
            ["Leafwatch's head", *(f"{each.accuracy.value:.1%}" for each in sections)],
            *(
                [name, *(f"{each.alternatives[name]:.1%}" for each in sections)]
                for name in sections[0].alternatives
            ),
        ],
    )


def figures(report: Report) -> Table:
    rows = [[figure.name, figure.value, str(figure.photos)] for figure in report.figures]
    return Table("Costly mistakes, and lesion measurement", ["Measure", "Result", "Photos"], rows)


def mistakes(report: Report) -> Table:
    return Table(
        "Worst mistakes",
        ["Photo", "True class", "Answer", "Confidence"],
        [
            [each.file, label_name(each.truth), label_name(each.label or "no_leaf"), f"{each.confidence:.0%}"]
            for each in report.worst_mistakes()
        ],
    )


def all_tables(report: Report) -> list[Table]:
    """Everything about the first section, and the headline figures of the rest."""
    first = report.sections[0]
    tables = [headline(report.sections), figures(report)]
    if report.other_farms:
        tables.append(other_farms(report.other_farms))
    tables += [*map(by_class, report.sections), confusion(first), reliability(first), tradeoffs(first)]
    return [table for table in [*tables, alternatives(report.sections)] if table.rows]
