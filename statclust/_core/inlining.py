"""The compiled forms of what kernels call: helpers and instructions. Importing this loads Numba."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils, compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, overload

from statclust._core.instructions import prefetch, product_error


@cache
def compile_as_helper(helper: Callable[..., Any]) -> None:
    """Let kernels call it.

    Numba's `register_jitable` would optimise a helper and make machine code of it, and then again
    inside each of its callers. That is a third of the time to compile a kernel.
    """
    parameters = inspect.signature(helper)

    class Typing(AbstractTemplate):
        key = helper

        def generic(self, args: Any, keywords: Any) -> Any:
            given = parameters.bind(*args, **keywords)
            given.apply_defaults()
            kinds = (x if isinstance(x, types.Type) else typeof(x) for x in given.args)
            signature = _fragment(helper, tuple(map(types.unliteral, kinds))).signature
            return signature.replace(pysig=parameters)

    def emit_call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        fragment = _fragment(helper, signature.args)
        context.add_linking_libs([fragment.library])
        return context.call_internal(builder, fragment.fndesc, signature, args)

    infer_global(helper, types.Function(Typing))
    lower_builtin(helper, types.VarArg(types.Any))(emit_call)


@cache
def _fragment(helper: Callable[..., Any], kinds: tuple[Any, ...]) -> Any:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model, flags.forceinline = "numpy", True
    # Otherwise each call would count references to every array that it is handed.
    flags.nrt = False
    target = cpu_target.target_context
    library = _Unfinished(target.codegen(), helper.__name__)
    return compiler.compile_extra(
        cpu_target.typing_context, target, helper, kinds, None, flags, {}, library
    )


class _Unfinished(JITCodeLibrary):
    """Code that is only ever linked into a kernel, and is finished there."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _emit_prefetch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
    int32 = ir.IntType(32)
    function_type = ir.FunctionType(ir.VoidType(), [address.type, int32, int32, int32])
    function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
    for_reading, keep_close, data_cache = int32(0), int32(3), int32(1)
    builder.call(function, [address, for_reading, keep_close, data_cache])
    return context.get_dummy_value()


def _emit_product_error(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    a, b, product = args
    return builder.fma(a, b, builder.fneg(product))


# These are lambdas because Numba compares their signatures, annotations included.
_prefetch = intrinsic(lambda _, array, position: (types.void(array, types.intp), _emit_prefetch))
_product_error = intrinsic(
    lambda _, a, b, product: (types.float64(*[types.float64] * 3), _emit_product_error)
)


@cache
def compile_instructions() -> None:
    # Not inline="always": that pass of Numba deletes stores through a tuple's arrays as unused.
    overload(prefetch, {"forceinline": True})(
        lambda array, position: lambda array, position: _prefetch(array, position)
    )
    overload(product_error, {"forceinline": True})(
        lambda a, b, product: lambda a, b, product: _product_error(a, b, product)
    )
