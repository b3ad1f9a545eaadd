"""`python -m training CORPUS` rebuilds the shipped model, its reports and its card."""

from pathlib import Path

import click

from inference.backbone import GRAPH_FILE, MODEL_FOLDER, Graph, load_backbone
from inference.heads import shipped_crops, shipped_head
from inference.results import Policy
from training.corpus import HEAD_ONLY_CROPS, Example, read_manifest, set_aside_groups
from training.evaluation.answers import section
from training.evaluation.evaluate import build_report, observe_all
from training.evaluation.model_card import model_card
from training.evaluation.report import REPORT_SUFFIX, Report, Section
from training.evaluation.safety import spoiled_figures
from training.shipped import embed, write_heads

STAGES = ("backbone", "heads", "report")
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
METHOD = "Measured on photos that were kept out of training, with the model as shipped."


@click.command()
@click.argument("corpus", type=FOLDER)
@click.option("--into", type=click.Path(file_okay=False, path_type=Path), default=MODEL_FOLDER)
@click.option("--recipe", type=click.Choice(["full", "short", "cpu"]), default="full", show_default=True)
@click.option("--start-at", type=click.Choice(STAGES), default="backbone", help="Keep the stages before it.")
@click.option("--weights", type=FOLDER, help="Pretrained weights as NAME.safetensors, in place of downloads.")
@click.option("--without", metavar="SOURCE", help="Leave a source out, so that it can play another farm.")
@click.option(
    "--other-farm",
    "other_farms",
    type=(str, FOLDER),
    multiple=True,
    metavar="SOURCE FOLDER",
    help="Also report on SOURCE, with the model in FOLDER that was built without it.",
)
@click.option("--card", type=click.Path(dir_okay=False, path_type=Path), help="Write the model card here.")
def build(
    corpus: Path,
    into: Path,
    recipe: str,
    start_at: str,
    weights: Path | None,
    without: str | None,
    other_farms: tuple[tuple[str, Path], ...],
    card: Path | None,
) -> None:
    """Build the model from the train split of CORPUS, and measure it on the test split."""
    stages = STAGES[STAGES.index(start_at) :]
    train, test = read_manifest(corpus, "train"), read_manifest(corpus, "test")
    set_aside = set_aside_groups(train)
    examples = [example for example in train if example.source != without]
    into.mkdir(parents=True, exist_ok=True)
    if "backbone" in stages:
        from training.backbone.export import export
        from training.backbone.tune import RECIPES, tune

        tuned_on = [e for e in examples if e.group not in set_aside and e.crop not in HEAD_ONLY_CROPS]
        export(tune(tuned_on, RECIPES[recipe], weights), into / GRAPH_FILE)
    if "heads" in stages:
        write_heads(examples, embed(examples, Graph(into / GRAPH_FILE)), set_aside, into)
    policy = shipped_head("tomato", into).policy
    farms = [_other_farm(source, folder, train + test, policy) for source, folder in other_farms]
    reports = _reports(test, into, farms)
    for report in reports:
        (into / f"{report.crop}{REPORT_SUFFIX}").write_text(report.model_dump_json(), encoding="utf-8")
    if card:
        card.write_text(model_card(reports), encoding="utf-8", newline="\n")


def _reports(test: list[Example], folder: Path, farms: list[Section]) -> list[Report]:
    backbone = load_backbone(folder)
    observed, _ = observe_all(test, backbone)
    reports = []
    for head in (shipped_head(crop, folder) for crop in shipped_crops(folder)):
        # Masks belong to the backbone, so they are reported once, with the main crop.
        main = head.crop == "tomato"
        report = build_report(
            [p for p in observed if main or p[0].crop != "mixed"], head, head.policy, METHOD
        )
        figures = [*report.figures, *spoiled_figures(test, head, backbone)]
        reports.append(report.model_copy(update={"figures": figures, "other_farms": farms if main else []}))
    return reports


def _other_farm(source: str, folder: Path, examples: list[Example], policy: Policy) -> Section:
    head = shipped_head("tomato", folder)
    theirs = [e for e in examples if (e.source, e.crop) == (source, head.crop) and e.label in head.labels]
    return section(source.capitalize(), observe_all(theirs, load_backbone(folder))[0], head, policy)


if __name__ == "__main__":
    build()
