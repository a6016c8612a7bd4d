"""One version's designs for drawings.py, which runs this with that version on the path. Finished ones are kept."""

import json
import sys
import time
from pathlib import Path

import democho

RUNS, FRESH_SEED = 64, 987_654


def as_released(mission: democho.Mission, seed: int) -> tuple[democho.Mission, democho.Controller]:
    """At its defaults, with its cues where it offers them."""
    from democho.cues import advise

    cued = advice.mission if (advice := advise(mission)) else mission
    return cued, democho.design(cued, seed=seed, threads=1).controller


def as_today(mission: democho.Mission, seed: int, cues: bool) -> tuple[democho.Mission, democho.Controller]:
    from democho.runs.cues import offer_cues
    from democho.runs.designer import Designer
    from democho.runs.plan import make_plan

    plan = make_plan([mission], seed=seed, modules="extended")
    if cues and (offer := offer_cues(plan, threads=1)):
        plan = offer.plan or plan
    designer = Designer.of(plan, threads=1)
    list(designer.search())
    designer.conclude()
    return plan.mission, designer.method.best


def design(side: str, seed: int, file: Path) -> dict[str, object]:
    mission, began = democho.load_mission(file), time.process_time()
    if side == "before":
        built, controller = as_released(mission, seed)
    else:  # cues on both sides or on neither
        cues = json.loads(file.with_suffix(".before.json").read_text("utf-8"))["cues"]
        built, controller = as_today(mission, seed, cues)
    cpu = time.process_time() - began
    times = sorted({shown.time or mission.seconds for shown in mission.demonstrations})
    runs = democho.simulate(built, controller, episodes=RUNS, seed=FRESH_SEED, times=times, threads=1)
    return {
        "cues": built != mission,
        "mission": built.model_dump(mode="json", exclude_defaults=False),
        "controller": controller.fsm_config or str(controller),
        "cpu": cpu,
        "positions": runs.snapshots.astype(float).round(3).tolist(),
    }


if __name__ == "__main__":
    side, seed, *files = sys.argv[1:]
    for file in map(Path, files):
        if not (out := file.with_suffix(f".{side}.json")).exists():
            out.write_text(json.dumps(design(side, int(seed), file)), "utf-8")
