"""Every name that the manual of version 0.1.0 shows is still where it was."""

import pkgutil

import pytest

NAMES = {
    "democho": "Controller Controller.parse InputError compare design export simulate "
    "Mission.replace load_controller load_demonstrations load_mission",
    "democho.hooks": "Hooks",
    "democho.inputs": "InputFile read_demonstrations read_mission",
    "democho.optimisers": "FIRST_FRESH_SEED Search Trial",
    "democho.optimisers.mutation": "mutate",
    "democho.reinforcement.environment": "Environments.reset Environments.step",
    "democho.reinforcement.parallel": "MissionEnv.reset MissionEnv.state MissionEnv.step",
    "democho.runs": "Run.design Run.open",
    "democho.simulation": "Simulator.replay Simulator.run Simulator.start prepare",
    "democho.simulation.decider": "Decider.step",
    "democho_sim.compilation": "compiled stage",
    "democho_sim.layout": "NEEDS_SENSORS PROXIMITY",
}


@pytest.mark.parametrize("module", NAMES)
def test_a_documented_name_imports_in_place(module):
    if module.endswith("parallel"):
        pytest.importorskip("pettingzoo")
    for name in NAMES[module].split():
        assert pkgutil.resolve_name(f"{module}:{name}") is not None
