"""Registered operators that spare a plain call PyTorch's dispatcher.

Its way to a Python function takes as long as a small product, and the first call imports the
compiler, which takes seconds. Whatever traces or transforms a model still meets the operator.
"""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.autograd.forward_ad import unpack_dual

Function = Callable[..., Any]

_PLAIN_TYPES = Tensor, torch.nn.Parameter
_PROBE = torch.empty(0)


def _always() -> bool:
    return True


# PyTorch has no public way to ask for these. Where one is missing, every call meets the operator.
_has_modes = getattr(torch._C, "_len_torch_dispatch_stack", _always)
_has_transforms = getattr(torch._C, "_are_functorch_transforms_active", _always)


def _refuse_tangents(inputs: tuple[Any, ...]) -> None:
    """PyTorch would take the result's for 0."""
    if any(
        isinstance(given, Tensor) and unpack_dual(given).tangent is not None for given in inputs
    ):
        raise NotImplementedError("Weft's operators have gradients in reverse mode only")


class Operator:
    """torch.ops.weft.NAME, with the methods of what torch.library.custom_op returns."""

    def __init__(self, name: str, function: Function) -> None:
        self._function = self._with_gradient = function
        self._parameters = list(inspect.signature(function).parameters.values())
        self._registered = torch.library.custom_op(f"weft::{name}", function, mutates_args=())
        self.register_fake = self._registered.register_fake

    def register_autograd(self, gradient: Function, setup_context: Function) -> None:
        def forward(ctx: Any, *inputs: Any) -> Any:
            output = self._function(*inputs)
            setup_context(ctx, inputs, output)
            return output

        methods = {"forward": staticmethod(forward), "backward": staticmethod(gradient)}
        node: Any = type(self._function.__name__, (torch.autograd.Function,), methods)
        # Function.apply adds only what a transform needs, and none is active in a plain call.
        base: Any = super(torch.autograd.Function, node)
        self._with_gradient = base.apply
        self._registered.register_autograd(gradient, setup_context=setup_context)

    def __call__(self, *inputs: Any, **options: Any) -> Any:
        if torch.compiler.is_compiling():
            return self._registered(*inputs, **options)
        if unpack_dual(_PROBE).primal is not _PROBE:  # as it is, outside forward mode
            _refuse_tangents(inputs)
        if _has_modes() or _has_transforms() or torch.jit.is_tracing():
            return self._registered(*inputs, **options)
        if len(inputs) < len(self._parameters):
            rest = self._parameters[len(inputs) :]
            inputs += tuple(options.get(parameter.name, parameter.default) for parameter in rest)
        return self._choose(inputs)(*inputs)

    def _choose(self, inputs: tuple[Any, ...]) -> Function:
        needs_gradient = False
        for given in inputs:
            if type(given) in _PLAIN_TYPES:
                try:
                    if not given.data_ptr() and given.is_meta:
                        return self._registered
                except RuntimeError:  # it stands for a batch, as in a check of gradients
                    return self._registered
                needs_gradient = needs_gradient or given.requires_grad
            elif isinstance(given, Tensor):
                return self._registered
        return self._with_gradient if needs_gradient and torch.is_grad_enabled() else self._function


def operator(name: str) -> Callable[[Function], Operator]:
    return partial(Operator, name)
