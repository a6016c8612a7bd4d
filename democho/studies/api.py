"""`democho.compare`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.core.progress import progress_bar
from democho.studies.cluster import connected, run_on
from democho.studies.folder import load_outcome, opened, save_outcome
from democho.studies.local import run_here
from democho.studies.plan import Job, Study
from democho.studies.records import Outcome
from democho.studies.results import Results
from democho.studies.study_file import load_study
from democho.studies.worker import Answer


class Step(NamedTuple):
    """Before the first job that has to run, and after each."""

    done: int
    to_do: int
    kept: int  # from before
    job: Job | None = None
    failure: str | None = None


@checked
def compare(
    study: Study | str | Path,
    out: Path,
    *,
    scheduler: str | None = None,
    threads: int | None = None,
    repeats: int | None = None,
    budget: int | None = None,
    measure: str | None = None,
    profile: str | Path | None = None,
    device: str = "cpu",
    progress: bool = True,
    on_progress: Callable[[Step], object] = id,
) -> Results:
    """Run whatever `out` does not hold yet, and write the tables, the figures and the report."""
    from democho.studies.report import write_results

    if scheduler and threads:
        raise InputError("--threads is for this machine. On a cluster, each worker's threads decide. Leave it out.")
    if threads is not None and threads < 1:
        raise InputError(f"threads is {threads}. Give at least 1.")
    changes = {"repeats": repeats, "budget": budget, "measure": measure}
    plan = study if isinstance(study, Study) else load_study(study, profile=profile, device=device, **changes)
    with ExitStack() as stack:
        client = stack.enter_context(connected(scheduler)) if scheduler else None
        stack.enter_context(opened(out))
        outcomes = {job.key: outcome for job in plan.jobs if (outcome := load_outcome(out, job))}
        jobs = list({job.key: job for job in plan.jobs if job.key not in outcomes}.values())
        kept, failures = len(outcomes), {}
        on_progress(Step(0, len(jobs), kept))
        advance = stack.enter_context(progress_bar("Comparing", len(jobs), "designs", shown=progress))
        answers: Iterator[tuple[Job, Answer]] = stack.enter_context(
            closing(run_on(client, jobs) if client else run_here(jobs, threads))
        )
        for done, (job, answer) in enumerate(answers, 1):
            if answer.outcome:
                outcomes[job.key] = Outcome.model_validate_json(answer.outcome)
                save_outcome(out, job, outcomes[job.key])
            else:
                failures[job.key] = answer.failure or "It gave no result."
            advance(done)
            on_progress(Step(done, len(jobs), kept, job, answer.failure))
        results = Results(plan, outcomes, failures)
        write_results(results, out)
    return results
