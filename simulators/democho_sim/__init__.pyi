# The two facts that nearly everything needs. `robot` has the rest.
from .robot import ROBOT_RADIUS as ROBOT_RADIUS
from .robot import TICKS_PER_SECOND as TICKS_PER_SECOND

# isort: split
# To set episodes up and run them.
from .drivers.cuda_swarms import CudaSwarms as CudaSwarms
from .drivers.large_swarm import LargeSwarm as LargeSwarm
from .drivers.small_swarms import MOST_ROBOTS as MOST_ROBOTS
from .drivers.small_swarms import SmallSwarms as SmallSwarms
from .drivers.state import Batch as Batch
from .drivers.state import Setup as Setup
from .stages.body import longest_step as longest_step
from .stages.machines import Tables as Tables
from .stages.machines import tabulate as tabulate
from .stages.starts import Starts as Starts
from .stages.starts import scatter_robots as scatter_robots

# isort: split
# Stages, for a controller of another kind.
from .drivers.single_tick import run_tick as run_tick
from .stages.chance import FOR_OTHERS as FOR_OTHERS
from .stages.chance import begin_draws as begin_draws
from .stages.chance import jitter as jitter
from .stages.chance import normal as normal
from .stages.chance import uniform as uniform
from .stages.chocolate import light_direction as light_direction
from .stages.chocolate import obstacles as obstacles
from .stages.decision import begin_deciding as begin_deciding
from .stages.decision import decide as decide

# isort: split
# To write stages of your own.
from .stages.maths import LOG2_E as LOG2_E
from .stages.maths import cell as cell
from .stages.maths import exp2 as exp2
from .vectors.cpus import WIDTH as WIDTH
from .vectors.primitives import Array as Array
from .vectors.primitives import Real as Real
from .vectors.primitives import Rows as Rows
from .vectors.primitives import Word as Word
from .vectors.primitives import from_bits as from_bits
from .vectors.primitives import inverse_sqrt as inverse_sqrt
from .vectors.primitives import least as least
from .vectors.primitives import look_up as look_up
from .vectors.primitives import most as most
from .vectors.primitives import real as real
from .vectors.primitives import rows as rows
from .vectors.primitives import sqrt as sqrt
from .vectors.primitives import where as where
from .vectors.primitives import word as word
from .vectors.primitives import words as words

# isort: split
# To run them on a GPU.
from .drivers.cuda_device import WARP as WARP
from .drivers.cuda_device import cuda as cuda
from .drivers.cuda_device import identity as identity
from .drivers.cuda_device import kernel as kernel
from .drivers.cuda_device import resident as resident
