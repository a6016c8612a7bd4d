"""Numba's compiler, less the work that is wasted on a function which only ever runs inlined.

Left to itself, Numba optimises each function together with all that it calls, and makes machine code of it. A stage
that is five calls deep would go through both six times.
"""

import gc
import inspect
from collections.abc import Callable
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typed_passes import IRLegalization, NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes, MakeFunctionToJitFunction


class _StageLibrary(JITCodeLibrary):
    def _optimize_functions(self, ll_module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _StageCompiler(Compiler):
    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        # These fuse expressions of whole arrays and release variables, and a stage allocates nothing.
        idle = {NopythonRewrites, IRLegalization}
        if not any(map(inspect.iscode, self.state.func_id.code.co_consts)):
            idle |= {InlineClosureLikes, MakeFunctionToJitFunction}
        pipeline.passes = [step for step in pipeline.passes if step[0] not in idle]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        state = self.state
        state.library = _StageLibrary(state.targetctx.codegen(), function.__qualname__)
        state.flags.no_compile = True
        result = super().compile_extra(function)
        # Numba finds a function by its entry point, which is never called here: any built-in method of its own will do.
        result = result._replace(entry_point=result.library.__dir__)
        state.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


class EntryCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        """Compiling makes millions of objects that stay in use, and searching them for garbage only takes time."""
        collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if collecting:
                gc.enable()


def compiler_for(function: Callable[..., Any]) -> type[Compiler]:
    """Code that calls back into Python needs an environment, which Numba keeps with the function's own machine code."""
    return Compiler if {"print", "objmode"} & set(function.__code__.co_names) else _StageCompiler
