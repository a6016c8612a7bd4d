"""Numba's compiler, less the work that is wasted on a function which only ever runs inlined.

Left to itself, Numba links each function with all that it calls, optimises them and makes machine code of them. A stage
that is five calls deep would go through all that six times.
"""

import gc
import inspect
from collections.abc import Callable
from typing import Any

from llvmlite import binding as llvm
from numba.core import cgutils
from numba.core import typed_passes as typed
from numba.core import untyped_passes as untyped
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

# Passes for what no stage has: expressions of whole arrays, variables to release, and functions for Numba to inline.
IDLE = {
    typed.NopythonRewrites,
    typed.IRLegalization,
    typed.InlineOverloads,
    typed.NoPythonSupportedFeatureValidation,
    untyped.InlineInlinables,
    untyped.IRProcessing,
}
FOR_CLOSURES = {untyped.InlineClosureLikes, untyped.MakeFunctionToJitFunction}


class _StageLibrary(JITCodeLibrary):
    """It holds its own code as text, until an entry point asks for all that it needs."""

    texts: tuple[str, ...] = ()

    def add_ir_module(self, ir_module: Any) -> None:
        self.texts += (cgutils.normalize_ir_text(str(ir_module)),)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        needed = [self]
        for library in needed:
            if isinstance(library, _StageLibrary):
                needed += [called for called in dict.fromkeys(library._linking_libraries) if called not in needed]
        module = self._final_module.clone()
        for text in (text for library in needed if isinstance(library, _StageLibrary) for text in library.texts):
            module.link_in(llvm.parse_assembly(text))
        for library in needed:
            if not isinstance(library, _StageLibrary):
                module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = llvm.Linkage.linkonce_odr  # so that it is dropped once it has been inlined
        return module


class _EntryLibrary(JITCodeLibrary):
    def _optimize_functions(self, ll_module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        """Once. The stages are written in vectors already, and count no references."""
        options = llvm.create_pipeline_tuning_options(speed_level=2)
        options.loop_vectorization = options.loop_interleaving = options.slp_vectorization = False
        options.loop_unrolling = False
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class _RememberedTyping:
    """Numba tries dozens of rules for each `+` that it meets, and the stages have few distinct calls."""

    signatures: dict[Any, Any] = {}  # noqa: RUF012

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        call = function, tuple(arguments), tuple(dict(keywords).items())
        if self.signatures.get(call) is None:
            self.signatures[call] = self._context.resolve_function_type(function, arguments, keywords)
        return self.signatures[call]


class _StageCompiler(Compiler):
    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        has_closures = any(map(inspect.iscode, self.state.func_id.code.co_consts))
        idle = IDLE if has_closures else IDLE | FOR_CLOSURES
        pipeline.passes = [step for step in pipeline.passes if step[0] not in idle]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        state = self.state
        state.library = _StageLibrary(state.targetctx.codegen(), function.__qualname__)
        state.typingctx = _RememberedTyping(state.typingctx)
        state.flags.no_compile = True
        result = super().compile_extra(function)
        # Numba finds a function by its entry point, which is never called here: any built-in method of its own will do.
        result = result._replace(entry_point=result.library.__dir__)
        state.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


def _with_room(call: Callable[[Any], Any], argument: Any) -> Any:
    """CPython keeps its frames in small chunks, and maps and unmaps one each time that a call crosses into the next.

    Compiling does that tens of thousands of times. A huge frame gets a chunk of twice its size, which holds them all.
    """
    return call(argument)


_with_room.__code__ = _with_room.__code__.replace(co_stacksize=2**17)


class EntryCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        """Compiling makes millions of objects that stay in use, and searching them for garbage only takes time."""
        self.state.library = _EntryLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        collecting = gc.isenabled()
        gc.disable()
        try:
            return _with_room(super().compile_extra, function)
        finally:
            gc.freeze()  # with `unfreeze`, this counts them as old, or the next collection would search them all
            gc.unfreeze()
            if collecting:
                gc.enable()


def compiler_for(function: Callable[..., Any]) -> type[Compiler]:
    """Code that calls back into Python needs an environment, which Numba keeps with the function's own machine code."""
    return Compiler if {"print", "objmode"} & set(function.__code__.co_names) else _StageCompiler
