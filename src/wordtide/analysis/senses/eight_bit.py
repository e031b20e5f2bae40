"""An encoder's linear layers in 8-bit arithmetic, which is nearly twice as fast on an x86 processor.

PyTorch's own conversion rounds a whole batch to one step. A few huge dimensions then drown the others, and a
use's vector depends on its batch. Here those dimensions are evened out first, and each piece has its own step.
"""

from collections.abc import Callable, Mapping
from typing import Any

from wordtide.errors import require

_LARGEST_INPUT, _ZERO = 127, 128
_LARGEST_WEIGHT = 63
"""Without VNNI, a processor adds two products in 16 bits, which larger weights would overflow."""
_USUAL_ROWS = 256


def is_fast() -> bool:
    torch = require("torch", extra="contextual")
    return bool(torch.backends.mkldnn.is_available() and "AVX" in torch.backends.cpu.get_cpu_capability())


def convert(model: Any, sample: Mapping[str, Any]) -> None:
    """Change the model in place. `sample` is a tokenised text, which shows each layer's usual input."""
    torch = require("torch", extra="contextual")
    inputs: dict[Any, Any] = {}
    hooks = [
        layer.register_forward_pre_hook(lambda layer, given: inputs.update({layer: given[0]}))
        for layer in model.modules()
        if type(layer) is torch.nn.Linear
    ]
    with torch.inference_mode():
        model(**sample)
        for layer, usual in inputs.items():
            layer.forward = _product(layer, usual.flatten(end_dim=-2))
    for hook in hooks:
        hook.remove()


def _product(layer: Any, usual: Any) -> Callable[[Any], Any]:
    """Each input dimension is centred, and shares its spread with its weights (SmoothQuant, Xiao et al. 2023)."""
    torch = require("torch", extra="contextual")
    centre = usual.median(0).values
    spread = (usual - centre).norm(dim=0)
    evening = (layer.weight.norm(dim=0) / spread.clamp(min=spread.median() + 1e-6)).sqrt() + 1e-9
    weights, shift, bias = layer.weight / evening, -centre * evening, layer(centre)
    steps = weights.abs().amax(1) / _LARGEST_WEIGHT + 1e-12
    rounded = (weights / steps[:, None]).round().to(torch.int8)
    packed = torch.ops.onednn.qlinear_prepack(rounded, [_USUAL_ROWS, len(centre)])
    weight_zeros, rounded_zero = torch.zeros(len(steps), dtype=torch.int64), torch.tensor(_ZERO + 0.5)

    def forward(states: Any) -> Any:
        even = torch.addcmul(shift, states, evening)
        step = even.abs().amax(-1, keepdim=True) / _LARGEST_INPUT + 1e-12
        whole = torch.addcdiv(rounded_zero, even, step, out=even).to(torch.uint8)
        sums = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, _ZERO, packed, steps, weight_zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(bias, sums, step, out=sums)

    return forward
