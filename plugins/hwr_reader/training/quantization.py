"""Writes a net as the static int8 ONNX graph that ONNX Runtime would reach after all of its own rewriting.

Channels come last throughout, normalisation and ReLUs are folded into the convolutions, and only the last layer gives
floats, so the graph has no transposes or float islands and loads quickly with optimisation turned off. On the
Vietnamese reader, the runtime's own `quantize_static` runs as fast, but loads in 14 ms instead of 5, and its
probabilities stray half as far again from the float net's.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnx.parser
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

import hwr
from hwr_reader.training.layers import Residual

_RUNTIME = "com.microsoft"
_WEIGHT_LIMIT = 64
"""Without VNNI, x86 adds pairs of uint8 × int8 products in 16 bits. 2 × 255 × 64 is the most that cannot overflow."""
_CLIPPED = 1e-5
"""The share of a layer's sample values, at each end, that is left outside its range for the sake of finer steps."""


class _Tensor(NamedTuple):
    """A uint8 tensor of the graph, with the float values that it stands for on the sample inputs."""

    name: str
    scale: float
    zero: int
    samples: list[torch.Tensor]


@torch.no_grad()
def quantize(layers: nn.Sequential, samples: Sequence[hwr.Floats], outline: str) -> NDArray[np.uint8]:
    """The bytes of an ONNX model, calibrated on two-dimensional `samples`.

    `layers` are in evaluation mode, take one channel, and end in a 1×1 convolution. `outline` is a graph in ONNX's
    text syntax that declares the input, (N, 1, H, W), and makes the outputs from `head`: that convolution's result in
    float32, (N, H, W, channels).
    """
    frame = onnx.parser.parse_graph(outline)
    graph = _Graph()
    *body, head = _flattened(layers)
    assert isinstance(head, nn.Conv2d)
    graph.leave(head, graph.chain(body, graph.enter(frame.input[0].name, samples)))
    whole = helper.make_graph([*graph.nodes, *frame.node], frame.name, frame.input, frame.output, graph.constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return np.frombuffer(helper.make_model(whole, opset_imports=opsets, ir_version=8).SerializeToString(), np.uint8)


def _flattened(layers: nn.Sequential) -> Iterator[nn.Module]:
    for layer in layers:
        if type(layer) is nn.Sequential:
            yield from _flattened(layer)
        elif not isinstance(layer, nn.Dropout):
            yield layer


def _calibrated(name: str, samples: list[torch.Tensor]) -> _Tensor:
    values = np.concatenate([sample.numpy().ravel() for sample in samples])
    outside = int(_CLIPPED * len(values))
    values.partition([outside, -1 - outside])
    low, high = min(float(values[outside]), 0), max(float(values[-1 - outside]), 0)
    scale = (high - low) / 255 or 1.0
    return _Tensor(name, scale, round(-low / scale), samples)


def _integer_weights(layer: nn.Conv2d) -> tuple[NDArray[np.int8], hwr.Floats, hwr.Floats]:
    """The weights, the step of each output channel's, and the float bias."""
    weights = layer.weight.detach().numpy()
    steps = np.maximum(np.abs(weights).max((1, 2, 3)), 1e-4) / np.float32(_WEIGHT_LIMIT)
    bias = np.zeros_like(steps) if layer.bias is None else layer.bias.detach().numpy()
    return np.rint(weights / steps[:, None, None, None]).astype(np.int8), steps, bias


def _four_columns_at_once(weights: NDArray[np.int8]) -> NDArray[np.int8]:
    """A one-channel kernel of stride 2, as one that takes four columns as channels and gives two as channels.

    The runtime's quick kernels need a multiple of four channels.
    """
    side = weights.shape[-1]
    groups = math.ceil((5 + side) / 4)
    spans = np.zeros((2, len(weights), side, 4 * groups), np.int8)
    spans[0, ..., 3 : 3 + side] = spans[1, ..., 5 : 5 + side] = weights[:, 0]
    return spans.reshape(-1, side, groups, 4).transpose(0, 3, 1, 2)


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def enter(self, name: str, samples: Sequence[hwr.Floats]) -> _Tensor:
        floats = _calibrated(name, [torch.tensor(sample, dtype=torch.float32)[None, None] for sample in samples])
        integers = self._node("QuantizeLinear", self._operands(floats))
        # With one channel this moves no data.
        return floats._replace(name=self._node("Transpose", [integers], perm=[0, 2, 3, 1]))

    def chain(self, layers: list[nn.Module], tensor: _Tensor) -> _Tensor:
        while layers:
            layer = layers.pop(0)
            if isinstance(layer, Residual):
                tensor = self._add(tensor, self.chain(list(_flattened(layer)), tensor))
            elif isinstance(layer, nn.Upsample):
                tensor = self._upsample(layer, tensor)
            elif isinstance(layer, nn.Conv2d):
                if layers and isinstance(norm := layers[0], nn.BatchNorm2d):
                    layer = fuse_conv_bn_eval(layer, norm)
                    del layers[0]
                # A range that starts at 0 clips as a ReLU does.
                activation = layers.pop(0) if layers and isinstance(layers[0], nn.ReLU) else nn.Identity()
                tensor = self._convolve(layer, activation, tensor)
            else:
                raise TypeError(f"cannot quantize {layer}")
        return tensor

    def leave(self, layer: nn.Conv2d, tensor: _Tensor) -> None:
        """Logits stay float: 256 levels are too few for probabilities."""
        weights, steps, bias = _integer_weights(layer)
        name, scale, zero = self._operands(tensor)
        inputs = [name, weights[:, :, 0, 0].T, scale, steps, zero, "", bias]
        self._node("MatMulIntegerToFloat", inputs, "head", domain=_RUNTIME)

    def _convolve(self, layer: nn.Conv2d, activation: nn.Module, tensor: _Tensor) -> _Tensor:
        result = _calibrated("", [activation(layer(sample)) for sample in tensor.samples])
        weights, steps, bias = _integer_weights(layer)
        bias = np.rint(bias / (steps * tensor.scale)).astype(np.int32)
        geometry: dict[str, Any] = {"strides": layer.stride, "pads": 2 * layer.padding, "dilations": layer.dilation}
        is_stem = (layer.in_channels, layer.padding, layer.stride) == (1, (1, 1), (2, 2))
        if is_stem:
            tensor = tensor._replace(name=self._with_channels(tensor.name, 4))
            weights, steps, bias = _four_columns_at_once(weights), np.tile(steps, 2), np.tile(bias, 2)
            geometry = {"strides": [2, 1], "pads": [1, 1, 1, weights.shape[-1] - 2]}
        inputs = [*self._operands(tensor), weights, steps, np.int8(0), *self._operands(result)[1:], bias]
        name = self._node("QLinearConv", inputs, domain=_RUNTIME, channels_last=1, group=layer.groups, **geometry)
        return result._replace(name=self._with_channels(name, layer.out_channels) if is_stem else name)

    def _with_channels(self, name: str, channels: int) -> str:
        """Trades columns for channels, which moves no data."""
        return self._node("Reshape", [name, np.array([0, 0, -1, channels], np.int64)])

    def _add(self, first: _Tensor, second: _Tensor) -> _Tensor:
        result = _calibrated("", [a + b for a, b in zip(first.samples, second.samples, strict=True)])
        inputs = [*self._operands(first), *self._operands(second), *self._operands(result)[1:]]
        return result._replace(name=self._node("QLinearAdd", inputs, domain=_RUNTIME))

    def _upsample(self, layer: nn.Upsample, tensor: _Tensor) -> _Tensor:
        """Repeating pixels, then rows, is several times quicker than the runtime's Resize."""
        assert isinstance(layer.scale_factor, float)
        times, channels = round(layer.scale_factor), tensor.samples[0].shape[1]
        wider = self._node("Concat", [tensor.name] * times, axis=3)
        rows = self._node("Concat", [self._with_channels(wider, channels)] * times, axis=2)
        shape = self._node("Mul", [self._node("Shape", [tensor.name]), np.array([1, times, times, 1], np.int64)])
        name = self._node("Reshape", [rows, shape])
        return tensor._replace(name=name, samples=[layer(sample) for sample in tensor.samples])

    @staticmethod
    def _operands(tensor: _Tensor) -> list[Any]:
        return [tensor.name, np.float32(tensor.scale), np.uint8(tensor.zero)]

    def _node(self, operator: str, inputs: Sequence[Any], output: str = "", **attributes: Any) -> str:
        """Each input is a tensor's name or a constant. Returns the output's name."""
        output = output or f"{operator}{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [output], output, **attributes))
        return output

    def _constant(self, value: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name
