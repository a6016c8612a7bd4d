from .argos import export as export
from .controller import Controller as Controller
from .core.errors import InputError as InputError
from .hooks import whole_run as whole_run
from .inputs import load_controller as load_controller
from .inputs import load_demonstrations as load_demonstrations
from .inputs import load_mission as load_mission
from .mission import Demonstration as Demonstration
from .mission import Mission as Mission
from .objective.api import score as score
from .objective.file import load_objective as load_objective
from .objective.terms import LearnedObjective as LearnedObjective
from .runs.api import design as design
from .runs.assessing import assess as assess
from .runs.paper_figures import save_figures as save_figures
from .runs.repeating import repeat as repeat
from .simulation.api import simulate as simulate
from .studies.api import compare as compare

__version__: str
